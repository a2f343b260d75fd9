// Package profile gathers the peak memory and the kernels' times of many calls, for the
// report that the server and the C API give.
package profile

import (
	"encoding/json"
	"fmt"

	"github.com/futhgo/futhgo/host"
)

// A Profile gathers what Report tells. Its zero value records only memory.
type Profile struct {
	Enabled, Paused bool
	peakBytes       int64
	// events follow each other without gaps, on a clock that runs only while kernels do.
	events []event
	clock  int64
}

// An event is all the launches of one kernel in one call. Its times are in microseconds.
// Clients of different ages look for different members.
type event struct {
	Name        string `json:"name"`
	Start       int64  `json:"start"`
	End         int64  `json:"end"`
	Duration    int64  `json:"duration"`
	Provenance  string `json:"provenance"`
	Description string `json:"description"`
	Details     struct {
		Launches  int64 `json:"launches"`
		GroupSize int64 `json:"group_size"`
	} `json:"details"`
}

// Active reports whether the next call should time its kernels.
func (p *Profile) Active() bool { return p.Enabled && !p.Paused }

// Record adds a call.
func (p *Profile) Record(counters host.Counters) {
	if p.peakBytes = max(p.peakBytes, counters.PeakBytes); !p.Active() {
		return
	}
	for _, k := range counters.Kernels {
		e := event{Name: k.Kernel.Name, Start: p.clock, Duration: k.Time.Microseconds(), Provenance: k.Kernel.Pos.String()}
		p.clock += e.Duration
		e.End, e.Details.Launches, e.Details.GroupSize = p.clock, k.Launches, k.GroupSize
		e.Description = fmt.Sprintf("%s: %d launches with groups of %d", e.Provenance, k.Launches, k.GroupSize)
		p.events = append(p.events, e)
	}
}

// Report returns a JSON object. It tells each event once.
func (p *Profile) Report() (string, error) {
	text, err := json.Marshal(struct {
		Memory map[string]int64 `json:"memory"`
		Events []event          `json:"events"`
	}{map[string]int64{"space 'device'": p.peakBytes}, append([]event{}, p.events...)})
	if err == nil {
		p.events = nil
	}
	return string(text), err
}

// Clear forgets the calls so far.
func (p *Profile) Clear() { p.peakBytes, p.events = 0, nil }

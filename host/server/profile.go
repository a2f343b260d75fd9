package server

import (
	"encoding/json"
	"fmt"

	"github.com/futhgo/futhgo/host"
)

// A profile gathers what `report` tells.
type profile struct {
	enabled, paused bool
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

func (p *profile) active() bool { return p.enabled && !p.paused }

func (p *profile) record(counters host.Counters) {
	if p.peakBytes = max(p.peakBytes, counters.PeakBytes); !p.active() {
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

func (s *server) pauseProfiling([]string) error {
	s.profile.paused = true
	return nil
}

func (s *server) unpauseProfiling([]string) error {
	s.profile.paused = false
	return nil
}

// report tells each event once.
func (s *server) report([]string) error {
	text, err := json.Marshal(struct {
		Memory map[string]int64 `json:"memory"`
		Events []event          `json:"events"`
	}{map[string]int64{"space 'device'": s.profile.peakBytes}, append([]event{}, s.profile.events...)})
	if err == nil {
		s.println(string(text))
		s.profile.events = nil
	}
	return err
}

func (s *server) clear([]string) error {
	s.context.Trim()
	s.profile.peakBytes, s.profile.events = 0, nil
	return nil
}

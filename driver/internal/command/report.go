package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/futhgo/futhgo/driver/internal/machine"
)

// reportVersion rises if a field changes its meaning, and not when one is added.
const reportVersion = 1

// runReport is the format of --report.
type runReport struct {
	Version         int            `json:"version"`
	Entry           string         `json:"entry"`
	Backend         string         `json:"backend"`
	Device          string         `json:"device"`
	RuntimeMicros   int64          `json:"runtime_us"`
	Launches        int64          `json:"launches"`
	HostSyncs       int64          `json:"host_syncs"`
	PeakDeviceBytes int64          `json:"peak_device_bytes"`
	CopiedBytes     int64          `json:"copied_bytes"`
	Kernels         []kernelReport `json:"kernels"`
	Cost            *costReport    `json:"cost,omitempty"`
}

// costReport is an interp.Cost.
type costReport struct {
	Operations    int64 `json:"operations"`
	MovedElements int64 `json:"moved_elements"`
	MovedBytes    int64 `json:"moved_bytes"`
	PeakBytes     int64 `json:"peak_bytes"`
	Launches      int64 `json:"launches"`
	Depth         int64 `json:"depth"`
}

type kernelReport struct {
	Name          string `json:"name"`
	Source        string `json:"source"`
	Level         string `json:"level"`
	Launches      int64  `json:"launches"`
	GroupSize     int64  `json:"group_size"`
	TimeMicros    int64  `json:"time_us"`
	SharedBytes   int64  `json:"shared_bytes"`
	UnmergedBytes int64  `json:"shared_bytes_unmerged"`
	FloorBytes    int64  `json:"shared_bytes_floor"`
}

func newReport(entry string, m machine.Machine, outcome machine.Outcome) runReport {
	counters := outcome.Counters
	r := runReport{
		Version: reportVersion, Entry: entry, RuntimeMicros: outcome.Times[len(outcome.Times)-1].Microseconds(),
		Launches: counters.Launches, HostSyncs: counters.HostSyncs,
		PeakDeviceBytes: counters.PeakBytes, CopiedBytes: counters.CopiedBytes,
		Kernels: []kernelReport{}, Cost: (*costReport)(outcome.Cost),
	}
	r.Backend, r.Device = m.Where()
	for _, k := range counters.Kernels {
		level := "thread"
		if k.Kernel.GroupLevel {
			level = "group"
		}
		r.Kernels = append(r.Kernels, kernelReport{
			Name: k.Kernel.Name, Source: k.Kernel.Pos.String(), Level: level, Launches: k.Launches,
			GroupSize: k.GroupSize, TimeMicros: k.Time.Microseconds(), SharedBytes: k.SharedBytes,
			UnmergedBytes: k.UnmergedBytes, FloorBytes: k.FloorBytes,
		})
	}
	return r
}

// table is what -P prints, with the slowest kernel first.
func (r runReport) table() string {
	if c := r.Cost; c != nil {
		return fmt.Sprintf("%s in the interpreter: %d operations, %d bytes moved, %d bytes at the peak, %d launches, depth %d\n",
			r.Entry, c.Operations, c.MovedBytes, c.PeakBytes, c.Launches, c.Depth)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s on %s, %s: %d µs, %d launches, %d waits, %d bytes at the peak, %d bytes copied\n",
		r.Entry, r.Backend, r.Device, r.RuntimeMicros, r.Launches, r.HostSyncs, r.PeakDeviceBytes, r.CopiedBytes)
	rows := "µs\tlaunches\tgroup\tshared bytes\tkernel\tsource\n"
	slowestFirst := func(a, b kernelReport) int { return cmp.Compare(b.TimeMicros, a.TimeMicros) }
	for _, k := range slices.SortedStableFunc(slices.Values(r.Kernels), slowestFirst) {
		rows += fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%s\n", k.TimeMicros, k.Launches, k.GroupSize, k.SharedBytes, k.Name, k.Source)
	}
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = columns.Write([]byte(rows)) // a strings.Builder cannot fail
	_ = columns.Flush()
	return text.String()
}

// writeMeasurements serves -P, -t and --report.
func (f *runFlags) writeMeasurements(m machine.Machine, outcome machine.Outcome) error {
	r := newReport(f.entry, m, outcome)
	if f.profile {
		fmt.Fprint(os.Stderr, r.table())
	}
	if f.timesFile != "" {
		var lines []byte
		for _, elapsed := range outcome.Times {
			lines = fmt.Appendln(lines, elapsed.Microseconds())
		}
		if err := writeFile(f.timesFile, lines); err != nil {
			return err
		}
	}
	if f.reportFile == "" {
		return nil
	}
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(f.reportFile, append(text, '\n'))
}

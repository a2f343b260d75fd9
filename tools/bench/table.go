package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/list"
)

// Throughout this file a figure of zero is one that is missing.

func median(xs []float64) float64 {
	if len(xs) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(xs))
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// figure shows three digits, or all those before the point.
func figure(x float64) string {
	if x == 0 {
		return "-"
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(x)))), 64)
}

type column struct {
	title string
	cell  func(result) string
	// last is the cell in the row of means.
	last string
}

func figureColumn(title string, of func(result) float64) column {
	return column{title: title, cell: func(r result) string { return figure(of(r)) }}
}

// ratioColumn ends in the geometric mean of those programs that have both figures.
func ratioColumn(title string, results []result, above, below func(result) float64) column {
	of := func(r result) float64 { return ratio(above(r), below(r)) }
	logs, count := 0.0, 0
	for _, r := range results {
		if x := of(r); x > 0 {
			logs, count = logs+math.Log(x), count+1
		}
	}
	c := figureColumn(title, of)
	if c.last = "-"; count > 0 {
		c.last = "**" + figure(math.Exp(logs/float64(count))) + "**"
	}
	if 0 < count && count < len(results) {
		c.last += fmt.Sprintf(" (of %d)", count)
	}
	return c
}

func table(caption string, results []result, columns []column, notes []string) string {
	var text strings.Builder
	text.WriteString("\n" + caption + "\n\n")
	row := func(first string, cell func(column) string) {
		text.WriteString("| " + first + " |")
		for _, c := range columns {
			text.WriteString(" " + cell(c) + " |")
		}
		text.WriteString("\n")
	}
	row("program", func(c column) string { return c.title })
	row("---", func(column) string { return "---:" })
	for _, r := range results {
		row(r.name, func(c column) string { return c.cell(r) })
	}
	if slices.ContainsFunc(columns, func(c column) bool { return c.last != "" }) {
		row("geometric mean", func(c column) string { return c.last })
	}
	if len(notes) > 0 {
		text.WriteString("\n- " + strings.Join(notes, "\n- ") + "\n")
	}
	return text.String()
}

func leftOut(name, what string, fault error) string {
	line, _, _ := strings.Cut(fault.Error(), "\n")
	return fmt.Sprintf("%s: %s is left out of the ratios; %s.", name, what, line)
}

// faultNotes names whichever compiler failed on a program.
func faultNotes(name string, ours, peers error) (notes []string) {
	if ours != nil {
		notes = append(notes, leftOut(name, "futhgo", ours))
	}
	if peers != nil {
		notes = append(notes, leftOut(name, "the peer", peers))
	}
	return notes
}

func (o options) heading(results []result) string {
	text := fmt.Sprintf("- Inputs: `%s`. Rounds: %d. Timed runs in each: %d. CPU cores: %d.\n", o.set, o.rounds, o.runs, runtime.NumCPU())
	for _, b := range []build{ourVulkan, ourOpenCL} {
		if i := slices.IndexFunc(results, func(r result) bool { return r.builds[b].report.Device != "" }); i >= 0 {
			text += fmt.Sprintf("- %v device: %s.\n", b, results[i].builds[b].report.Device)
		}
	}
	if o.peer != "" {
		text += fmt.Sprintf("- Peer: %s.\n", o.peerVersion)
	}
	return text
}

func runTable(results []result, timed []build) string {
	timeOf := func(b build) func(result) float64 {
		return func(r result) float64 { return r.builds[b].time() }
	}
	var columns []column
	for _, b := range timed {
		columns = append(columns, figureColumn(b.String(), timeOf(b)))
	}
	compare := func(title string, isTimed bool, above, below func(result) float64) {
		if isTimed && slices.Contains(timed, ourOpenCL) {
			columns = append(columns, ratioColumn(title, results, above, below))
		}
	}
	compare("fastest peer / OpenCL", slices.ContainsFunc(timed, build.isPeer), result.fastestPeer, timeOf(ourOpenCL))
	compare("Vulkan / OpenCL", slices.Contains(timed, ourVulkan), timeOf(ourVulkan), timeOf(ourOpenCL))
	compare("OpenCL / best preference", slices.ContainsFunc(timed, build.isForced), timeOf(ourOpenCL), result.fastestForced)
	for _, pair := range [][2]build{{peerCUDA, ourOpenCL}, {peerCUDA, ourVulkan}, {ourGo, peerC}} {
		if slices.Contains(timed, pair[0]) && slices.Contains(timed, pair[1]) {
			columns = append(columns, ratioColumn(pair[0].String()+" / "+pair[1].String(), results, timeOf(pair[0]), timeOf(pair[1])))
		}
	}
	var notes []string
	for _, r := range results {
		for b := range buildCount {
			if fault := r.builds[b].fault; fault != nil {
				notes = append(notes, leftOut(r.name, b.String(), fault))
			}
		}
		if r.unchecked {
			notes = append(notes, r.name+": no two builds ran, so the results are unchecked.")
		}
	}
	return table("Median run time in milliseconds.", results, columns, notes)
}

func counterTable(results []result, timed []build) string {
	var columns []column
	for _, b := range list.Filter(timed, func(b build) bool { return b.ours() && !b.isForced() }) {
		add := func(title string, show func(report) string) {
			columns = append(columns, column{title: b.String() + " " + title, cell: func(r result) string {
				if r.builds[b].fault != nil {
					return "-"
				}
				return show(r.builds[b].report)
			}})
		}
		add("launches", func(r report) string { return fmt.Sprint(r.Launches) })
		add("waits", func(r report) string { return fmt.Sprint(r.Waits) })
		add("MiB", func(r report) string { return fmt.Sprintf("%.1f", float64(r.Peak)/(1<<20)) })
	}
	return table("Launches, waits of the host for the device, and peak device memory, in one run.", results, columns, nil)
}

func compileTable(results []result, withPeer bool) string {
	var columns []column
	add := func(unit string, of func(cost) float64) {
		ours := func(r result) float64 { return of(r.ourCompile) }
		peers := func(r result) float64 { return of(r.peerCompile) }
		columns = append(columns, figureColumn("futhgo "+unit, ours))
		if withPeer {
			columns = append(columns, figureColumn("peer "+unit, peers), ratioColumn("peer / futhgo", results, peers, ours))
		}
	}
	add("ms", func(c cost) float64 { return c.cpuMilliseconds })
	add("MiB", func(c cost) float64 { return c.peakMiB })
	var notes []string
	for _, r := range results {
		notes = append(notes, faultNotes(r.name, r.ourCompileFault, r.peerCompileFault)...)
	}
	caption := "CPU time and peak memory of `futhgo compile --emit kernels`"
	if withPeer {
		caption += " and `futhark opencl --library`"
	}
	return table(caption+".", results, columns, notes)
}

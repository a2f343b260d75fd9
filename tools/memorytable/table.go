package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A result has an example's run with all passes, and then one without each optional pass.
type result struct {
	example
	runs []run
	peer *peerRun // nil without the reference compiler
}

const absent = "–"

// misses lists the targets that an example fails. Every kernel must be within
// 10% or 256 bytes of its floor, and none may need more than the reference compiler's largest.
func (r result) misses() (misses []error) {
	most, found := r.runs[0].hungriest()
	if !found {
		return []error{fmt.Errorf("%s ran no intra-group kernel", r.name)}
	}
	for _, k := range r.runs[0].Kernels {
		if k.Level == "group" && k.Shared > k.Floor+max(k.Floor/10, 256) {
			misses = append(misses, fmt.Errorf("%s needs %d shared bytes, but its floor is %d", k.Source, k.Shared, k.Floor))
		}
	}
	if r.peer != nil && r.peer.shared > 0 && most.Shared > r.peer.shared {
		misses = append(misses, fmt.Errorf("%s needs %d shared bytes, but the reference compiler %d", most.Source, most.Shared, r.peer.shared))
	}
	return misses
}

// tables returns the results as Markdown.
func tables(results []result) string {
	var text strings.Builder
	row := func(cells ...string) { text.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

	fmt.Fprintf(&text, "Device: %s.\n\n", results[0].runs[0].Device)
	row("example", "input", "unmerged", "merged", "floor", "reference")
	row("---", "---", "--:", "--:", "--:", "--:")
	for _, r := range results {
		most, _ := r.runs[0].hungriest()
		peer := absent
		if r.peer != nil && r.peer.shared > 0 {
			peer = grouped(r.peer.shared)
		}
		row("`"+r.name+".fut`", r.input, grouped(most.Unmerged), grouped(most.Shared), grouped(most.Floor), peer)
	}

	text.WriteString("\n")
	row("example", "passes", "shared bytes", "bytes copied", "peak device bytes", "launches")
	row("---", "---", "--:", "--:", "--:", "--:")
	for _, r := range results {
		for _, measured := range r.runs {
			name, passes, shared := "`"+r.name+".fut`", "all", absent
			if measured.Disabled != "" {
				name, passes = "", "without `"+measured.Disabled+"`"
			}
			if most, found := measured.hungriest(); found {
				shared = grouped(most.Shared)
			}
			row(name, passes, shared, grouped(measured.Copied), grouped(measured.Peak), grouped(measured.Launches))
		}
		if r.peer != nil {
			row("", "reference compiler", grouped(r.peer.shared), absent, grouped(r.peer.peak), absent)
		}
	}
	return text.String()
}

// grouped writes a count with commas between thousands.
func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

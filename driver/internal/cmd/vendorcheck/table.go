package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/ir/list"
)

// slowBuild is the time from which a kernel is listed by name, as one that spills is.
const slowBuild = 5 * time.Second

// report has a row for each target, and then one for each kernel that stands out, or for all.
func report(sweeps []*sweep, each bool) string {
	var targets, kernels strings.Builder
	targets.WriteString("| target | kernels | with locks | skipped | faults | registers, median | most | kernels that spill | with a stack | build, median ms | longest |\n" +
		"| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: | --: |\n")
	for _, s := range sweeps {
		count := func(holds func(kernel) bool) int { return len(list.Filter(s.kernels, holds)) }
		registers, most := medianAndMost(list.Map(s.kernels, func(k kernel) int64 { return k.Registers }))
		took, longest := medianAndMost(list.Map(s.kernels, func(k kernel) int64 { return k.Time.Milliseconds() }))
		fmt.Fprintf(&targets, "| %s | %d | %d | %d | %d | %d | %d | %d | %d | %d | %d |\n", s.name, len(s.kernels),
			count(func(k kernel) bool { return k.Locks }), count(func(k kernel) bool { return k.Skipped }), count(func(k kernel) bool { return k.Fault != "" }),
			registers, most, count(func(k kernel) bool { return k.Spilled > 0 }), count(func(k kernel) bool { return k.StackBytes > 0 }), took, longest)
		for _, k := range s.kernels {
			if each || k.Spilled > 0 || k.Time >= slowBuild {
				fmt.Fprintf(&kernels, "| %s | %s | %d | %d | %d | %d |\n", s.name, k.name, k.Registers, k.Spilled, k.StackBytes, k.Time.Milliseconds())
			}
		}
	}
	if kernels.Len() > 0 {
		targets.WriteString("\n| target | kernel | registers | spilled (registers, or on NVIDIA bytes) | stack, bytes | build, ms |\n| --- | --- | --: | --: | --: | --: |\n")
	}
	return targets.String() + kernels.String()
}

func medianAndMost[T cmp.Ordered](figures []T) (median, most T) {
	if slices.Sort(figures); len(figures) > 0 {
		median, most = figures[len(figures)/2], figures[len(figures)-1]
	}
	return median, most
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The generated programs: the smaller has this many stages, and the chain is this deep.
const (
	stages     = 20
	chainDepth = 40
)

// stagedProgram passes a matrix through functions that all differ, and that each have nested
// parallelism, a loop and a scan, so that every pass has work in proportion to their number.
func stagedProgram(stages int) string {
	var text strings.Builder
	for i := range stages {
		fmt.Fprintf(&text, `def stage%[1]d [n] [m] (rows: [n][m]f32) : [n][m]f32 =
  let sums = map (\row -> f32.sum (map (* %[1]d.5) row)) rows
  let settle x = loop x for k < %[1]d + 3 do if x > 1 then x / 2 else x + f32.i32 k
  in map2 (\row s -> map (\x -> settle (x + s)) row) rows (scan f32.max 0 sums)
`, i)
	}
	text.WriteString("def main (rows: [][]f32) =\n")
	for i := range stages {
		fmt.Fprintf(&text, "  let rows = stage%d rows\n", i)
	}
	return text.String() + "  in rows\n"
}

// chainProgram would have 2^depth calls if all were inlined.
func chainProgram(depth int) string {
	text := "def f0 (x: i32) : i32 = x * x + 1\n"
	for i := 1; i <= depth; i++ {
		text += fmt.Sprintf("def f%d (x: i32) : i32 = f%d (f%[2]d x + %[1]d)\n", i, i-1)
	}
	return text + fmt.Sprintf("def main (xs: []i32) = map f%d xs\n", depth)
}

func (o options) scalingTable() (string, error) {
	var results []result
	for _, generated := range [][2]string{
		{fmt.Sprint(stages, " stages"), stagedProgram(stages)},
		{fmt.Sprint(10*stages, " stages"), stagedProgram(10 * stages)},
		{fmt.Sprint("chain of ", chainDepth), chainProgram(chainDepth)},
	} {
		progress("compiling the generated program: %s", generated[0])
		p := program{name: "generated", path: filepath.Join(o.scratch, "generated.fut")}
		if err := os.WriteFile(p.path, []byte(generated[1]), 0o666); err != nil {
			return "", err
		}
		used, err := o.ourCost(p)
		if err != nil {
			return "", fmt.Errorf("%s: %w", generated[0], err)
		}
		results = append(results, result{name: generated[0], ourCompile: used})
	}
	growth := ratio(results[1].ourCompile.cpuMilliseconds, results[0].ourCompile.cpuMilliseconds)
	return table("CPU time and peak memory of `futhgo compile --emit kernels` on generated programs.", results, []column{
		figureColumn("ms", func(r result) float64 { return r.ourCompile.cpuMilliseconds }),
		figureColumn("MiB", func(r result) float64 { return r.ourCompile.peakMiB }),
	}, []string{fmt.Sprintf("Ten times the program takes **%s** times as long.", figure(growth))}), nil
}

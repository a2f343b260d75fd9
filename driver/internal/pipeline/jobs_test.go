package pipeline

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/transform"
)

// largeKernels is one entry point with many nests, each of which reads all of the one before.
func largeKernels(nests, steps int) string {
	var text strings.Builder
	text.WriteString("def step (k: f32) (x: f32) (y: f32) = if x < y * k then f32.sqrt (x * x + k) - y else x / (k + y * y)\n")
	text.WriteString("entry main [l][n][m] (a0: [l][n][m]f32) =\n")
	for nest := 1; nest <= nests; nest++ {
		fmt.Fprintf(&text, "  let a%d = tabulate_2d l n (\\h i -> scan (+) 0 (tabulate m (\\j ->\n    let x = a%d[h, i, j]\n", nest, nest-1)
		for step := 1; step <= steps; step++ {
			fmt.Fprintf(&text, "    let x = step %d.%d x a%d[(h + 1) %% l, (i + %d) %% n, (j * %d) %% m]\n", nest, step, nest-1, step, step)
		}
		text.WriteString("    in x)))\n")
	}
	fmt.Fprintf(&text, "  in a%d\n", nests)
	return text.String()
}

func elaborated(tb testing.TB, source string) *ir.Program {
	program, diagnostics := frontend.Compile("main.fut", frontend.Options{FS: fstest.MapFS{"main.fut": {Data: []byte(source)}}})
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	return program
}

func TestJobsChangeNoStepAndNoNote(t *testing.T) {
	program := elaborated(t, largeKernels(4, 12))
	transcript := func(jobs int) (lines []string) {
		compiled, err := Compile(program, Options{
			Jobs: jobs, Verify: true,
			After:  func(_ string, program *ir.Program) { lines = append(lines, ir.Print(program)) },
			OnNote: func(note transform.Note) { lines = append(lines, fmt.Sprint(note)) },
		})
		if err != nil {
			t.Fatal(err)
		}
		return append(lines, imp.Print(compiled))
	}
	want := transcript(1)
	for _, jobs := range []int{2, 8} {
		for i, got := range transcript(jobs) {
			if got != want[i] {
				t.Fatalf("output %d differs between 1 and %d jobs: %.200s", i, jobs, got)
			}
		}
	}
}

// BenchmarkJobs goes from source to the stored text, as `futhgo compile` does.
func BenchmarkJobs(b *testing.B) {
	source := largeKernels(36, 40)
	for _, jobs := range []int{1, 2} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			for b.Loop() {
				compiled, err := Compile(elaborated(b, source), Options{Jobs: jobs})
				if err != nil {
					b.Fatal(err)
				}
				if err := imp.Write(io.Discard, compiled, jobs); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

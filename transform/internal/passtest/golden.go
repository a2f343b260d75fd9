package passtest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/transform"
)

var update = flag.Bool("update", false, "rewrite the expected IR in testdata")

const unchanged = "unchanged\n"

// Run tests the passes, applied in order, on every file that the pattern matches.
func Run(t *testing.T, pattern string, passes ...transform.Pass) {
	runFiles(t, pattern, func(t *testing.T, input string) string { return runCase(t, input, passes) })
}

// RunAfter tests a pass on what an earlier one makes of each input, which saves
// writing the mem stage by hand. It is "unchanged" if the later pass did nothing,
// and the notes of that pass follow the output.
func RunAfter(t *testing.T, pattern string, earlier, pass transform.Pass) {
	runFiles(t, pattern, func(t *testing.T, input string) string {
		var notes strings.Builder
		noting := pass
		noting.Run = func(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
			listening := *ctx
			listening.OnNote = func(note transform.Note) {
				if note.Subject != "" {
					notes.WriteString("-- " + note.Subject + ": " + note.Text + "\n")
				}
			}
			return pass.Run(&listening, prog)
		}
		prog := Parse(t, input, earlier.From)
		now := show(Compare(t, prog, earlier, noting))
		if now == show(Compare(t, prog, earlier)) {
			now = unchanged
		}
		return now + notes.String()
	})
}

type caseRunner func(t *testing.T, input string) (output string)

func runFiles(t *testing.T, pattern string, run caseRunner) {
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".ir"), func(t *testing.T) { runFile(t, file, run) })
	}
}

func runFile(t *testing.T, file string, run caseRunner) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	cases := strings.Split("\n"+string(data), "\n=== ")
	for i, text := range cases[1:] {
		head, want, _ := strings.Cut(text, "\n---\n")
		name, input, _ := strings.Cut(head, "\n")
		t.Run(name, func(t *testing.T) {
			got := run(t, input)
			if strings.HasPrefix(name, "keep") != strings.HasPrefix(got, unchanged) {
				t.Fatalf("the output goes against the name of the case:\n%s", got)
			}
			if *update {
				cases[i+1] = strings.TrimRight(head, "\n") + "\n---\n" + got
			} else if strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
	if *update {
		if err := os.WriteFile(file, []byte(strings.Join(cases, "\n=== ")[1:]), 0o644); err != nil {
			t.Error(err)
		}
	}
}

func runCase(t *testing.T, input string, passes []transform.Pass) string {
	before := Parse(t, input, passes[0].From)
	was := show(before)
	after := Compare(t, before, passes...)
	if show(before) != was {
		t.Error("a pass changed its input")
	}
	if now := show(after); now != was {
		return now
	}
	return unchanged
}

// Parse reads a list of functions of some stage, or a whole program.
func Parse(t testing.TB, text string, stage ir.Stage) *ir.Program {
	t.Helper()
	whole := strings.Contains(text, "program{")
	if !whole {
		first := strings.Index("\n"+text, "\nfun ") + 1
		text = "program{funs: [" + text[:first] + strings.ReplaceAll(text[first:], "\nfun ", "\n, fun ") + "\n]}"
	}
	prog, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if !whole {
		prog.Stage = stage
	}
	return prog
}

// Compare applies the passes to a program without entry points, and returns the
// outcome. It fails the test unless that is well formed and its main means the same.
func Compare(t testing.TB, prog *ir.Program, passes ...transform.Pass) *ir.Program {
	t.Helper()
	main := prog.FunsByName()["main"]
	if main == nil {
		t.Fatal(`there is no function "main"`)
	}
	before := withEntry(prog, main)
	ctx := transform.Context{Verify: check.Program}
	after, err := ctx.Run(passes, before)
	if err != nil {
		t.Fatal(err)
	}
	if err := compareRuns(before, after, main); err != nil {
		t.Fatalf("%v\nafter the passes:\n%s", err, show(after))
	}
	after.Entries = nil
	after.Funs = slices.DeleteFunc(slices.Clone(after.Funs), func(f *ir.Fun) bool { return f.Name == entryName })
	return after
}

// show prints a program with its locals numbered in order, so that the text does
// not depend on how many names a pass has used up.
func show(prog *ir.Program) string {
	var text strings.Builder
	for _, c := range prog.Constants {
		text.WriteString(ir.Print(c) + "\n")
	}
	for _, fun := range prog.Funs {
		var last ir.Name
		text.WriteString(ir.Print(ir.Rename(fun, func() ir.Name { last++; return last }, nil)) + "\n")
	}
	return text.String()
}

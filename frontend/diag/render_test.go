package diag

import (
	"strings"
	"testing"
)

func spanOf(file *File, text string) Span {
	start := strings.LastIndex(file.Text, text)
	return Span{file, int32(start), int32(start + len(text))}
}

func TestRenderSortsAndMarks(t *testing.T) {
	file := NewFile("a.fut", "def xs = \"é\" ++ ys\n\tlet zs =\n 1")
	late := Warningf(spanOf(file, "zs =\n 1"), "late")
	early := Errorf(spanOf(file, "ys"), "early").Notef(spanOf(file, "def"), "there").Notef(Span{}, "nowhere").Hintf("try")
	const want = `a.fut:1:17: error: early
  1 | def xs = "é" ++ ys
    |                 ^^
a.fut:1:1: note: there
  1 | def xs = "é" ++ ys
    | ^^^
  note: nowhere
  hint: try

a.fut:2:6: warning: late
  2 | 	let zs =
    | 	    ^^^^
`
	if got := (List{late, early, late}).Render(Plain); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := (List{early}).Render(Colour); !strings.Contains(got, ansiRed+"^^"+ansiReset) {
		t.Errorf("the marker is not red in %q", got)
	}
	if (List{late}).HasErrors() || !(List{late, early}).HasErrors() {
		t.Error("only an error should count as one")
	}
}

func TestRenderCutsLongLines(t *testing.T) {
	file := NewFile("a.fut", strings.Repeat("1,", 5000)+"oops"+strings.Repeat(",2", 5000))
	lines := strings.Split(Errorf(spanOf(file, "oops"), "here").String(), "\n")
	if len(lines[1]) > 2*excerptWidth || strings.Index(lines[1], "oops") != strings.Index(lines[2], "^^^^") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

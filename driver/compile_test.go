package driver

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCompileGivesDiagnosticsAsData(t *testing.T) {
	files := fstest.MapFS{
		"lib/twice.fut": {Data: []byte("def twice (xs: *[]i32) =\n  let ys = xs with [0] = 1\n  in (xs, ys)")},
		"consumes.fut":  {Data: []byte("import \"lib/twice\"\ndef main = twice")},
		"unused.fut":    {Data: []byte("def main (x: i32) = let y = 1i32 in x")},
	}
	compiled, diagnostics, err := Compile(files, "consumes.fut", Options{})
	if carried, ok := errors.AsType[Diagnostics](err); compiled != nil || !ok || len(carried) != 1 || len(diagnostics) != 1 {
		t.Fatalf("got %v and %v", diagnostics, err)
	}
	if d := diagnostics[0]; d.Warning || d.Start.String() != "lib/twice.fut:3:7" || d.Notes[0].Start.Line != 2 || !strings.Contains(err.Error(), "in (xs, ys)") {
		t.Errorf("got %#v", d)
	}
	if compiled, diagnostics, err = Compile(files, "unused.fut", Options{Jobs: 1}); compiled == nil || err != nil || len(diagnostics) != 1 || !diagnostics[0].Warning {
		t.Errorf("got %v and %v, want a warning", diagnostics, err)
	}
	if _, _, err = Compile(files, "../absent.fut", Options{}); err == nil || !strings.Contains(err.Error(), "cannot read ../absent.fut") {
		t.Errorf("got %v", err)
	}
}

package frontend

import (
	"io/fs"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/check"
	"github.com/futhgo/futhgo/frontend/internal/consume"
	"github.com/futhgo/futhgo/frontend/internal/coverage"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/frontend/internal/unused"
)

// Options configures the front end.
type Options struct {
	// FS holds the program and its imports, under slash-separated paths. If it is
	// nil, they are read from the operating system.
	FS fs.FS
	// Entries names top-level functions that are entry points, besides those declared so.
	Entries []string
	// Safe keeps the run-time checks that the program's #[unsafe] attributes remove.
	Safe bool
	// OnRead, if set, is told the name of each file that is read, apart from the prelude.
	OnRead func(name string)
}

// Check parses and checks the program in the file at path, with all that it
// imports. It returns the errors and warnings in order of position.
func Check(path string, opts Options) diag.List {
	_, diagnostics := checkProgram(path, opts)
	return diagnostics
}

// load checks a program and links it. The program is nil if there are errors.
func load(path string, opts Options) (*typed.Program, diag.List) {
	checked, diagnostics := checkProgram(path, opts)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	linked, problem := checked.Link()
	if problem != nil {
		diagnostics = append(diagnostics, problem)
	}
	return linked, diagnostics
}

func checkProgram(path string, opts Options) (*check.Checked, diag.List) {
	input, diagnostics := readProgram(path, opts)
	if diagnostics.HasErrors() { // what is left of a file that does not parse would give misleading errors
		return nil, diagnostics.Sorted()
	}
	input.Inspect, input.Entries = inspect, opts.Entries
	checked := check.Program(input)
	return checked, append(diagnostics, checked.Diagnostics...).Sorted()
}

// inspect runs the passes that judge a well-typed definition.
func inspect(def *typed.Def) diag.List {
	return slices.Concat(consume.Check(def), coverage.Check(def), unused.Check(def))
}

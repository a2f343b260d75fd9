package frontend

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/elab"
	"github.com/futhgo/futhgo/ir"
)

// Compile checks the program at path, and translates it to IR of the soacs
// stage. The program is nil if any of the diagnostics is an error.
func Compile(path string, opts Options) (*ir.Program, diag.List) {
	linked, diagnostics := load(path, opts)
	if linked == nil {
		return nil, diagnostics
	}
	if len(linked.Entries) == 0 {
		diagnostics = append(diagnostics, diag.Warningf(diag.Span{}, "%s has no entry points", path).
			Hintf("define `main`, or declare a function with `entry`"))
	}
	program, problem := elab.Program(linked, opts.Safe)
	if problem != nil {
		diagnostics = append(diagnostics, problem)
	}
	return program, diagnostics
}

package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// Load returns the IR of a Futhark source file, or of the text in a ".ir" file. An
// error in Futhark source is a diag.List, which then holds the warnings too.
func Load(path string, options Options) (program *ir.Program, warnings diag.List, err error) {
	if isIR(path) {
		program, err = readIR(path)
		return program, nil, err
	}
	warnings, err = diagnose(func() (diagnostics diag.List) {
		program, diagnostics = frontend.Compile(path, frontend.Options{Safe: options.Safe, Entries: options.Entries, OnRead: wholefile.Protect})
		return append(diagnostics, SafetyWarnings(program, os.ReadFile)...)
	})
	if err == nil && options.Verify {
		if cause := check.Program(program); cause != nil {
			err = &transform.InternalError{Pass: Frontend, Cause: cause}
		}
	}
	return program, warnings, err
}

// Check is Load without the making of IR.
func Check(path string) (warnings diag.List, err error) {
	if isIR(path) {
		_, err = readIR(path)
		return nil, err
	}
	return diagnose(func() diag.List { return frontend.Check(path, frontend.Options{}) })
}

// FailsWerror reports whether any warning is about a place in the source. That a file has no
// entry points is not, so the files of a library can be compiled under --Werror.
func FailsWerror(warnings diag.List) bool {
	return slices.ContainsFunc(warnings, func(d *diag.Diagnostic) bool { return d.Span.File != nil })
}

func diagnose(run func() diag.List) (warnings diag.List, err error) {
	err = Guard(Frontend, func() error {
		if warnings = run(); warnings.HasErrors() {
			return warnings
		}
		return nil
	})
	return warnings, err
}

func isIR(path string) bool { return filepath.Ext(path) == ".ir" }

// readIR always runs the checker, since the passes trust their input.
func readIR(path string) (*ir.Program, error) {
	saved, err := wholefile.ReadInput(path)
	if err != nil {
		return nil, err
	}
	text, err := source.Text(string(saved))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	program, err := ir.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	if err := check.Program(program); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return program, nil
}

package driver

import (
	"errors"
	"io/fs"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Options configure a compilation. The zero Options are fine.
type Options struct {
	// Jobs bounds the functions that are compiled at once, if it is positive. The result
	// does not depend on it.
	Jobs int

	_ [0]func() // so that fields of any type can be added
}

// Compile compiles the Futhark program at a path in fsys, from which its imports are read
// too. It loads no driver, and may be called concurrently.
//
// The diagnostics are the errors and warnings about the source. If any is an error, err is
// that same list. Any other err is a bug in futhgo.
func Compile(fsys fs.FS, path string, options Options) (compiled *futhark.Compiled, diagnostics Diagnostics, err error) {
	var program *ir.Program
	diagnostics, err = diagnose(func() (found diag.List) {
		program, found = frontend.Compile(path, frontend.Options{FS: fsys})
		return append(found, pipeline.SafetyWarnings(program, func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) })...)
	})
	if err != nil {
		return nil, diagnostics, err
	}
	lowered, err := pipeline.Compile(program, pipeline.Options{Jobs: options.Jobs})
	if unsupported, ok := errors.AsType[*transform.Unsupported](err); ok {
		diagnostics = append(diagnostics, fromUnsupported(unsupported))
		err = diagnostics
	}
	if err != nil {
		return nil, diagnostics, err
	}
	return futhark.Load(artifact.Artifact{Backend: devices.Auto, Program: lowered}.Encode()), diagnostics, nil
}

// Check is Compile as far as the type checker, which is much quicker.
func Check(fsys fs.FS, path string) (Diagnostics, error) {
	return diagnose(func() diag.List { return frontend.Check(path, frontend.Options{FS: fsys}) })
}

func diagnose(run func() diag.List) (diagnostics Diagnostics, err error) {
	err = pipeline.Guard(pipeline.Frontend, func() error {
		found := run()
		for _, d := range found {
			diagnostics = append(diagnostics, fromFrontend(d))
		}
		if found.HasErrors() {
			return diagnostics
		}
		return nil
	})
	return diagnostics, err
}

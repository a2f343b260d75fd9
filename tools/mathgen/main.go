package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/prim"
)

const library = "backend/internal/mathlib"

func main() {
	if err := write(library); err != nil {
		fmt.Fprintln(os.Stderr, "mathgen:", err)
		os.Exit(1)
	}
}

func write(library string) error {
	files, err := generate(library)
	if err != nil {
		return err
	}
	old, err := generated(library)
	if err != nil {
		return err
	}
	for _, path := range old {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generated lists the files that an earlier run wrote.
func generated(library string) ([]string, error) {
	return filepath.Glob(filepath.Join(library, "functions", "*.imp"))
}

// generate returns the text of each function, by the path of its file.
func generate(library string) (map[string]string, error) {
	files := map[string]string{}
	for _, t := range []prim.Type{prim.F32, prim.F64} {
		source := withFormat{os.DirFS(filepath.Join(library, "source")), t}
		program, diagnostics := frontend.Compile("operators.fut", frontend.Options{FS: source})
		if len(diagnostics) > 0 {
			return nil, diagnostics
		}
		lowered, err := compile(program)
		if err != nil {
			return nil, err
		}
		for _, entry := range lowered.Entries {
			name := entry.Signature.Name + "_" + t.String()
			fun := lowered.Funs[slices.IndexFunc(lowered.Funs, func(fun *imp.Fun) bool { return fun.Name == entry.Fun })]
			// As device code by itself, it can have no arrays, run-time checks or calls.
			file := &imp.Program{DeviceFuns: []*imp.Fun{compact(fun, name)}}
			if err := check.Program(file); err != nil {
				return nil, err
			}
			files[filepath.Join(library, "functions", name+".imp")] = imp.Print(file)
		}
	}
	return files, nil
}

// withFormat is the library's source, where the import "format" describes one float type.
type withFormat struct {
	source fs.FS
	float  prim.Type
}

func (w withFormat) Open(name string) (fs.File, error) {
	if name == "format.fut" {
		name = fmt.Sprintf("binary%d.fut", w.float.Bits())
	}
	return w.source.Open(name)
}

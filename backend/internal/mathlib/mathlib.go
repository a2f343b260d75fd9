// Package mathlib holds the scalar functions that stand in where a device lacks
// an operator or computes it badly. They are written in Futhark and embedded as
// imperative IR, a file each, so that a kernel pays only for those that it uses.
package mathlib

import (
	"embed"
	"fmt"
	"sync"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

//go:embed functions
var files embed.FS

// parsed has the functions that have been looked up, by name.
var parsed sync.Map

// Name is the name of the function for an operator, such as "exp_f32".
func Name(op prim.Op, t prim.Type) string { return op.String() + "_" + t.String() }

// SinCos is the name of the function that gives both the sine and the cosine.
func SinCos(t prim.Type) string { return "sin_cos_" + t.String() }

// Unfused turns the name of the function for Div or Sqrt into that of one for a device without Fma.
func Unfused(name string) string { return "unfused_" + name }

// Lookup returns a function, which the caller must not change. The functions
// that it calls are found in the same way.
func Lookup(name string) (*imp.Fun, error) {
	if fun, ok := parsed.Load(name); ok {
		return fun.(*imp.Fun), nil
	}
	text, err := files.ReadFile("functions/" + name + ".imp")
	if err != nil {
		return nil, fmt.Errorf("neither the device nor the scalar library has the function %s", name)
	}
	prog, err := imp.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("scalar function %s: %w", name, err)
	}
	if len(prog.DeviceFuns) != 1 {
		return nil, fmt.Errorf("scalar function %s: its file has %d functions", name, len(prog.DeviceFuns))
	}
	parsed.Store(name, prog.DeviceFuns[0])
	return prog.DeviceFuns[0], nil
}

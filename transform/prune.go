package transform

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
)

// Prune returns the program without the functions and constants that no entry
// point reaches.
func Prune(prog *ir.Program) *ir.Program {
	graph := calls.Of(prog)
	result := *prog
	result.Funs = slices.DeleteFunc(slices.Clone(prog.Funs), func(f *ir.Fun) bool { return graph.Node(f.Name) == nil })
	result.Constants = slices.DeleteFunc(slices.Clone(prog.Constants), func(c *ir.Constant) bool { return graph.Node(c.Fun) == nil })
	return &result
}

package transform

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Prune returns the program without the functions and constants that no entry
// point reaches.
func Prune(prog *ir.Program) *ir.Program {
	graph := calls.Of(prog)
	result := *prog
	result.Funs = list.Filter(prog.Funs, func(f *ir.Fun) bool { return graph.Node(f.Name) != nil })
	result.Constants = list.Filter(prog.Constants, func(c *ir.Constant) bool { return graph.Node(c.Fun) != nil })
	return &result
}

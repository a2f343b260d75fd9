package inline

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
)

// The limits, in statements. A function within smallSize is always inlined. A
// larger one is if all copies but the first stay within the growth for its kind.
// A chain of functions that each call the next twice therefore grows only until it
// meets a limit, where it starts again from two calls.
const (
	smallSize    = 30
	scalarGrowth = 300
	arrayGrowth  = 3000
)

func mayInline(n *calls.Node) bool { return !n.Recursive && !n.Fun.HasAttr("noinline") }

// hasOneUse reports whether a function will be wholly taken in by its one caller.
func hasOneUse(n *calls.Node) bool {
	return mayInline(n) && len(n.Sites) == 1 && !n.Sites[0].HasAttr("noinline") && !n.IsEntry && n.Constant == nil
}

// worthInlining judges a function by its simplified form.
func worthInlining(n *calls.Node, simplified *ir.Fun) bool {
	if !mayInline(n) || len(n.Sites) == 0 {
		return false
	}
	size, growth := 0, scalarGrowth
	w := ir.Walker{
		OnStm: func(*ir.Stm) bool { size++; return true },
		OnType: func(t ir.Type) bool {
			if t.IsArray() {
				growth = arrayGrowth
			}
			return false
		},
	}
	w.Fun(simplified)
	return size <= smallSize || size*(len(n.Sites)-1) <= growth || simplified.HasAttr("inline")
}

package inline

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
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
	// askedGrowth is for a function that is marked inline.
	askedGrowth = 10000
)

// The limits in sweeps and scatters, whose kernels cost far more to compile than
// their few statements. A function with more than fewConstructs has enough to fuse
// by itself. Kernel extraction inlines all that holds parallelism, unless it is
// marked noinline, as a function is whose calls would bring it beyond maxExpanded.
const (
	fewConstructs   = 12
	constructGrowth = 24
	maxExpanded     = 128
)

func mayInline(n *calls.Node) bool { return !n.Recursive && !n.Fun.HasAttr("noinline") }

// hasOneUse reports whether a function will be wholly taken in by its one caller.
func hasOneUse(n *calls.Node) bool {
	return mayInline(n) && len(n.Sites) == 1 && !n.Sites[0].HasAttr("noinline") && !n.IsEntry && n.Constant == nil
}

// verdict is what becomes of a function.
type verdict struct {
	// Its callers take it in if it is chosen, and no later pass may if it is barred.
	chosen, barred bool
	// expanded counts its constructs as if every call were inlined, up to a limit.
	expanded int
}

// judge decides by a function's simplified form whether its callers take it in.
func (in *inliner) judge(n *calls.Node, simplified *ir.Fun) (v verdict) {
	code, growth := cost.SizeOf(simplified.Body), scalarGrowth
	size, constructs := code.Statements, code.Constructs
	if code.Effects.Has(effects.Arrays) || ir.HasArray(simplified.Params) || ir.HasArray(simplified.Results) {
		growth = arrayGrowth
	}
	ir.EachCall(simplified.Body, func(_ *ir.Stm, call *ir.Call) { v.expanded += in.verdicts[call.Fun].expanded })
	copies := len(n.Sites) - 1
	grows := size*copies > growth || constructs > fewConstructs && constructs*copies > constructGrowth
	asked := simplified.HasAttr("inline") && size*copies <= askedGrowth
	v.chosen = mayInline(n) && copies >= 0 && (size <= smallSize || !grows || asked)
	v.expanded = min(v.expanded+constructs, maxExpanded+1)
	if v.expanded > maxExpanded && constructs <= maxExpanded/2 && mayInline(n) && copies > 0 && !asked {
		v.chosen, v.barred = false, true
	}
	return v
}

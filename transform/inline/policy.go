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
// by itself.
const (
	fewConstructs   = 12
	constructGrowth = 24
)

// The limits in [ir.Weight], from which a function that is not heavy is exempt. In an
// irregular nest each kernel becomes several.
const (
	heavy           = 6
	weightGrowth    = 64
	irregularGrowth = 4
)

func mayInline(n *calls.Node) bool { return !n.Recursive && !n.Fun.HasAttr("noinline") }

// hasOneUse reports whether a function will be wholly taken in by its one caller.
func hasOneUse(n *calls.Node) bool {
	return mayInline(n) && len(n.Sites) == 1 && !n.Sites[0].HasAttr("noinline") && !n.IsEntry && n.Constant == nil
}

// verdict is what becomes of a function.
type verdict struct {
	// Its callers take it in if it is chosen. One that is withheld would be, if it were
	// known to be in no irregular nest.
	chosen, withheld bool
	weight           int
}

// judge decides by a function's simplified form whether its callers take it in.
func (in *inliner) judge(n *calls.Node, simplified *ir.Fun) (v verdict) {
	code, growth := cost.SizeOf(simplified.Body), scalarGrowth
	size, constructs := code.Statements, code.Constructs
	if code.Effects.Has(effects.Arrays) || ir.HasArray(simplified.Params) || ir.HasArray(simplified.Results) {
		growth = arrayGrowth
	}
	copies, added := len(n.Sites)-1, 0
	if copies < 0 {
		return v
	}
	if v.weight = in.weigh(simplified.Body); v.weight >= heavy {
		added = v.weight * copies
	}
	grows := size*copies > growth || constructs > fewConstructs && constructs*copies > constructGrowth
	asked := simplified.HasAttr("inline") && size*copies <= askedGrowth
	v.chosen = mayInline(n) && ((size <= smallSize || !grows) && added <= weightGrowth || asked)
	if v.chosen && !asked && added > irregularGrowth && in.mayBeIrregular(n.Fun.Name) {
		v.chosen, v.withheld = false, true
	}
	return v
}

func (in *inliner) weigh(body *ir.Body) (weight int) {
	ir.Each(body, func(stm *ir.Stm) {
		weight += ir.Weight(stm)
		if call, ok := stm.Exp.(*ir.Call); ok {
			weight += min(in.verdicts[call.Fun].weight, 2)
		}
	})
	return weight
}

package simplify

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// BeforeDerivative is like Fun, for a function that may yet be differentiated. It does
// no arithmetic in vain that reverse mode would notice. In
//
//	if isnan y then 0 else x * y
//
// the product could be made first and dropped, but x would then get zero times y, which
// is NaN. The same goes for a product that leaves a loop of no iterations, so it stays
// there, or leaves under a guard if it is part of a loop or a map.
func BeforeDerivative(ctx *transform.Context, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	return (&function{ctx: ctx, Fun: *fun, funs: funs, globals: globals, keepsSlopes: true}).simplified(fun)
}

// spoilsSlopes reports whether a statement must not be run in vain, since its derivative
// may be infinite or NaN.
func (f *function) spoilsSlopes(stm *ir.Stm) bool {
	return f.keepsSlopes && ir.Any(stm, func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) { // partial
		case *ir.Apply:
			return e.Op.Result(e.Type).IsFloat() && !hasFiniteSlopes(e)
		case *ir.Call:
			return slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.Elem.IsFloat() })
		default:
			return false
		}
	})
}

func hasFiniteSlopes(e *ir.Apply) bool {
	byFiniteFactor := e.Op == prim.Mul && !e.Args[1].IsVar() && math.Abs(e.Args[1].Const.Float()) <= math.MaxFloat64
	return byFiniteFactor || e.Op.HasFiniteSlopes()
}

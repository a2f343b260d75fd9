package variance

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// TakeArithmetic returns the scalar operations, at any depth of a body, that need nothing
// from inside, and the body without them. It takes their results out of the set.
func (in Inside) TakeArithmetic(body *ir.Body) (arithmetic []*ir.Stm, rest *ir.Body) {
	rest = ir.Without(body, func(stm *ir.Stm) bool {
		invariant := effects.IsArithmetic(stm.Exp) && !slices.ContainsFunc(ir.Free(stm), in.Has)
		if invariant {
			delete(in, stm.Results[0].Name)
			arithmetic = append(arithmetic, stm)
		}
		return invariant
	})
	return arithmetic, rest
}

package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// dropCopies removes the copies that the return pass turned out not to need: those of
// an array that its body made, and that has no alias and no later use.
func dropCopies(fun *ir.Fun, funs map[string]*ir.Fun) *ir.Fun {
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		body = m.InBody(body)
		if !slices.ContainsFunc(body.Stms, ir.Is[*ir.Manifest]) {
			return body
		}
		stms, lastUse, unaliased := slices.Clone(body.Stms), uses.Last(body), map[ir.Name]bool{}
		for i, stm := range body.Stms {
			if array := copied(stm); unaliased[array] && lastUse[array] == i {
				stms[i] = stm.With(&ir.Identity{Value: ir.Var(array)})
			}
			fresh := ir.AliasingOf(stm.Exp, funs).Results == ir.Fresh
			if !fresh && ir.HasArray(stm.Results) {
				for _, name := range ir.Free(stm) {
					delete(unaliased, name)
				}
			}
			ir.Record(unaliased, stm.Results, fresh)
		}
		return &ir.Body{Stms: stms, Results: body.Results}
	}
	return m.Fun(fun)
}

// copied returns the array of which a statement is a plain copy, or zero.
func copied(stm *ir.Stm) ir.Name {
	if e, ok := stm.Exp.(*ir.Manifest); ok && e.Order == nil {
		return e.Array
	}
	return 0
}

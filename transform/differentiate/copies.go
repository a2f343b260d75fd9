package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// dropCopies removes the copies that the return pass turned out not to need: those of
// an array that its body made, and that has no alias and no later use.
func dropCopies(fun *ir.Fun, funs map[string]*ir.Fun) *ir.Fun {
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		body = m.InBody(body)
		if !slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool { return copied(stm) != 0 }) {
			return body
		}
		sole, lastUser := map[ir.Name]bool{}, map[ir.Name]*ir.Stm{}
		for _, stm := range body.Stms {
			fresh := ir.AliasingOf(stm.Exp, funs).Results == ir.Fresh
			aliases := !fresh && slices.ContainsFunc(stm.Results, isArray)
			for _, name := range ir.Free(stm) {
				lastUser[name], sole[name] = stm, sole[name] && !aliases
			}
			for _, p := range stm.Results {
				sole[p.Name] = fresh
			}
		}
		for _, result := range body.Results {
			delete(sole, result.Name)
		}
		return &ir.Body{Results: body.Results, Stms: mapped(body.Stms, func(stm *ir.Stm) *ir.Stm {
			if array := copied(stm); sole[array] && lastUser[array] == stm {
				return stm.With(&ir.Identity{Value: ir.Var(array)})
			}
			return stm
		})}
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

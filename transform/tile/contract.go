package tile

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/tiling"
)

// contractProducts lets the device fuse "sum + x*y" in the loops of a product, which
// halves their arithmetic. Nothing else may see the product, and the sum must be state.
func contractProducts(body *ir.Body, plan *tiling.Plan) *ir.Body {
	var m ir.Mapper
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		loop := plan.LoopAt(stm)
		if loop == nil {
			return stm
		}
		e := *loop.For()
		e.Body = contractSums(e.State, m.Body(e.Body), plan)
		return stm.With(&e)
	}
	return m.Body(body)
}

func contractSums(state []ir.Param, body *ir.Body, plan *tiling.Plan) *ir.Body {
	used, unchecked, stms := uses.In(body), uses.Definitions{}, slices.Clone(body.Stms)
	unchecked.Add(slices.DeleteFunc(slices.Clone(stms), func(stm *ir.Stm) bool { return len(stm.Certs) > 0 })...)
	for i, sum := range state {
		add := unchecked.Apply(body.Results[i], prim.Add)
		if add == nil || add.Type != prim.F32 && add.Type != prim.F64 || !slices.Contains(add.Args, sum.Atom()) {
			continue
		}
		term := add.Args[1-slices.Index(add.Args, sum.Atom())]
		if mul := unchecked.Apply(term, prim.Mul); mul != nil && used[term.Name] == 1 && plan.Variance(term.Name) == plan.ByPoint {
			at := slices.Index(stms, unchecked[body.Results[i].Name])
			stms[at] = stms[at].With(&ir.Apply{Op: prim.Mad, Type: add.Type, Args: append(slices.Clip(mul.Args), sum.Atom())})
			stms = slices.DeleteFunc(stms, func(stm *ir.Stm) bool { return stm == unchecked[term.Name] })
			delete(unchecked, body.Results[i].Name)
		}
	}
	return &ir.Body{Stms: stms, Results: body.Results}
}

package tile

import (
	"slices"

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
		e, contracted := *loop.For(), *stm
		e.Body, contracted.Exp = contractSums(e.State, m.Body(e.Body), plan), &e
		return &contracted
	}
	return m.Body(body)
}

func contractSums(state []ir.Param, body *ir.Body, plan *tiling.Plan) *ir.Body {
	uses := map[ir.Name]int{}
	w := ir.Walker{OnUse: func(name ir.Name) { uses[name]++ }}
	w.Body(body)
	stms := slices.Clone(body.Stms)
	find := func(a ir.Atom, op prim.Op) (int, *ir.Apply) {
		for i, stm := range stms {
			if e, ok := stm.Exp.(*ir.Apply); ok && stm.Results[0].Name == a.Name && e.Op == op && len(stm.Certs) == 0 {
				return i, e
			}
		}
		return 0, nil
	}
	for i, sum := range state {
		if t := sum.Type.Elem; t != prim.F32 && t != prim.F64 {
			continue
		}
		at, add := find(body.Results[i], prim.Add)
		if add == nil || !slices.Contains(add.Args, sum.Atom()) {
			continue
		}
		term := add.Args[1-slices.Index(add.Args, sum.Atom())]
		if from, mul := find(term, prim.Mul); mul != nil && uses[term.Name] == 1 && plan.Variance(term.Name) == plan.ByPoint {
			fused := *stms[at]
			fused.Exp, stms[at] = &ir.Apply{Op: prim.Mad, Type: add.Type, Args: append(slices.Clip(mul.Args), sum.Atom())}, &fused
			stms = slices.Delete(stms, from, from+1)
		}
	}
	return &ir.Body{Stms: stms, Results: body.Results}
}

package lower

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// lightStatements is the most statements in a body that is worth unrolling.
const lightStatements = 24

// costOf classifies the work of a kernel's body at one point.
func costOf(body *ir.Body) kernels.Cost {
	cost, statements := kernels.Light, 0
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		statements++
		switch e := stm.Exp.(type) {
		case *ir.Apply:
			if prim.Rsqrt < e.Op && e.Op < prim.Fma || e.Op == prim.Pow && e.Type.IsFloat() {
				cost = min(cost, kernels.Bounded) // it is a call of many instructions
			}
		case *ir.Convert, *ir.Bitcast, *ir.Identity, *ir.Index, *ir.If:
		case *ir.Assert:
			cost = min(cost, kernels.Bounded)
		default:
			cost = kernels.Unbounded
		}
		for _, result := range stm.Results {
			if result.Type.IsArray() {
				cost = min(cost, kernels.Bounded)
			}
		}
		return cost != kernels.Unbounded
	}}
	w.Body(body)
	if statements > lightStatements {
		return min(cost, kernels.Bounded)
	}
	return cost
}

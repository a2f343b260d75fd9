package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/exchange"
)

// maxPhased bounds the statements that stand for the body of a loop which exchanges its arrays.
// A second derivative multiplies them again.
const maxPhased, maxPhasedIfNested = 1000, 100

// withoutExchanges takes a body whose active names are marked, and marks the new ones.
func (r *puller) withoutExchanges(body *ir.Body) *ir.Body {
	rules := exchange.Rules{
		Slots:         r.exchangeable,
		Source:        func(stm *ir.Stm, i int) ir.Name { return r.linkOf(stm, i).consumed },
		MaxStatements: maxPhased,
	}
	if r.program.nested {
		rules.MaxStatements = maxPhasedIfNested
	}
	phased := rules.Restate(r.program.ctx, r.Builder, body)
	if phased != body {
		r.markBody(phased)
	}
	return phased
}

// exchangeable returns the positions of the arrays that a loop consumes without a chain.
func (r *puller) exchangeable(stm *ir.Stm) []int {
	init, state, _ := ir.LoopOf(stm.Exp)
	arrays := list.Positions(state, isArray)
	if len(arrays) < 2 || !r.matters(stm) {
		return nil
	}
	consumed := alias.Consumed(stm, r.program.signatures)
	return list.Filter(arrays, func(i int) bool {
		return slices.Contains(consumed, init[i].Name) && !state[i].Type.HasSizeIn(state) && r.linkOf(stm, i).consumed == 0
	})
}

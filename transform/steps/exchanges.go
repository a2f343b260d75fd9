package steps

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/exchange"
)

// A launch yields its arrays in places that the host knows beforehand, so it would copy those that
// its trips have swapped. Instead they stay where they are, and the host sorts them out after the last.

// withoutExchanges returns a loop that swaps no arrays, if its trips do not pay for that, and the
// code of the host that then binds the original's results.
func (v *versioner) withoutExchanges(loop *ir.Stm) (own *ir.Stm, after []*ir.Stm) {
	_, state, body := ir.LoopOf(loop.Exp)
	moving := movingState(alias.OriginsIn(loop, false), loop)
	slots := list.Positions(state, func(p ir.Param) bool {
		return ir.Binds(moving, p.Name) && !cost.FitsPrivate(p.Type) && !cost.Affords(body, p.Type.Shape)
	})
	if len(slots) < 2 || !effects.Any(body, effects.Consumes) {
		return loop, nil
	}
	stms := exchange.Rules{
		Slots: func(stm *ir.Stm) []int {
			if stm.Results[0].Name != loop.Results[0].Name {
				return nil
			}
			return slots
		},
		Source:        func(stm *ir.Stm, i int) ir.Name { return alias.PlaceTaken(stm, i, v.funs) },
		MaxStatements: maxStatements,
	}.Restate(v.ctx, v.b, &ir.Body{Stms: []*ir.Stm{loop}}).Stms
	return stms[0], stms[1:]
}

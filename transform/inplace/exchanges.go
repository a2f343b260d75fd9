package inplace

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/exchange"
)

// maxPhased bounds the statements that stand for the body of a loop which exchanges its arrays.
const maxPhased = 4000

// withoutExchanges returns a body whose loops under maps leave each array in one place, or the
// very body if they do. The points of a nest may differ in how often they have swapped two
// arrays, and only a thread could keep track of that by their addresses.
func (k *keeper) withoutExchanges(body *ir.Body) *ir.Body {
	// slots knows a loop by its first result, which outlasts the rewriting of its body.
	slots := map[ir.Name][]int{}
	underMap, repeats := k.underMap, k.underMap
	var w ir.Walker
	w.OnStm = func(stm *ir.Stm) bool {
		if !effects.HasBodies(stm.Exp) {
			return false
		}
		defer func(wasUnderMap, repeated bool) { underMap, repeats = wasUnderMap, repeated }(underMap, repeats)
		if ir.IsSOAC(stm.Exp) {
			underMap, repeats = true, false
		} else if _, _, trip := ir.LoopOf(stm.Exp); trip != nil && underMap {
			if repeats = repeats || !cost.HasFewTrips(stm.Exp); repeats {
				if exchanged := k.exchanged(stm); len(exchanged) > 1 {
					slots[stm.Results[0].Name] = exchanged
				}
			}
		}
		w.Exp(stm.Exp)
		return false
	}
	if w.Body(body); len(slots) == 0 {
		return body
	}
	return exchange.Rules{
		Slots:         func(loop *ir.Stm) []int { return slots[loop.Results[0].Name] },
		Source:        k.placeTaken,
		MaxStatements: maxPhased,
	}.Restate(k.ctx, k.b, body)
}

// exchanged returns the positions of the large arrays that a loop changes and may exchange, in trips
// that do not pay for a copy. It leaves those that are only selected to package views.
func (k *keeper) exchanged(loop *ir.Stm) (exchanged []int) {
	for _, pair := range exchanges(loop, k.funs) {
		exchanged = list.AppendNew(exchanged, pair[:]...)
	}
	if len(exchanged) == 0 {
		return nil
	}
	_, _, body := ir.LoopOf(loop.Exp)
	if !changesAny(body, placesTakenIn(body, k.funs).Behind(ir.NamesOf(ir.Permuted(body.Results, exchanged)))) {
		return nil
	}
	return exchanged
}

// exchanges returns the pairs of large arrays in a loop's state of which the first may take the
// place of the second, in a trip that does not pay for a copy.
func exchanges(loop *ir.Stm, funs map[string]*ir.Fun) (pairs [][2]int) {
	_, state, body := ir.LoopOf(loop.Exp)
	large := list.Positions(state, func(p ir.Param) bool { return isDearToCopy(p, state, body) })
	if len(large) < 2 {
		return nil
	}
	trails := placesTakenIn(body, funs)
	for _, i := range large {
		behind := trails.Behind([]ir.Name{body.Results[i].Name})
		for _, j := range large {
			if i != j && behind[state[j].Name] {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

// isDearToCopy reports whether a trip does not pay for a copy of a large array in its state.
func isDearToCopy(p ir.Param, state []ir.Param, trip *ir.Body) bool {
	return isLarge(p, state) && !cost.Affords(trip, p.Type.Shape)
}

func placesTakenIn(body *ir.Body, funs map[string]*ir.Fun) alias.Flow {
	return alias.TrailsIn(body, func(stm *ir.Stm, i int) ir.Name { return alias.PlaceTaken(stm, i, funs) })
}

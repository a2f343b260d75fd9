package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Loops are restated before they are differentiated, so that the derivative of an iteration
// costs what the iteration does, and not what its state holds.

// withCheapLoops is for reverse mode. It takes a body whose active names are marked.
func (r *puller) withCheapLoops(body *ir.Body) *ir.Body {
	body = r.withSmallHistograms(r.withoutExchanges(body), func(target ir.Target) bool {
		return target.Combine != nil && r.positions(target.Combine.Left) != nil && !r.isSum(target.Combine)
	})
	return r.RewriteOutwards(r.withReplacementsInPlace(body), func(stm *ir.Stm) bool {
		e, ok := stm.Exp.(*ir.For)
		if !ok || numberIn(stm.Attrs, "stripmine") < 2 || !r.matters(stm) {
			return false
		}
		r.stripMine(stm, e)
		return true
	})
}

// withSmallHistograms restates the histograms that update the state of a loop, if their
// rule goes through every bin.
func (b emitter) withSmallHistograms(body *ir.Body, visitsBins func(ir.Target) bool) *ir.Body {
	chosen := map[ir.Name]bool{}
	ir.Each(body, func(stm *ir.Stm) {
		_, state, _ := ir.LoopOf(stm.Exp)
		for i := range state {
			if loop := b.linkOf(stm, i); loop.consumed != 0 {
				loop.chains[0].every(func(l link) bool {
					chosen[l.result()] = ir.Is[*ir.Scatter](l.stm) && visitsBins(writeOf(l).Target)
					return true
				})
			}
		}
	})
	isChosen := func(p ir.Param) bool { return chosen[p.Name] }
	return b.RewriteOutwards(body, func(stm *ir.Stm) bool {
		if !slices.ContainsFunc(stm.Results, isChosen) {
			return false
		}
		e := stm.Exp.(*ir.Scatter)
		head := &ir.Sweep{Axis: e.Axis, Body: e.Body}
		for _, w := range writesOf(stm, e, b.LetAll(b.SweepResults(head), head)) {
			if slices.ContainsFunc(w.results, isChosen) {
				b.histogramOfTouched(w, e.Axis.Size)
			} else {
				b.emitWrite(w.Target, w.results, e.Axis.Size, slices.Concat(w.indices, w.values))
			}
		}
		return true
	})
}

// histogramOfTouched gathers the bins that n values reach, combines the values with those,
// and writes them back. If the values are fewer than the bins, one of those that share a
// bin stands for it.
func (b emitter) histogramOfTouched(w write, n ir.Atom) {
	dests, nowhere := ir.Vars(w.Dests), ir.Int(-1)
	shape := b.TypeOf(dests[0]).Shape[:w.Rank]
	count, byPoint := b.touched(n, shape)
	writers := b.writersOf(w, b.Apply(prim.Select, byPoint, n, ir.Int(0)))
	slotOf := func(i ir.Atom) ir.Atom {
		bin := b.RowsAt(w.indices, i)
		return b.When(b.InBounds(bin, shape), func() []ir.Atom {
			return b.If(byPoint, func() []ir.Atom { return []ir.Atom{b.At(writers, bin...)} }, ir.Just(b.Ravel(bin, shape)))
		}, []ir.Atom{nowhere})[0]
	}
	bins := b.Tabulate(count, func(slot ir.Atom) []ir.Atom {
		return b.If(byPoint, func() []ir.Atom {
			bin := b.RowsAt(w.indices, slot)
			bin[0] = b.Apply(prim.Select, b.Apply(prim.Eq, slotOf(slot), slot), bin[0], nowhere)
			return bin
		}, func() []ir.Atom { return b.Unravel(slot, shape) })
	})
	old := b.Tabulate(count, func(slot ir.Atom) []ir.Atom {
		return list.Map(dests, func(dest ir.Atom) ir.Atom { return b.readOrZeros(dest, b.RowsAt(bins, slot)) })
	})
	combined := b.Scatter(old, 1, w.Combine, n, func(i ir.Atom) []ir.Atom { return append([]ir.Atom{slotOf(i)}, b.RowsAt(w.values, i)...) })
	b.emitWrite(ir.Target{Dests: w.Dests, Rank: w.Rank}, w.results, count, slices.Concat(bins, combined))
}

// emitWrite binds results by a scatter of the rows of arrays, which is then a link as it stands.
func (b emitter) emitWrite(target ir.Target, results []ir.Param, n ir.Atom, operands []ir.Atom) {
	axis := b.Axis(n)
	body := b.Nested(func() []ir.Atom { return b.RowsAt(operands, axis.Index.Atom()) })
	b.Bind(results, &ir.Scatter{Targets: []ir.Target{target}, Axis: axis, Body: body})
}

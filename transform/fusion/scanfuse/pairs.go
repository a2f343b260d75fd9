package scanfuse

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// pair is a scan, and the first statement to use more of it than its last element.
type pair struct {
	scan               *ir.Stm
	scanAt, consumerAt int
	// fates has one for each result of the scan.
	fates   []fate
	refused bool
}

// fate says who needs a result of a scan, beside the consumer at its own index.
type fate struct {
	// Its last element is read up to the consumer, or after it.
	lastEarly, lastLate bool
	wholeLate           bool
}

func (p *pair) exp() *ir.SegScan { return p.scan.Exp.(*ir.SegScan) }

func (p *pair) needsReduction() bool {
	return slices.ContainsFunc(p.fates, func(f fate) bool { return f.lastEarly })
}

// result is one of the arrays of a scan.
type result struct {
	of    *pair
	index int
}

// isLast reports whether e reads the last element of a vector.
func (f *fuser) isLast(e *ir.Index) bool {
	shape := f.b.Lookup(e.Array).Type.Shape
	if len(shape) != 1 || len(e.Slice) != 1 || !e.Slice[0].Fixed {
		return false
	}
	if n, constant := shape[0].Int(); constant {
		return e.Slice[0].Start.Is(n - 1)
	}
	index := f.defs().Apply(e.Slice[0].Start, prim.Add)
	return index != nil && slices.Equal(index.Args, []ir.Atom{shape[0], ir.Int(-1)})
}

// pairsIn returns the pairs that can be joined, of which no two have one consumer.
func (f *fuser) pairsIn(body *ir.Body) (pairs []*pair) {
	results := map[ir.Name]result{}
	var at int
	var space []ir.Axis
	use := func(name ir.Name, atOwnIndex bool) {
		r, ok := results[name]
		if !ok {
			return
		}
		if r.of.consumerAt == 0 {
			r.of.consumerAt = at
		}
		if r.of.consumerAt < at {
			r.of.fates[r.index].wholeLate = true
		} else if !atOwnIndex {
			r.of.refused = true
		}
	}
	var lasts []result
	w := ir.Walker{OnUse: func(name ir.Name) { use(name, false) }}
	w.OnIndex = func(e *ir.Index) bool {
		if r, ok := results[e.Array]; ok && r.index < ir.OperandCount(r.of.exp().Ops) && f.isLast(e) {
			lasts = append(lasts, r)
		} else {
			use(e.Array, space != nil && ir.IsPoint(e.Slice, ir.Indices(space)))
		}
		return false
	}
	for i, stm := range body.Stms {
		at, space, lasts = i, ir.SpaceOf(stm.Exp), lasts[:0]
		w.Stm(stm)
		for _, r := range lasts {
			fate, late := &r.of.fates[r.index], r.of.consumerAt != 0 && r.of.consumerAt < at
			fate.lastEarly, fate.lastLate = fate.lastEarly || !late, fate.lastLate || late
		}
		if ir.Is[*ir.SegScan](stm) {
			p := &pair{scan: stm, scanAt: i, fates: make([]fate, len(stm.Results))}
			for k, array := range stm.Results {
				results[array.Name] = result{p, k}
			}
			pairs = append(pairs, p)
		}
	}
	at = len(body.Stms)
	w.AtomList(body.Results)

	pairs = slices.DeleteFunc(pairs, func(p *pair) bool { return p.refused || p.consumerAt == 0 })
	if len(pairs) == 0 {
		return nil
	}
	taken, overwrites := map[int]bool{}, uses.OverwritesIn(body, f.classes(), f.funs)
	return slices.DeleteFunc(pairs, func(p *pair) bool {
		if overwrites.FirstAfter(p.scanAt, ir.Free(p.scan)...) <= p.consumerAt || taken[p.consumerAt] || !f.suits(p, body.Stms[p.consumerAt]) {
			return true
		}
		taken[p.consumerAt] = true
		return false
	})
}

// maxStatements bounds the code that goes into a scan kernel beside the scan's own.
const maxStatements = 80

// isLight reports whether code is short, and works on scalars without loops.
func isLight(stms []*ir.Stm) bool {
	size := cost.SizeOf(&ir.Body{Stms: stms})
	return size.Statements <= maxStatements && size.Effects.Only(effects.Straight)
}

func (f *fuser) suits(p *pair, consumer *ir.Stm) bool {
	if !ir.Is[*ir.SegMap](consumer) && !ir.Is[*ir.SegScatter](consumer) || ir.IsGroupKernel(consumer.Exp) {
		return false
	}
	scan, body := p.exp(), ir.ParallelOf(consumer.Exp).Body
	isArrayOrUnit := func(a ir.Atom) bool { t := f.b.TypeOf(a); return t.IsArray() || t.Elem == prim.Unit }
	mapped := scan.Body.Results[ir.OperandCount(scan.Ops):]
	if len(consumer.Attrs) > 0 || !isLight(body.Stms) || !isLight(uses.NeededFor(scan.Body, mapped...)) ||
		slices.ContainsFunc(body.Results, isArrayOrUnit) || slices.ContainsFunc(scan.Body.Results, isArrayOrUnit) || effects.Any(scan, effects.Arrays) ||
		!slices.Equal(ir.Sizes(scan.Space), ir.Sizes(ir.SpaceOf(consumer.Exp))) {
		return false
	}
	return !p.needsReduction() || f.reductionPays(p)
}

// reductionPays also wants the very total that the scan has, which rounding may spoil.
func (f *fuser) reductionPays(p *pair) bool {
	scan, saved := p.exp(), 0
	for i, array := range p.scan.Results {
		if i < ir.OperandCount(scan.Ops) && array.Type.Elem.IsFloat() {
			return false
		}
		if !p.fates[i].wholeLate {
			saved += 2 * array.Type.Elem.Size()
		}
	}
	return isLight(scan.Body.Stms) && cost.AtMost(cost.Of(scan.Body).Loaded, int64(saved-minSaving))
}

// minSaving is the bytes a point that make up for the launches of a reduction.
const minSaving = 8

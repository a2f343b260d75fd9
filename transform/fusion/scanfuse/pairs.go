package scanfuse

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// pair is a scan, and the first statement to use more of it than its last element.
type pair struct {
	scan               *ir.Stm
	scanAt, consumerAt int
	// fates has one for each result of the scan.
	fates []fate
	// overwrittenAt is the first statement that consumes an input of the scan.
	overwrittenAt int
	refused       bool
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

func (f *fuser) findDecrements(body *ir.Body) {
	ir.Any(body, func(stm *ir.Stm) bool {
		if e, ok := stm.Exp.(*ir.Apply); ok && e.Op == prim.Add && e.Args[1] == ir.Int(-1) {
			f.decrements[stm.Results[0].Name] = e.Args[0]
		}
		return false
	})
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
	return f.decrements[e.Slice[0].Start.Name] == shape[0]
}

func isAt(e *ir.Index, space []ir.Axis) bool {
	return slices.EqualFunc(e.Slice, space, func(d ir.DimIndex, axis ir.Axis) bool { return d == ir.At(axis.Index.Atom()) })
}

// pairsIn returns the pairs that can be joined, of which no two have one consumer.
func (f *fuser) pairsIn(body *ir.Body) (pairs []*pair) {
	results, readers := map[ir.Name]result{}, map[ir.Name][]*pair{}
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
			use(e.Array, space != nil && isAt(e, space))
		}
		return false
	}
	w.OnStm = func(stm *ir.Stm) bool {
		for _, array := range ir.AliasingOf(stm.Exp, f.funs).Consumed {
			class := f.classes.Class(array)
			for _, reader := range readers[class] {
				reader.overwrittenAt = min(reader.overwrittenAt, at)
			}
			delete(readers, class)
		}
		return true
	}
	for i, stm := range body.Stms {
		at, space, lasts = i, ir.SpaceOf(stm.Exp), lasts[:0]
		w.Stm(stm)
		for _, r := range lasts {
			fate, late := &r.of.fates[r.index], r.of.consumerAt != 0 && r.of.consumerAt < at
			fate.lastEarly, fate.lastLate = fate.lastEarly || !late, fate.lastLate || late
		}
		if isScan(stm) {
			p := &pair{scan: stm, scanAt: i, fates: make([]fate, len(stm.Results)), overwrittenAt: len(body.Stms)}
			for k, array := range stm.Results {
				results[array.Name] = result{p, k}
			}
			for _, name := range ir.Free(stm.Exp) {
				if f.b.Lookup(name).Type.IsArray() {
					readers[f.classes.Class(name)] = append(readers[f.classes.Class(name)], p)
				}
			}
			pairs = append(pairs, p)
		}
	}
	at = len(body.Stms)
	w.AtomList(body.Results)

	taken := map[int]bool{}
	return slices.DeleteFunc(pairs, func(p *pair) bool {
		if p.refused || p.consumerAt == 0 || p.overwrittenAt <= p.consumerAt || taken[p.consumerAt] || !f.suits(p, body.Stms[p.consumerAt]) {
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
	count := 0
	return !ir.Any(&ir.Body{Stms: stms}, func(stm *ir.Stm) bool {
		switch stm.Exp.(type) {
		case *ir.Identity, *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Assert, *ir.Index, *ir.If:
			count++
			return count > maxStatements || makesArray(stm)
		default:
			return true
		}
	})
}

func makesArray(stm *ir.Stm) bool {
	return slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.IsArray() })
}

func (f *fuser) suits(p *pair, consumer *ir.Stm) bool {
	var body *ir.Body
	switch e := consumer.Exp.(type) {
	case *ir.SegMap:
		if e.Group == nil {
			body = e.Body
		}
	case *ir.SegScatter:
		body = e.Body
	default:
	}
	scan := p.exp()
	isPlain := func(a ir.Atom) bool { t := f.b.TypeOf(a); return t.IsScalar() && t.Elem != prim.Unit }
	isOdd := func(a ir.Atom) bool { return !isPlain(a) }
	mapped := scan.Body.Results[ir.OperandCount(scan.Ops):]
	if body == nil || len(consumer.Attrs) > 0 || !isLight(body.Stms) || !isLight(uses.NeededFor(scan.Body, mapped...)) ||
		slices.ContainsFunc(body.Results, isOdd) || slices.ContainsFunc(scan.Body.Results, isOdd) || ir.Any(scan, makesArray) ||
		!slices.EqualFunc(scan.Space, ir.SpaceOf(consumer.Exp), func(a, b ir.Axis) bool { return a.Size == b.Size }) {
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
	ir.Any(scan.Body, func(stm *ir.Stm) bool {
		if _, reads := stm.Exp.(*ir.Index); reads {
			saved -= stm.Results[0].Type.Elem.Size()
		}
		return false
	})
	return isLight(scan.Body.Stms) && saved >= minSaving
}

// minSaving is the bytes a point that make up for the launches of a reduction.
const minSaving = 8

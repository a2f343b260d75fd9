package ranges

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The limits on an estimate: how many definitions it looks through, and its largest constant.
const (
	estimateDepth = 6
	maxEstimate   = 1 << 20
)

// Estimate returns about the most that an integer can be, in terms of the i64 names that are
// usable. It is a guess, which takes operands not to be negative: a difference is at most its
// first operand, for instance.
func (f *Facts) Estimate(a ir.Atom, usable func(ir.Name) bool) (ir.Poly, bool) {
	return f.estimate(a, usable, estimateDepth)
}

func (f *Facts) estimate(a ir.Atom, usable func(ir.Name) bool, depth int) (ir.Poly, bool) {
	if a.IsVar() && usable(a.Name) {
		return ir.PolyOf(a), true
	} else if most := f.Interval(a).Hi; -maxEstimate < most && most < maxEstimate {
		return ir.PolyConst(most), true
	} else if limit, isIndex := f.Limit(a.Name); isIndex {
		return f.estimate(limit, usable, depth)
	}
	of := func(a ir.Atom) (ir.Poly, bool) { return f.estimate(a, usable, depth-1) }
	both := func(args []ir.Atom, combine func(ir.Poly, ir.Poly) ir.Poly) (ir.Poly, bool) {
		x, okX := of(args[0])
		y, okY := of(args[1])
		return combine(x, y), okX && okY
	}
	if from, _, ok := f.converted(f.Definition(a.Name)); ok && depth > 0 {
		return of(from)
	}
	if e, ok := f.Definition(a.Name).(*ir.Apply); ok && depth > 0 {
		switch e.Op {
		case prim.Add, prim.Max, prim.Select:
			return both(e.Args[len(e.Args)-2:], ir.Poly.Add)
		case prim.Mul:
			return both(e.Args, ir.Poly.Mul)
		case prim.Sub, prim.Div, prim.Quot, prim.Shr, prim.Abs:
			return of(e.Args[0])
		case prim.Mod, prim.Rem:
			return of(e.Args[1])
		case prim.Min, prim.And:
			if most, ok := of(e.Args[0]); ok {
				return most, true
			}
			return of(e.Args[1])
		default:
		}
	}
	return ir.Poly{}, false
}

package ranges

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// ConditionDepth is how deep a condition is searched for comparisons.
const ConditionDepth = 5

// comparison says that a + gap <= b or, if it is unordered, only that a and b differ.
type comparison struct {
	a, b      ir.Atom
	gap       int64
	unordered bool
}

// comparisonsOf returns what it means for an operator on integers to give this value.
func comparisonsOf(e *ir.Apply, value bool) []comparison {
	switch a, b := e.Args[0], e.Args[1]; {
	case e.Op == prim.Lt && value:
		return []comparison{{a: a, b: b, gap: 1}}
	case e.Op == prim.Lt:
		return []comparison{{a: b, b: a}}
	case e.Op == prim.Le && value:
		return []comparison{{a: a, b: b}}
	case e.Op == prim.Le:
		return []comparison{{a: b, b: a, gap: 1}}
	case (e.Op == prim.Eq) == value:
		return []comparison{{a: a, b: b}, {a: b, b: a}}
	default:
		return []comparison{{a: a, b: b, gap: 1, unordered: true}}
	}
}

// Assume takes the value of a bool for granted in the open scope.
func (f *Facts) Assume(cond ir.Atom, value bool) { f.assume(cond, value, ConditionDepth) }

func (f *Facts) assume(cond ir.Atom, value bool, depth int) {
	if !cond.IsVar() {
		return
	}
	f.change(cond.Name).Interval = prim.BoolValue(value).Interval()
	switch e, ok := f.Definition(cond.Name).(*ir.Apply); {
	case !ok || depth == 0:
	case e.Op == prim.Not:
		f.assume(e.Args[0], !value, depth-1)
	case e.Op == prim.And && value, e.Op == prim.Or && !value:
		f.assume(e.Args[0], value, depth-1)
		f.assume(e.Args[1], value, depth-1)
	case e.Type.IsInt() && f.Interval(e.Args[0]).Ordered(e.Type) && f.Interval(e.Args[1]).Ordered(e.Type):
		for _, c := range comparisonsOf(e, value) {
			if e.Type != prim.U64 {
				f.comparisons = append(f.comparisons, c)
			}
			if !c.unordered || f.AtMost(c.a, c.b, 0) {
				f.narrow(c.a, c.b, c.gap)
			} else if f.AtMost(c.b, c.a, 0) {
				f.narrow(c.b, c.a, c.gap)
			}
		}
	}
}

// savedBounds is what was known of a name outside the open scope.
type savedBounds struct {
	name ir.Name
	bounds
}

// change returns the bounds of a variable, to be changed until the scope ends.
func (f *Facts) change(name ir.Name) *bounds {
	b := &f.lookup(name).bounds
	f.undo = append(f.undo, savedBounds{name, *b})
	return b
}

// narrow takes a + gap <= b for granted. If that cannot hold, the scope is dead code and
// any intervals will do, except empty ones.
func (f *Facts) narrow(a, b ir.Atom, gap int64) {
	x, y := prim.AssumeAtMost(f.Interval(a), f.Interval(b), gap)
	if a.IsVar() {
		known := f.change(a.Name)
		known.Hi = max(x.Lo, x.Hi)
		if b.IsVar() && known.ceilings[0].from == 0 {
			known.ceilings[0] = offsetOf(b, -gap)
		} else if b.IsVar() {
			known.ceilings[1] = offsetOf(b, -gap)
		}
	}
	if b.IsVar() {
		known := f.change(b.Name)
		known.Lo = min(y.Lo, known.Hi)
	}
}

// extent is two sizes whose product is the number of elements in some array.
type extent [2]ir.Atom

// maxExtents bounds the list that a proof searches.
const maxExtents = 32

// AssumeArray tells that the open scope has or is making an array, whose number of
// elements therefore does not wrap.
func (f *Facts) AssumeArray(elem prim.Type, shape ...ir.Atom) {
	if elem == prim.Unit || len(shape) == 0 || len(shape) > 2 || len(f.extents) == maxExtents {
		return
	}
	e := extent{shape[0], ir.Int(1)}
	copy(e[:], shape)
	f.extents = list.AppendNew(f.extents, e)
}

func (f *Facts) isExtent(a, b ir.Atom) bool {
	return slices.Contains(f.extents, extent{a, b}) || slices.Contains(f.extents, extent{b, a})
}

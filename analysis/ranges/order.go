package ranges

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// bounds is what is known of an integer or a bool without a proof.
type bounds struct {
	prim.Interval
	// The value equals exact and is at most each of the ceilings, without wrapping.
	exact    offset
	ceilings [2]offset
}

// offset is a variable plus a small constant, or nothing if from is zero.
type offset struct {
	from ir.Name
	by   int32
}

func offsetOf(a ir.Atom, by int64) offset {
	if by != int64(int32(by)) {
		return offset{}
	}
	return offset{a.Name, int32(by)}
}

// Interval bounds an integer or a bool.
func (f *Facts) Interval(a ir.Atom) prim.Interval {
	if !a.IsVar() {
		return a.Const.Interval()
	}
	return f.lookup(a.Name).Interval
}

// Truth returns the value of a bool, if it is known.
func (f *Facts) Truth(a ir.Atom) (value, known bool) {
	x := f.Interval(a)
	return x.Lo > 0, x.IsPoint()
}

// maxClimb is how many ceilings a chain may have.
const maxClimb = 4

// AtMost reports whether a + gap <= b for certain, as signed numbers.
func (f *Facts) AtMost(a, b ir.Atom, gap int64) bool {
	if most, ok := prim.Point(f.Interval(a).Hi).Plus(prim.Point(gap)); ok && most.Hi <= f.Interval(b).Lo {
		return true
	}
	goal := f.plus(b, 0)
	return a.IsVar() && b.IsVar() && f.climbs(a.Name, goal.from, gap-int64(goal.by), maxClimb)
}

// climbs looks for a chain of ceilings that shows a + gap <= b.
func (f *Facts) climbs(a, b ir.Name, gap int64, steps int) bool {
	if a == b || steps == 0 {
		return a == b && gap <= 0
	}
	known := f.lookup(a)
	for _, next := range [...]offset{known.exact, known.ceilings[0], known.ceilings[1]} {
		if next.from != 0 && f.climbs(next.from, b, gap+int64(next.by), steps-1) {
			return true
		}
	}
	return false
}

// plus describes a + by, given that it does not wrap.
func (f *Facts) plus(a ir.Atom, by int64) offset {
	if exact := f.lookup(a.Name).exact; exact.from != 0 && by == int64(int32(by)) {
		return offsetOf(ir.Var(exact.from), int64(exact.by)+by)
	}
	return offsetOf(a, by)
}

// converted returns the integer or bool that an expression copies or converts, if it does.
func (f *Facts) converted(def ir.Exp) (from ir.Atom, t prim.Type, ok bool) {
	if e, converts := def.(*ir.Convert); converts {
		from = e.Value
	} else if e, copies := def.(*ir.Identity); copies {
		from = e.Value
	} else {
		return from, t, false
	}
	if t = from.Const.Type; from.IsVar() {
		t = f.lookup(from.Name).elem
	}
	return from, t, t.IsInt() || t == prim.Bool
}

// derive returns what follows from the definition of an integer of type t.
func (f *Facts) derive(t prim.Type, def ir.Exp) bounds {
	if e, ok := def.(*ir.Apply); ok {
		return f.deriveApply(e)
	}
	if from, _, ok := f.converted(def); ok && f.Interval(from).Within(t.Interval()) {
		return bounds{f.Interval(from), f.plus(from, 0), [2]offset{offsetOf(from, 0)}}
	}
	return bounds{Interval: t.Interval()}
}

func (f *Facts) deriveApply(e *ir.Apply) bounds {
	args := list.Map(e.Args, f.Interval)
	b, last := bounds{Interval: prim.EvalInterval(e.Op, e.Type, args...)}, len(args)-1
	if last == 0 {
		return b
	}
	first, second, x, y := e.Args[last-1], e.Args[last], args[last-1], args[last]
	switch op, ordered := e.Op, x.Ordered(e.Type) && y.Ordered(e.Type); {
	case op == prim.Add && prim.NeverWraps(op, e.Type, x, y):
		if b.ceilings = [2]offset{offsetOf(first, y.Hi), offsetOf(second, x.Hi)}; !second.IsVar() {
			b.exact = f.plus(first, y.Lo)
		}
	case op == prim.Sub && f.AtMost(second, first, 0) && prim.NeverWraps(op, e.Type, prim.Point(x.Hi), prim.Point(y.Lo)):
		b.Interval, b.ceilings[0] = prim.Interval{Lo: max(b.Lo, 0), Hi: max(x.Hi-y.Lo, 0)}, offsetOf(first, -y.Lo)
	case op == prim.Sub && prim.NeverWraps(op, e.Type, x, y):
		b.ceilings[0] = offsetOf(first, -y.Lo)
	case x.NonNegative() && (op == prim.Shr || (op == prim.Div || op == prim.Quot) && y.NonNegative()):
		b.ceilings[0] = offsetOf(first, 0)
	case y.Lo > 0 && (op == prim.Mod || op == prim.Rem):
		b.ceilings[0] = offsetOf(second, -1)
	case op == prim.And && y.NonNegative():
		b.ceilings[0] = offsetOf(second, 0)
	case op == prim.Min && ordered:
		b.ceilings = [2]offset{offsetOf(first, 0), offsetOf(second, 0)}
	case op == prim.Max && ordered, op == prim.Select:
		b.ceilings = [2]offset{f.commonCeiling(first, second), f.commonCeiling(second, first)}
	}
	return b
}

// commonCeiling looks among the ceilings of a for one that b is below too, as in
// max(i-1, 0) < n.
func (f *Facts) commonCeiling(a, b ir.Atom) offset {
	for at, steps := a, 1; at.IsVar() && steps < maxClimb; steps++ {
		if f.AtMost(b, at, 1) && f.AtMost(a, at, 1) {
			return offsetOf(at, -1)
		}
		at = ir.Var(f.lookup(at.Name).ceilings[0].from)
	}
	return offset{}
}

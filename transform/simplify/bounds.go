package simplify

import (
	"math"
	"math/bits"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// bounds is what is known of an integer or a bool. A u64 is read as the i64 with
// the same bits. Nothing here follows from an assertion, which may be dropped.
type bounds struct {
	lo, hi int64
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

func boundsOfType(t prim.Type) bounds {
	switch {
	case t == prim.Bool:
		return bounds{hi: 1}
	case !t.IsInt() || t.Size() == 8:
		return bounds{lo: math.MinInt64, hi: math.MaxInt64}
	case t.IsSigned():
		return bounds{lo: -1 << (t.Bits() - 1), hi: 1<<(t.Bits()-1) - 1}
	default:
		return bounds{hi: 1<<t.Bits() - 1}
	}
}

func (r *rewriter) boundsOf(a ir.Atom) bounds {
	if !a.IsVar() {
		return bounds{lo: a.Const.Int(), hi: a.Const.Int()}
	}
	return r.lookup(a.Name).bounds
}

// truth returns the value of a bool, if it is known here.
func (r *rewriter) truth(a ir.Atom) (value, known bool) {
	b := r.boundsOf(a)
	return b.lo > 0, b.lo == b.hi
}

func checkedAdd(x, y int64) (int64, bool) {
	sum := x + y
	return sum, (sum > x) == (y > 0)
}

func checkedSub(x, y int64) (int64, bool) {
	difference := x - y
	return difference, (difference < x) == (y > 0)
}

// atMost reports whether a + gap <= b for certain, as signed numbers.
func (r *rewriter) atMost(a, b ir.Atom, gap int64) bool {
	upper := r.boundsOf(b)
	if hi, ok := checkedAdd(r.boundsOf(a).hi, gap); ok && hi <= upper.lo {
		return true
	}
	if !a.IsVar() || !b.IsVar() {
		return false
	}
	if upper.exact.from != 0 {
		return r.climbs(a.Name, upper.exact.from, gap-int64(upper.exact.by), 4)
	}
	return r.climbs(a.Name, b.Name, gap, 4)
}

// climbs looks for a short chain of ceilings that shows a + gap <= b.
func (r *rewriter) climbs(a, b ir.Name, gap int64, steps int) bool {
	if a == b {
		return gap <= 0
	}
	if steps > 0 {
		known := r.lookup(a).bounds
		for _, next := range [...]offset{known.exact, known.ceilings[0], known.ceilings[1]} {
			if next.from != 0 && r.climbs(next.from, b, gap+int64(next.by), steps-1) {
				return true
			}
		}
	}
	return false
}

// below is atMost in the order of the type t.
func (r *rewriter) below(t prim.Type, a, b ir.Atom, gap int64) bool {
	return (t != prim.U64 || r.boundsOf(a).lo >= 0) && r.atMost(a, b, gap)
}

// plus describes a + by, given that it does not wrap.
func (r *rewriter) plus(a ir.Atom, by int64) offset {
	if exact := r.boundsOf(a).exact; exact.from != 0 && by == int64(int32(by)) {
		return offsetOf(ir.Var(exact.from), int64(exact.by)+by)
	}
	return offsetOf(a, by)
}

// deriveBounds records what follows from the definition of an integer.
func (r *rewriter) deriveBounds(stm *ir.Stm) {
	var b bounds
	var ok bool
	switch e := stm.Exp.(type) {
	case *ir.Apply:
		if e.Type.IsInt() && e.Op.Result(e.Type) == e.Type {
			b, ok = r.boundsOfApply(e)
		}
	case *ir.Convert:
		if from := r.typeOf(e.Value).Elem; stm.Results[0].Type.Elem.IsInt() && (from.IsInt() || from == prim.Bool) {
			known := r.boundsOf(e.Value)
			b, ok = bounds{lo: known.lo, hi: known.hi, exact: r.plus(e.Value, 0), ceilings: [2]offset{offsetOf(e.Value, 0)}}, true
		}
	default:
	}
	// What does not fit the type has wrapped.
	if ok {
		if v := r.lookup(stm.Results[0].Name); v.bounds.lo <= b.lo && b.hi <= v.bounds.hi {
			v.bounds = b
		}
	}
}

func (r *rewriter) boundsOfApply(e *ir.Apply) (b bounds, ok bool) {
	if len(e.Args) < 2 {
		return b, false
	}
	first, second := e.Args[len(e.Args)-2], e.Args[len(e.Args)-1]
	x, y := r.boundsOf(first), r.boundsOf(second)
	natural := x.lo >= 0 && y.lo >= 0
	switch e.Op {
	case prim.Add:
		lo, okLo := checkedAdd(x.lo, y.lo)
		hi, okHi := checkedAdd(x.hi, y.hi)
		b = bounds{lo: lo, hi: hi, ceilings: [2]offset{offsetOf(first, y.hi), offsetOf(second, x.hi)}}
		if !second.IsVar() {
			b.exact = r.plus(first, y.lo)
		}
		return b, okLo && okHi
	case prim.Sub:
		lo, okLo := checkedSub(x.lo, y.hi)
		hi, okHi := checkedSub(x.hi, y.lo)
		if r.atMost(second, first, 0) {
			lo, okLo = 0, true
		}
		return bounds{lo: lo, hi: hi, ceilings: [2]offset{offsetOf(first, -y.lo)}}, okLo && okHi
	case prim.Mul:
		over, hi := bits.Mul64(uint64(x.hi), uint64(y.hi))
		return bounds{lo: x.lo * y.lo, hi: int64(hi)}, natural && over == 0 && hi <= math.MaxInt64
	case prim.Div, prim.Quot:
		return bounds{hi: x.hi / max(y.lo, 1), ceilings: [2]offset{offsetOf(first, 0)}}, natural
	case prim.Shr:
		b = bounds{hi: x.hi, ceilings: [2]offset{offsetOf(first, 0)}}
		if !second.IsVar() {
			b.hi >>= y.lo & int64(e.Type.Bits()-1)
		}
		return b, x.lo >= 0
	case prim.Mod, prim.Rem:
		if y.lo == 0 {
			return bounds{hi: y.hi}, natural || e.Op == prim.Mod
		}
		return bounds{hi: y.hi - 1, ceilings: [2]offset{offsetOf(second, -1)}}, y.lo > 0 && (natural || e.Op == prim.Mod)
	case prim.And:
		return bounds{hi: y.hi, ceilings: [2]offset{offsetOf(second, 0)}}, y.lo >= 0
	case prim.Min:
		b = bounds{lo: min(x.lo, y.lo), hi: min(x.hi, y.hi), ceilings: [2]offset{offsetOf(first, 0), offsetOf(second, 0)}}
		return b, natural || e.Type != prim.U64
	case prim.Max:
		return r.either(first, second, max(x.lo, y.lo)), natural || e.Type != prim.U64
	case prim.Select:
		return r.either(first, second, min(x.lo, y.lo)), true
	default:
		return b, false
	}
}

// either bounds a value that is one of two and at least lo. A ceiling of one
// holds if the other is below it too, as in max(0, i-1) < n.
func (r *rewriter) either(first, second ir.Atom, lo int64) bounds {
	b := bounds{lo: lo, hi: max(r.boundsOf(first).hi, r.boundsOf(second).hi)}
	for i, pair := range [2][2]ir.Atom{{first, second}, {second, first}} {
		at := offsetOf(pair[0], 0)
		for steps := 0; at.from != 0 && steps < 3; steps++ {
			if r.atMost(pair[1], ir.Var(at.from), 1) && r.atMost(pair[0], ir.Var(at.from), 1) {
				b.ceilings[i] = offset{at.from, -1}
				break
			}
			at = r.lookup(at.from).bounds.ceilings[0]
		}
	}
	return b
}

// assumption remembers the bounds that a name had outside the open scope.
type assumption struct {
	name   ir.Name
	before bounds
}

// narrow returns the bounds of a variable, to be changed until the scope ends.
func (r *rewriter) narrow(name ir.Name) *bounds {
	b := &r.lookup(name).bounds
	r.assumptions = append(r.assumptions, assumption{name, *b})
	return b
}

func (r *rewriter) retract(mark int) {
	for i := len(r.assumptions) - 1; i >= mark; i-- {
		r.lookup(r.assumptions[i].name).bounds = r.assumptions[i].before
	}
	r.assumptions = r.assumptions[:mark]
}

// assumeAtMost takes a + gap <= b for granted, in the open scope.
func (r *rewriter) assumeAtMost(a, b ir.Atom, gap int64) {
	x, y := r.boundsOf(a), r.boundsOf(b)
	if a.IsVar() {
		known := r.narrow(a.Name)
		if hi, ok := checkedSub(y.hi, gap); ok {
			known.hi = max(known.lo, min(known.hi, hi))
		}
		if b.IsVar() {
			free := 0
			if known.ceilings[0].from != 0 {
				free = 1
			}
			known.ceilings[free] = offsetOf(b, -gap)
		}
	}
	if lo, ok := checkedAdd(x.lo, gap); ok && b.IsVar() {
		known := r.narrow(b.Name)
		known.lo = min(known.hi, max(known.lo, lo))
	}
}

// bindIndex brings into scope an index that counts up to size.
func (r *rewriter) bindIndex(index *ir.Param, size ir.Atom) {
	t := index.Type.Elem
	*r.lookup(index.Name) = variable{param: index, depth: r.depth, bounds: boundsOfType(t)}
	if t != prim.U64 || r.boundsOf(size).lo >= 0 {
		v := r.lookup(index.Name)
		v.bounds.lo, v.limit = 0, size
		r.assumeAtMost(index.Atom(), size, 1)
	}
}

// enterArm takes the condition of a branch for granted.
func (r *rewriter) enterArm(cond ir.Atom, value bool) {
	r.conditions = append(r.conditions, condition{cond, value})
	r.eachImplied(condition{cond, value}, conditionSteps, r.assume)
}

// assume takes the value of a bool for granted in the open scope, and the comparison
// that defines it, if there is one.
func (r *rewriter) assume(c condition, e *ir.Apply) {
	if !c.atom.IsVar() {
		return
	}
	known := r.narrow(c.atom.Name)
	known.lo = prim.BoolValue(c.value).Int()
	known.hi = known.lo
	if e == nil || showsEqual(e.Op, c.value) {
		return
	}
	if a, b := e.Args[0], e.Args[1]; e.Type != prim.U64 || r.boundsOf(a).lo >= 0 && r.boundsOf(b).lo >= 0 {
		assumeOrder(r, e.Op, c.value, a, b)
	}
}

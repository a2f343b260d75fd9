package simplify

import (
	"math"
	"math/bits"
	"slices"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The rules on scalars. Those on floats hold for every IEEE value: x*0, x+0 and
// x-x stay, because of infinities, NaN and the negative zero.

func (r *rewriter) rewriteApply(stm *ir.Stm, e *ir.Apply) bool {
	if r.foldConstants(stm, e) || r.putConstantLast(stm, e) {
		return true
	}
	switch {
	case e.Op == prim.Select:
		return r.decideSelect(stm, e) || r.turnSelectToLogic(stm, e)
	case len(e.Args) == 1:
		return r.cancelNegation(stm, e) || r.invertComparison(stm, e)
	case len(e.Args) == 3:
		return false
	case e.Type.IsFloat():
		return r.dropFloatNeutral(stm, e)
	case e.Type == prim.Bool:
		return r.decideLogic(stm, e) || r.foldEqualOperands(stm, e)
	default:
		return r.foldEqualOperands(stm, e) || r.dropIntNeutral(stm, e) || r.gatherConstants(stm, e) || r.subtractNegated(stm, e) || r.subtractConstantLast(stm, e) ||
			r.decideByBounds(stm, e) || r.testChosenConstant(stm, e) || r.cheapenDivision(stm, e) || r.cancelTerms(stm, e)
	}
}

func (r *rewriter) replaceByApply(stm *ir.Stm, op prim.Op, t prim.Type, args ...ir.Atom) bool {
	return r.replace(stm, &ir.Apply{Op: op, Type: t, Args: args})
}

func intOf(t prim.Type, n int64) ir.Atom { return ir.Const(prim.IntValue(t, n)) }

// appliedBy returns the operands of an atom that op computes.
func (r *rewriter) appliedBy(op prim.Op, a ir.Atom) []ir.Atom {
	if e, def := definition[*ir.Apply](r, a.Name); def != nil && e.Op == op {
		return e.Args
	}
	return nil
}

func (r *rewriter) foldConstants(stm *ir.Stm, e *ir.Apply) bool {
	var values [3]prim.Value
	for i, arg := range e.Args {
		if arg.IsVar() {
			return false
		}
		values[i] = arg.Const
	}
	return r.become(stm, ir.Const(prim.Eval(e.Op, e.Type, values[:len(e.Args)]...)))
}

func (r *rewriter) putConstantLast(stm *ir.Stm, e *ir.Apply) bool {
	return e.Op.Commutes(e.Type) && !e.Args[0].IsVar() && r.replaceByApply(stm, e.Op, e.Type, e.Args[1], e.Args[0])
}

func (r *rewriter) decideSelect(stm *ir.Stm, e *ir.Apply) bool {
	if value, known := r.ranges.Truth(e.Args[0]); known && !value {
		return r.become(stm, e.Args[2])
	} else if known || e.Args[1] == e.Args[2] {
		return r.become(stm, e.Args[1])
	}
	if negated := r.appliedBy(prim.Not, e.Args[0]); negated != nil {
		return r.replaceByApply(stm, prim.Select, e.Type, negated[0], e.Args[2], e.Args[1])
	}
	return false
}

// testChosenConstant finds the condition that chose a tag again, as a match on a fresh sum needs.
func (r *rewriter) testChosenConstant(stm *ir.Stm, e *ir.Apply) bool {
	chosen := r.appliedBy(prim.Select, e.Args[0])
	return e.Op == prim.Eq && chosen != nil && !chosen[1].IsVar() && !chosen[2].IsVar() && !e.Args[1].IsVar() &&
		r.replaceByApply(stm, prim.Select, prim.Bool, chosen[0], ir.Bool(chosen[1] == e.Args[1]), ir.Bool(chosen[2] == e.Args[1]))
}

func (r *rewriter) turnSelectToLogic(stm *ir.Stm, e *ir.Apply) bool {
	cond, yes, no := e.Args[0], e.Args[1], e.Args[2]
	switch {
	case no == ir.Bool(false):
		return r.replaceByApply(stm, prim.And, prim.Bool, cond, yes)
	case yes == ir.Bool(true):
		return r.replaceByApply(stm, prim.Or, prim.Bool, cond, no)
	case yes == ir.Bool(false):
		return r.replaceByApply(stm, prim.And, prim.Bool, r.apply(prim.Not, prim.Bool, cond), no)
	case no == ir.Bool(true):
		return r.replaceByApply(stm, prim.Or, prim.Bool, r.apply(prim.Not, prim.Bool, cond), yes)
	default:
		return false
	}
}

func (r *rewriter) cancelNegation(stm *ir.Stm, e *ir.Apply) bool {
	if e.Op != prim.Not && e.Op != prim.Neg {
		return false
	}
	if e.Type == prim.Bool {
		if value, known := r.ranges.Truth(e.Args[0]); known {
			return r.become(stm, ir.Bool(!value))
		}
	}
	inner := r.appliedBy(e.Op, e.Args[0])
	return inner != nil && r.become(stm, inner[0])
}

// invertComparison turns !(a < b) into b <= a, except on floats.
func (r *rewriter) invertComparison(stm *ir.Stm, e *ir.Apply) bool {
	inner, def := definition[*ir.Apply](r, e.Args[0].Name)
	if e.Op != prim.Not || def == nil || !inner.Type.IsInt() {
		return false
	}
	switch inner.Op {
	case prim.Eq:
		return r.replaceByApply(stm, prim.Ne, inner.Type, inner.Args...)
	case prim.Ne:
		return r.replaceByApply(stm, prim.Eq, inner.Type, inner.Args...)
	case prim.Lt:
		return r.replaceByApply(stm, prim.Le, inner.Type, inner.Args[1], inner.Args[0])
	case prim.Le:
		return r.replaceByApply(stm, prim.Lt, inner.Type, inner.Args[1], inner.Args[0])
	default:
		return false
	}
}

func (r *rewriter) dropFloatNeutral(stm *ir.Stm, e *ir.Apply) bool {
	x, y := e.Args[0], e.Args[1]
	if y.IsVar() || y.Const.Type != e.Type {
		return false
	}
	switch c := y.Const.Float(); {
	case c == 1 && (e.Op == prim.Mul || e.Op == prim.Div || e.Op == prim.Pow),
		c == 0 && e.Op == prim.Sub && !math.Signbit(c),
		c == 0 && e.Op == prim.Add && math.Signbit(c):
		return r.become(stm, x)
	case c == 2 && e.Op == prim.Pow:
		return r.replaceByApply(stm, prim.Mul, e.Type, x, x)
	default:
		return false
	}
}

func (r *rewriter) decideLogic(stm *ir.Stm, e *ir.Apply) bool {
	for i, arg := range e.Args {
		value, known := r.ranges.Truth(arg)
		switch other := e.Args[1-i]; {
		case !known:
		case e.Op == prim.And && !value, e.Op == prim.Or && value:
			return r.become(stm, ir.Bool(value))
		case e.Op == prim.And, e.Op == prim.Or, e.Op == prim.Eq && value, (e.Op == prim.Ne || e.Op == prim.Xor) && !value:
			return r.become(stm, other)
		case e.Op == prim.Eq, e.Op == prim.Ne, e.Op == prim.Xor:
			return r.replaceByApply(stm, prim.Not, prim.Bool, other)
		}
	}
	return false
}

// foldEqualOperands is for integers and bools.
func (r *rewriter) foldEqualOperands(stm *ir.Stm, e *ir.Apply) bool {
	if e.Args[0] != e.Args[1] {
		return false
	}
	switch e.Op {
	case prim.And, prim.Or, prim.Min, prim.Max:
		return r.become(stm, e.Args[0])
	case prim.Sub, prim.Xor, prim.Mod, prim.Rem:
		return r.become(stm, intOf(e.Type, 0))
	case prim.Eq, prim.Le, prim.Ne, prim.Lt:
		return r.become(stm, ir.Bool(e.Op == prim.Eq || e.Op == prim.Le))
	default:
		return false
	}
}

func (r *rewriter) dropIntNeutral(stm *ir.Stm, e *ir.Apply) bool {
	x, y := e.Args[0], e.Args[1]
	if x.IsVar() && y.IsVar() {
		return false
	}
	is := func(ops ...prim.Op) bool { return slices.Contains(ops, e.Op) }
	switch {
	case y.Is(0) && is(prim.Add, prim.Sub, prim.Or, prim.Xor, prim.Shl, prim.Shr),
		y.Is(1) && is(prim.Mul, prim.Div, prim.Quot, prim.Pow),
		y == intOf(e.Type, -1) && is(prim.And):
		return r.become(stm, x)
	case y.Is(0) && is(prim.Mul, prim.And),
		y.Is(1) && is(prim.Mod, prim.Rem),
		x.Is(0) && (e.Op.Divides() || is(prim.Shl, prim.Shr)):
		return r.become(stm, intOf(e.Type, 0))
	case y.Is(0) && is(prim.Pow):
		return r.become(stm, intOf(e.Type, 1))
	case y.Is(2) && is(prim.Pow):
		return r.replaceByApply(stm, prim.Mul, e.Type, x, x)
	case y.Is(-1) && e.Type.IsSigned() && is(prim.Mul, prim.Div, prim.Quot):
		return r.replaceByApply(stm, prim.Sub, e.Type, intOf(e.Type, 0), x)
	default:
		return false
	}
}

// gatherConstants turns (x + 1) - 3 into x + -2, and (x * 2) * 3 into x * 6.
func (r *rewriter) gatherConstants(stm *ir.Stm, e *ir.Apply) bool {
	x, y := e.Args[0], e.Args[1]
	if y.IsVar() {
		return false
	}
	if e.Op == prim.Sub {
		return r.replaceByApply(stm, prim.Add, e.Type, x, intOf(e.Type, -y.Const.Int()))
	}
	if e.Op != prim.Add && e.Op != prim.Mul {
		return false
	}
	inner := r.appliedBy(e.Op, x)
	return inner != nil && !inner[1].IsVar() &&
		r.replaceByApply(stm, e.Op, e.Type, inner[0], ir.Const(prim.Eval(e.Op, e.Type, inner[1].Const, y.Const)))
}

// subtractNegated turns x + (0 - y), as in a reversed slice, into x - y.
func (r *rewriter) subtractNegated(stm *ir.Stm, e *ir.Apply) bool {
	if e.Op != prim.Add {
		return false
	}
	inner := r.appliedBy(prim.Sub, e.Args[1])
	return inner != nil && inner[0].Is(0) && r.replaceByApply(stm, prim.Sub, e.Type, e.Args[0], inner[1])
}

// decideByBounds is what removes the bounds check on xs[i] where i counts up to
// the size of xs.
func (r *rewriter) decideByBounds(stm *ir.Stm, e *ir.Apply) bool {
	x, y, t := e.Args[0], e.Args[1], e.Type
	switch e.Op {
	case prim.Lt:
		return r.below(t, x, y, 1) && r.become(stm, ir.Bool(true)) || r.below(t, y, x, 0) && r.become(stm, ir.Bool(false))
	case prim.Le:
		return r.below(t, x, y, 0) && r.become(stm, ir.Bool(true)) || r.below(t, y, x, 1) && r.become(stm, ir.Bool(false))
	case prim.Eq, prim.Ne:
		return (r.ranges.AtMost(x, y, 1) || r.ranges.AtMost(y, x, 1)) && r.become(stm, ir.Bool(e.Op == prim.Ne))
	case prim.Min:
		return r.below(t, x, y, 0) && r.become(stm, x) || r.below(t, y, x, 0) && r.become(stm, y)
	case prim.Max:
		return r.below(t, x, y, 0) && r.become(stm, y) || r.below(t, y, x, 0) && r.become(stm, x)
	case prim.Mod, prim.Rem:
		return r.ranges.Interval(x).NonNegative() && r.ranges.AtMost(x, y, 1) && r.become(stm, x) || r.placed && r.wrapByChoice(stm, e)
	default:
		return false
	}
}

// wrapByChoice saves the division of an index that is at most one beyond either end, as in xs[(i + 1) % n].
// It comes last of all, since a remainder is easier to bound.
func (r *rewriter) wrapByChoice(stm *ir.Stm, e *ir.Apply) bool {
	x, y, t := e.Args[0], e.Args[1], e.Type
	switch lowest := r.ranges.Interval(x).Lo; {
	case !t.IsSigned():
		return false
	case lowest >= 0 && r.ranges.AtMost(x, y, 0):
		return r.replaceByApply(stm, prim.Select, t, r.apply(prim.Lt, t, x, y), x, intOf(t, 0))
	case lowest == -1 && e.Op == prim.Mod && r.ranges.AtMost(x, y, 1):
		return r.replaceByApply(stm, prim.Select, t, r.apply(prim.Lt, t, x, intOf(t, 0)), r.apply(prim.Add, t, y, x), x)
	}
	return false
}

// below reports whether a + gap <= b for certain, in the order of the type t.
func (r *rewriter) below(t prim.Type, a, b ir.Atom, gap int64) bool {
	return r.ranges.Interval(a).Ordered(t) && r.ranges.AtMost(a, b, gap)
}

// cheapenDivision shifts and masks for a power of two, and drops the correction
// towards minus infinity where nothing is negative.
func (r *rewriter) cheapenDivision(stm *ir.Stm, e *ir.Apply) bool {
	x, y := e.Args[0], e.Args[1]
	floors, divides := e.Op == prim.Div || e.Op == prim.Mod, e.Op == prim.Div || e.Op == prim.Quot
	if !e.Op.Divides() {
		return false
	}
	natural := !e.Type.IsSigned() || r.ranges.Interval(x).NonNegative()
	if n, ok := y.Int(); ok && n > 0 && n&(n-1) == 0 && (floors || natural) {
		if divides {
			return r.replaceByApply(stm, prim.Shr, e.Type, x, intOf(e.Type, int64(bits.TrailingZeros64(uint64(n)))))
		}
		return r.replaceByApply(stm, prim.And, e.Type, x, intOf(e.Type, n-1))
	}
	if !floors || !e.Type.IsSigned() || !natural || r.ranges.Interval(y).Lo < 0 {
		return false
	}
	if divides {
		return r.replaceByApply(stm, prim.Quot, e.Type, x, y)
	}
	return r.replaceByApply(stm, prim.Rem, e.Type, x, y)
}

// foldCast removes a conversion or a bitcast of a constant, or to the type that its operand has.
func (r *rewriter) foldCast(stm *ir.Stm, value ir.Atom, cast func(prim.Type, prim.Value) prim.Value) bool {
	to := stm.Results[0].Type.Elem
	if !value.IsVar() {
		return r.become(stm, ir.Const(cast(to, value.Const)))
	}
	return r.typeOf(value).Elem == to && r.become(stm, value)
}

// skipConversion goes straight from one integer type to a third, if the one in
// between loses nothing that the third keeps.
func (r *rewriter) skipConversion(stm *ir.Stm, e *ir.Convert) bool {
	inner, def := definition[*ir.Convert](r, e.Value.Name)
	if def == nil {
		return false
	}
	from, between, to := r.typeOf(inner.Value).Elem, def.Results[0].Type.Elem, stm.Results[0].Type.Elem
	if !from.IsInt() || !between.IsInt() || !to.IsInt() {
		return false
	}
	return (to.Size() <= between.Size() || r.ranges.Interval(inner.Value).Within(between.Interval())) && r.replace(stm, &ir.Convert{Value: inner.Value})
}

func (r *rewriter) dropTrueAssertion(stm *ir.Stm, e *ir.Assert) bool {
	value, known := r.ranges.Truth(e.Cond)
	return known && value && r.become(stm, ir.UnitAtom())
}

// dropProvedConditions takes from an assertion the parts that cannot fail.
func (r *rewriter) dropProvedConditions(stm *ir.Stm, e *ir.Assert) bool {
	if _, def := definition[*ir.Apply](r, e.Cond.Name); def == nil || r.unprovable[stm] || r.host != nil && r.host.unprovable[stm] {
		return false
	}
	r.unprovable[stm] = true
	rest := r.unproved(r.ranges.Prover(), e.Cond, ranges.ConditionDepth)
	return rest != e.Cond && r.replace(stm, &ir.Assert{Cond: rest, Message: e.Message, Values: e.Values})
}

// unproved returns what is left of a conjunction. The upper limit of an index comes
// last, and goes first, since it may show that the index does not wrap.
func (r *rewriter) unproved(p *ranges.Prover, cond ir.Atom, depth int) ir.Atom {
	if args := r.appliedBy(prim.And, cond); args != nil && depth > 0 {
		second := r.unproved(p, args[1], depth-1)
		if first := r.unproved(p, args[0], depth-1); first != args[0] || second != args[1] {
			return r.resolved(r.apply(prim.And, prim.Bool, first, second))
		}
	} else if p.Proves(cond) {
		return ir.Bool(true)
	}
	return cond
}

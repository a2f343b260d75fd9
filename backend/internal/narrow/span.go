package narrow

import (
	"math"
	"math/bits"

	"github.com/futhgo/futhgo/ir/prim"
)

// span bounds an integer, or a bool as 0 or 1. A u64 is taken as the i64 with the
// same bits. Anything else has the span everything.
type span struct{ lo, hi int64 }

var everything = span{math.MinInt64, math.MaxInt64}

func point(n int64) span { return span{n, n} }

// spanOfType holds every value of t.
func spanOfType(t prim.Type) span {
	switch {
	case t == prim.Bool:
		return span{0, 1}
	case !t.IsInt() || t.Bits() == 64:
		return everything
	case t.IsSigned():
		return span{-1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1}
	default:
		return span{0, 1<<t.Bits() - 1}
	}
}

func (s span) isPoint() bool          { return s.lo == s.hi }
func (s span) natural() bool          { return s.lo >= 0 }
func (s span) holds(n int64) bool     { return s.lo <= n && n <= s.hi }
func (s span) within(outer span) bool { return outer.lo <= s.lo && s.hi <= outer.hi }
func (s span) join(t span) span       { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

// fits reports whether an i32 holds the values and their negations.
func (s span) fits() bool { return s.within(span{-math.MaxInt32, math.MaxInt32}) }

// wrapped is the span of values that have been wrapped into t.
func (s span) wrapped(t prim.Type) span {
	if s.within(spanOfType(t)) {
		return s
	}
	return spanOfType(t)
}

// ordered reports whether the values, of type t, compare as their bounds do.
func (s span) ordered(t prim.Type) bool { return t != prim.U64 || s.natural() }

func (s span) plus(t span) span {
	lo, hi := s.lo+t.lo, s.hi+t.hi
	if (lo < s.lo) != (t.lo < 0) || (hi < s.hi) != (t.hi < 0) {
		return everything
	}
	return span{lo, hi}
}

func (s span) negated() span {
	if s.lo == math.MinInt64 {
		return everything
	}
	return span{-s.hi, -s.lo}
}

func (s span) times(t span) span {
	product := point(s.lo * t.lo)
	for _, x := range [...]int64{s.lo, s.hi} {
		for _, y := range [...]int64{t.lo, t.hi} {
			if high, low := bits.Mul64(magnitude(x), magnitude(y)); high != 0 || low > math.MaxInt64 {
				return everything
			}
			product = product.join(point(x * y))
		}
	}
	return product
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// shiftCounts is what a shift of a t makes of these counts.
func (s span) shiftCounts(t prim.Type) span {
	if all := (span{0, int64(t.Bits() - 1)}); !s.within(all) {
		return all
	}
	return s
}

func truth(always, never bool) span {
	switch {
	case always:
		return point(1)
	case never:
		return point(0)
	default:
		return span{0, 1}
	}
}

// spanOfOp bounds an operator on t, given the spans of its operands.
func spanOfOp(op prim.Op, t prim.Type, args []span) span {
	result := op.Result(t)
	if !t.IsInt() && t != prim.Bool {
		return spanOfType(result)
	}
	var values [3]prim.Value
	known := true
	for i, arg := range args {
		values[i], known = prim.IntValue(op.Operand(t, i), arg.lo), known && arg.isPoint()
	}
	if known {
		return point(prim.Eval(op, t, values[:len(args)]...).Int())
	}
	if op == prim.Select {
		if args[0].isPoint() {
			return args[2-args[0].lo]
		}
		return args[1].join(args[2])
	}
	x, y := args[0], args[len(args)-1]
	if t == prim.Bool && op == prim.And {
		op = prim.Min
	} else if t == prim.Bool && op == prim.Or {
		op = prim.Max
	}
	return spanOfArithmetic(op, t, x, y).wrapped(result)
}

// spanOfArithmetic leaves the wrapping to its caller.
func spanOfArithmetic(op prim.Op, t prim.Type, x, y span) span {
	switch op {
	case prim.Add:
		return x.plus(y)
	case prim.Sub:
		return x.plus(y.negated())
	case prim.Neg:
		return x.negated()
	case prim.Mul:
		return x.times(y)
	case prim.Shl:
		if counts := y.shiftCounts(t); counts.hi < 63 {
			return x.times(span{1 << counts.lo, 1 << counts.hi})
		}
	case prim.And:
		bound := int64(-1)
		for _, mask := range [...]span{x, y} {
			if mask.natural() && (bound < 0 || mask.hi < bound) {
				bound = mask.hi
			}
		}
		if bound >= 0 {
			return span{0, bound}
		}
	case prim.Or, prim.Xor:
		if x.natural() && y.natural() {
			return span{0, 1<<bits.Len64(uint64(x.hi|y.hi)) - 1}
		}
	case prim.PopCount, prim.Clz, prim.Ctz:
		return span{0, int64(t.Bits())}
	case prim.Eq:
		return truth(false, x.hi < y.lo || y.hi < x.lo)
	case prim.Ne:
		return truth(x.hi < y.lo || y.hi < x.lo, false)
	case prim.Mod, prim.Rem:
		return spanOfRemainder(op, t, x, y)
	case prim.Shr:
		if counts := y.shiftCounts(t); x.ordered(t) {
			return span{min(x.lo>>counts.lo, x.lo>>counts.hi), max(x.hi>>counts.lo, x.hi>>counts.hi)}
		} else if counts.lo > 0 {
			return span{0, int64(uint64(math.MaxUint64) >> counts.lo)}
		}
	default:
		if x.ordered(t) && y.ordered(t) {
			return spanOfOrdered(op, t, x, y)
		}
	}
	return everything
}

// spanOfOrdered is for operands that compare as their bounds do.
func spanOfOrdered(op prim.Op, t prim.Type, x, y span) span {
	switch op {
	case prim.Min:
		return span{min(x.lo, y.lo), min(x.hi, y.hi)}
	case prim.Max:
		return span{max(x.lo, y.lo), max(x.hi, y.hi)}
	case prim.Lt:
		return truth(x.hi < y.lo, x.lo >= y.hi)
	case prim.Le:
		return truth(x.hi <= y.lo, x.lo > y.hi)
	case prim.Abs:
		if x.lo > spanOfType(t).lo {
			return span{0, max(-x.lo, x.hi)}
		}
	case prim.Sgn:
		return span{max(min(x.lo, 0), -1), 1}
	case prim.Div, prim.Quot:
		if !y.natural() {
			return x.join(x.negated())
		}
		// One below covers the rounding of a negative quotient.
		least := max(y.lo, 1)
		if x.natural() {
			return span{0, x.hi / least}
		}
		return span{max(x.lo/least, math.MinInt64+1) - 1, max(x.hi/least, 0)}
	default:
	}
	return everything
}

func spanOfRemainder(op prim.Op, t prim.Type, x, y span) span {
	if !y.natural() {
		return everything
	}
	most := max(y.hi-1, 0)
	switch {
	case x.natural():
		return span{0, min(x.hi, most)}
	case op == prim.Mod || !t.IsSigned():
		return span{0, most}
	default:
		return span{-most, most}
	}
}

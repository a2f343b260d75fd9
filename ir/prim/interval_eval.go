package prim

import (
	"math"
	"math/bits"
)

// EvalInterval bounds what Eval returns for any operands in these intervals.
func EvalInterval(op Op, t Type, args ...Interval) Interval {
	result := op.Result(t)
	if !t.IsInt() && t != Bool {
		return result.Interval()
	}
	var values [3]Value
	known := true
	for i, arg := range args {
		values[i], known = IntValue(op.Operand(t, i), arg.Lo), known && arg.IsPoint()
	}
	x, y := args[0], args[len(args)-1]
	switch {
	case known:
		return Eval(op, t, values[:len(args)]...).Interval()
	case op == Select && x.IsPoint():
		return args[2-x.Lo]
	case op == Select:
		return args[1].Union(y)
	case t == Bool && op == And:
		op = Min
	case t == Bool && op == Or:
		op = Max
	}
	return ConvertInterval(result, I64, beforeWrapping(op, t, x, y))
}

// ConvertInterval bounds what Convert or Bitcast returns for any value of the type from in x.
func ConvertInterval(to, from Type, x Interval) Interval {
	if from.IsFloat() || to.IsFloat() || !x.Within(to.Interval()) {
		return to.Interval()
	}
	return x
}

// NeverWraps reports whether op, which is Add, Sub or Mul on the integer type t, gives the
// true sum, difference or product of the Ints of any operands in x and y.
func NeverWraps(op Op, t Type, x, y Interval) bool {
	exact, fits := ringOperation(op, x, y)
	return fits && exact.Within(t.Interval())
}

func ringOperation(op Op, x, y Interval) (exact Interval, fits bool) {
	switch op {
	case Add:
		return x.Plus(y)
	case Sub:
		return x.Minus(y)
	case Mul:
		return x.Times(y)
	default:
		return unbounded, false
	}
}

// beforeWrapping bounds a result as if t had 64 bits. A unary operator has x as y too.
func beforeWrapping(op Op, t Type, x, y Interval) Interval {
	switch op {
	case Add, Sub, Mul:
		exact, _ := ringOperation(op, x, y)
		return exact
	case Neg:
		return beforeWrapping(Sub, t, Point(0), x)
	case Not:
		return beforeWrapping(Sub, t, FromBits(t, math.MaxUint64).Interval(), x)
	case Shl, Shr:
		return shiftInterval(op, t, x, y)
	case And, Or, Xor:
		return bitwiseInterval(op, x, y)
	case PopCount, Clz, Ctz:
		return Interval{0, int64(t.Bits())}
	case Eq:
		return truthInterval(false, x.Intersect(y).IsEmpty())
	case Ne:
		return truthInterval(x.Intersect(y).IsEmpty(), false)
	case Mod, Rem:
		return remainderInterval(op, t, x, y)
	default:
		if x.Ordered(t) && y.Ordered(t) {
			return orderedInterval(op, t, x, y)
		}
		return unbounded
	}
}

// orderedInterval is for the operators that depend on the order of their operands' type.
func orderedInterval(op Op, t Type, x, y Interval) Interval {
	switch op {
	case Min:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case Max:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case Lt:
		return truthInterval(x.Hi < y.Lo, x.Lo >= y.Hi)
	case Le:
		return truthInterval(x.Hi <= y.Lo, x.Lo > y.Hi)
	case Abs:
		if x.Lo == math.MinInt64 {
			return unbounded
		}
		return Interval{0, max(-x.Lo, x.Hi)}
	case Sgn:
		return Interval{max(min(x.Lo, 0), -1), 1}
	case Div, Quot:
		return quotientInterval(t, x, y)
	default:
		return unbounded
	}
}

func truthInterval(always, never bool) Interval {
	return Interval{BoolValue(always).Int(), BoolValue(!never).Int()}
}

func shiftInterval(op Op, t Type, x, counts Interval) Interval {
	if all := (Interval{0, int64(t.Bits() - 1)}); counts.IsPoint() {
		counts = Point(counts.Lo & all.Hi)
	} else if !counts.Within(all) {
		counts = all
	}
	switch {
	case op == Shl && counts.Hi < 63:
		return beforeWrapping(Mul, t, x, Interval{1 << counts.Lo, 1 << counts.Hi})
	case op == Shr && x.Ordered(t):
		return Interval{min(x.Lo>>counts.Lo, x.Lo>>counts.Hi), max(x.Hi>>counts.Lo, x.Hi>>counts.Hi)}
	case op == Shr && counts.Lo > 0:
		return Interval{0, math.MaxInt64 >> (counts.Lo - 1)}
	default:
		return unbounded
	}
}

func bitwiseInterval(op Op, x, y Interval) Interval {
	switch both := x.NonNegative() && y.NonNegative(); {
	case both && op == And:
		return Interval{0, min(x.Hi, y.Hi)}
	case both:
		return Interval{0, 1<<bits.Len64(uint64(x.Hi|y.Hi)) - 1}
	case op == And && x.NonNegative():
		return Interval{0, x.Hi}
	case op == And && y.NonNegative():
		return Interval{0, y.Hi}
	default:
		return unbounded
	}
}

// quotientInterval always holds zero, which is the quotient for a divisor of zero.
func quotientInterval(t Type, x, y Interval) Interval {
	switch least := max(y.Lo, 1); {
	case !y.NonNegative():
		return x.Union(beforeWrapping(Neg, t, x, x))
	case x.NonNegative():
		return Interval{0, x.Hi / least}
	default:
		return Interval{Eval(Div, I64, IntValue(I64, x.Lo), IntValue(I64, least)).Int(), max(x.Hi/least, 0)}
	}
}

func remainderInterval(op Op, t Type, x, y Interval) Interval {
	switch most := max(y.Hi, 1) - 1; {
	case !y.NonNegative():
		return unbounded
	case x.NonNegative():
		return Interval{0, min(x.Hi, most)}
	case op == Mod || !t.IsSigned():
		return Interval{0, most}
	default:
		return Interval{-most, most}
	}
}

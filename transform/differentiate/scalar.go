package differentiate

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// varies reports whether an operator's result has a derivative by operand i that is
// not always zero.
func varies(e *ir.Apply, i int) bool {
	switch e.Op {
	case prim.And, prim.Or:
		return e.Type == prim.Bool
	case prim.Select:
		return i > 0
	case prim.Shl, prim.Nextafter, prim.Copysign, prim.Ldexp:
		return i == 0
	case prim.Pow, prim.Mod, prim.Rem:
		return i == 0 || e.Type.IsFloat()
	default:
		return !e.Op.IsStepwise()
	}
}

// formula writes arithmetic on one scalar type.
type formula struct {
	emitter
	t prim.Type
}

func (f formula) num(x float64) ir.Atom        { return number(f.t, x) }
func (f formula) mul(x, y ir.Atom) ir.Atom     { return f.Apply(prim.Mul, x, y) }
func (f formula) div(x, y ir.Atom) ir.Atom     { return f.Apply(prim.Div, x, y) }
func (f formula) sub(x, y ir.Atom) ir.Atom     { return f.Apply(prim.Sub, x, y) }
func (f formula) neg(x ir.Atom) ir.Atom        { return f.Apply(prim.Neg, x) }
func (f formula) square(x ir.Atom) ir.Atom     { return f.mul(x, x) }
func (f formula) isZero(x ir.Atom) ir.Atom     { return f.Apply(prim.Eq, x, f.num(0)) }
func (f formula) pick(c, x, y ir.Atom) ir.Atom { return f.Apply(prim.Select, c, x, y) }

// oneMinusSquare keeps its precision where x is near 1 or -1.
func (f formula) oneMinusSquare(x ir.Atom) ir.Atom {
	return f.mul(f.sub(f.num(1), x), f.add(f.num(1), x))
}

// scaled multiplies a seed by the derivative of an operator's result by operand i,
// which varies. That is the rule for both modes.
func (b emitter) scaled(e *ir.Apply, result ir.Atom, i int, seed ir.Atom) ir.Atom {
	f, x := formula{b, e.Type}, e.Args[i]
	other := e.Args[len(e.Args)-1-i]
	either := func(first, second ir.Atom) ir.Atom { return [...]ir.Atom{first, second}[i] }
	switch e.Op {
	case prim.Add, prim.Nextafter:
		return seed
	case prim.Sub:
		return either(seed, f.neg(seed))
	case prim.Neg, prim.Not:
		if e.Type == prim.Bool {
			return seed
		}
		return f.neg(seed)
	case prim.And:
		return f.Apply(prim.And, seed, other)
	case prim.Or:
		return f.Apply(prim.And, seed, f.Apply(prim.Not, other))
	case prim.Mul:
		return f.mul(seed, other)
	case prim.Fma, prim.Mad:
		if i == 2 {
			return seed
		}
		return f.mul(seed, e.Args[1-i])
	case prim.Div, prim.Quot:
		if e.Type.IsInt() {
			return f.mul(seed, either(f.Apply(e.Op, f.num(1), other), f.neg(f.Apply(e.Op, other, f.square(x)))))
		}
		return either(f.div(seed, other), f.neg(f.mul(seed, f.div(result, x))))
	case prim.Mod, prim.Rem:
		if i == 0 {
			return seed
		}
		return f.mul(seed, f.Apply(prim.Round, f.div(f.sub(result, other), x)))
	case prim.Shl, prim.Ldexp:
		return f.Apply(e.Op, seed, other)
	case prim.Min, prim.Max:
		first := f.Apply(prim.Eq, result, e.Args[0])
		return f.pick(first, either(seed, f.num(0)), either(f.num(0), seed))
	case prim.Select:
		if i == 1 {
			return f.pick(e.Args[0], seed, f.num(0))
		}
		return f.pick(e.Args[0], f.num(0), seed)
	case prim.Abs:
		return f.mul(seed, f.Apply(prim.Sgn, x))
	case prim.Copysign:
		return f.mul(seed, f.mul(f.Apply(prim.Sgn, x), f.Apply(prim.Copysign, f.num(1), other)))
	case prim.Pow:
		return f.mul(seed, f.powerSlope(e.Args[0], e.Args[1], result, i))
	case prim.Hypot:
		return f.mul(seed, f.div(x, result))
	case prim.Atan2, prim.Atan2Pi:
		norm := f.Apply(prim.Hypot, x, other)
		slope := f.div(f.div(either(other, f.neg(other)), norm), norm)
		if e.Op == prim.Atan2Pi {
			slope = f.mul(slope, f.num(1/math.Pi))
		}
		return f.mul(seed, slope)
	case prim.Log:
		return f.div(seed, x)
	default:
		return f.mul(seed, f.slope(e.Op, x, result))
	}
}

// powerSlope is zero by the base if the exponent is, and by the exponent unless the
// base is positive. The operands are made harmless first, so that derivatives of this
// one meet no infinity either.
func (f formula) powerSlope(base, exponent, result ir.Atom, i int) ir.Atom {
	if i == 1 {
		positive := f.Apply(prim.Lt, f.num(0), base)
		return f.mul(f.pick(positive, result, f.num(0)), f.Apply(prim.Log, f.pick(positive, base, f.num(1))))
	}
	if exponent == f.num(2) {
		return f.mul(exponent, base)
	}
	singular := f.Apply(prim.And, f.isZero(exponent), f.isZero(base))
	return f.mul(exponent, f.Apply(prim.Pow, f.pick(singular, f.num(1), base), f.sub(exponent, f.num(1))))
}

// slope is the derivative of a function of one float, whose value at x is y.
func (f formula) slope(op prim.Op, x, y ir.Atom) ir.Atom {
	one, pi := f.num(1), f.num(math.Pi)
	switch op {
	case prim.Sqrt:
		return f.div(f.num(0.5), y)
	case prim.Rsqrt:
		return f.mul(f.num(-0.5), f.div(y, x))
	case prim.Cbrt:
		return f.div(f.num(1.0/3), f.square(y))
	case prim.Exp:
		return y
	case prim.Log2:
		return f.div(f.num(math.Log2E), x)
	case prim.Log10:
		return f.div(f.num(math.Log10E), x)
	case prim.Log1p:
		return f.div(one, f.add(one, x))
	case prim.Sin:
		return f.Apply(prim.Cos, x)
	case prim.Cos:
		return f.neg(f.Apply(prim.Sin, x))
	case prim.Tan:
		return f.add(one, f.square(y))
	case prim.Asin:
		return f.Apply(prim.Rsqrt, f.oneMinusSquare(x))
	case prim.Acos:
		return f.neg(f.slope(prim.Asin, x, none))
	case prim.Atan:
		return f.div(one, f.add(one, f.square(x)))
	case prim.SinPi:
		return f.mul(pi, f.Apply(prim.CosPi, x))
	case prim.CosPi:
		return f.mul(f.num(-math.Pi), f.Apply(prim.SinPi, x))
	case prim.TanPi:
		return f.mul(pi, f.slope(prim.Tan, none, y))
	case prim.AsinPi:
		return f.div(f.slope(prim.Asin, x, none), pi)
	case prim.AcosPi:
		return f.div(f.slope(prim.Acos, x, none), pi)
	case prim.AtanPi:
		return f.div(f.slope(prim.Atan, x, none), pi)
	case prim.Sinh:
		return f.Apply(prim.Cosh, x)
	case prim.Cosh:
		return f.Apply(prim.Sinh, x)
	case prim.Tanh:
		return f.oneMinusSquare(y)
	case prim.Asinh:
		return f.div(one, f.Apply(prim.Hypot, x, one))
	case prim.Acosh:
		return f.mul(f.Apply(prim.Rsqrt, f.sub(x, one)), f.Apply(prim.Rsqrt, f.add(x, one)))
	case prim.Atanh:
		return f.div(one, f.oneMinusSquare(x))
	case prim.Gamma:
		return f.mul(y, f.digamma(x))
	case prim.Lgamma:
		return f.digamma(x)
	case prim.Erf:
		return f.mul(f.num(2/math.SqrtPi), f.Apply(prim.Exp, f.neg(f.square(x))))
	case prim.Erfc:
		return f.neg(f.slope(prim.Erf, x, none))
	default:
		panic("no derivative is known for " + op.String())
	}
}

// digamma reflects x to be at least a half, steps it up by the recurrence, and then
// sums the asymptotic series, whose coefficients are the Bernoulli numbers B(2k)/2k.
func (f formula) digamma(x ir.Atom) ir.Atom {
	const steps = 10
	one, low := f.num(1), f.Apply(prim.Lt, x, f.num(0.5))
	z := f.pick(low, f.sub(one, x), x)
	angle := f.pick(low, x, f.num(0.5))
	less := f.mul(f.num(math.Pi), f.div(f.Apply(prim.CosPi, angle), f.Apply(prim.SinPi, angle)))
	for range steps {
		less, z = f.add(less, f.div(one, z)), f.add(z, one)
	}
	w, series := f.square(f.div(one, z)), none
	for _, c := range []float64{1.0 / 12, -691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12} {
		series = f.mul(w, f.add(series, f.num(c)))
	}
	return f.sub(f.sub(f.Apply(prim.Log, z), f.add(f.div(f.num(0.5), z), series)), less)
}

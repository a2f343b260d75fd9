package prim

import "math"

// evalFloat computes in f64 and rounds to t. For the basic operations that is
// the same as rounding once, since f64 has over twice the digits of the others.
func evalFloat(op Op, t Type, x, y, z Value) Value {
	sign := uint64(1) << (t.Bits() - 1)
	a := x.Float()
	switch op {
	case Add:
		return FloatValue(t, a+y.Float())
	case Sub:
		return FloatValue(t, a-y.Float())
	case Mul:
		return FloatValue(t, a*y.Float())
	case Div:
		return FloatValue(t, a/y.Float())
	case Eq:
		return BoolValue(a == y.Float())
	case Ne:
		return BoolValue(a != y.Float())
	case Lt:
		return BoolValue(a < y.Float())
	case Le:
		return BoolValue(a <= y.Float())
	case IsNaN:
		return BoolValue(math.IsNaN(a))
	case IsInf:
		return BoolValue(math.IsInf(a, 0))
	case Neg:
		return Value{x.Bits ^ sign, t}
	case Abs:
		return Value{x.Bits &^ sign, t}
	case Copysign:
		return Value{x.Bits&^sign | y.Bits&sign, t}
	case Min:
		if math.IsNaN(a) || y.Float() < a {
			return y
		}
		return x
	case Max:
		if math.IsNaN(a) || y.Float() > a {
			return y
		}
		return x
	case Rem:
		return FloatValue(t, math.Mod(a, y.Float()))
	case Pow:
		return FloatValue(t, pow(a, y.Float()))
	case Atan2:
		return FloatValue(t, atan2(a, y.Float()))
	case Atan2Pi:
		return FloatValue(t, atan2(a, y.Float())/math.Pi)
	case Hypot:
		return FloatValue(t, math.Hypot(a, y.Float()))
	case Fma:
		return fusedMultiplyAdd(t, a, y.Float(), z.Float())
	case Mad:
		return Eval(Add, t, Eval(Mul, t, x, y), z)
	case Nextafter:
		return nextAfter(x, y)
	case Ldexp:
		return FloatValue(t, math.Ldexp(a, int(max(-4096, min(4096, y.Int())))))
	default:
		if unaryFunctions[op] == nil {
			panic(undefined(op, t))
		}
		return FloatValue(t, unaryFunctions[op](a))
	}
}

// Function returns what an operator on one float computes in f64, before that is rounded to its type.
// It is nil for any other operator, and for those that work on bits.
func (op Op) Function() func(float64) float64 { return unaryFunctions[op] }

var unaryFunctions = [opCount]func(float64) float64{
	Sgn: signum, Floor: math.Floor, Ceil: math.Ceil, Trunc: math.Trunc, Round: math.RoundToEven,
	Sqrt: math.Sqrt, Rsqrt: func(x float64) float64 { return 1 / math.Sqrt(x) }, Cbrt: math.Cbrt,
	Exp: exp, Log: log, Log2: log2, Log10: log10, Log1p: math.Log1p,
	Sin: math.Sin, Cos: math.Cos, Tan: math.Tan, Asin: asin, Acos: acos, Atan: math.Atan,
	SinPi: sinPi, CosPi: cosPi, TanPi: func(x float64) float64 { return sinPi(x) / cosPi(x) },
	AsinPi: func(x float64) float64 { return asin(x) / math.Pi },
	AcosPi: func(x float64) float64 { return acos(x) / math.Pi },
	AtanPi: func(x float64) float64 { return math.Atan(x) / math.Pi },
	Sinh:   sinh, Cosh: cosh, Tanh: math.Tanh, Asinh: math.Asinh, Acosh: math.Acosh, Atanh: math.Atanh,
	Gamma: math.Gamma, Lgamma: logGamma, Erf: math.Erf, Erfc: math.Erfc,
}

func signum(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x == 0:
		return 0
	default:
		return math.Copysign(1, x)
	}
}

// fusedMultiplyAdd rounds once. Below f64 the product is exact, and the sum is
// rounded to odd, which the last rounding cannot tell from the exact sum.
func fusedMultiplyAdd(t Type, a, b, c float64) Value {
	if sum := math.FMA(a, b, c); t == F64 || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return FloatValue(t, sum)
	}
	sum, lost := exactSum(float64(a*b), c)
	if lost != 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return FloatValue(t, sum)
}

func nextAfter(x, y Value) Value {
	switch t, a, b := x.Type, x.Float(), y.Float(); {
	case math.IsNaN(a):
		return x
	case math.IsNaN(b) || a == b:
		return y
	case a == 0:
		return Value{y.Bits&(1<<(t.Bits()-1)) | 1, t}
	case (a < b) == (a > 0):
		return Value{x.Bits + 1, t}
	default:
		return Value{x.Bits - 1, t}
	}
}

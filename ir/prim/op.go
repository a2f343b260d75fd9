package prim

// Op is a scalar operator. Its meaning follows the type that it works on, which
// is that of its operands and result unless a comment says otherwise. Every
// operator is total: the front end asserts what the language forbids. Integers
// wrap, and f16 is rounded after each operation.
type Op uint8

// The operators. The zero Op is none.
const (
	Add Op = iota + 1
	Sub
	Mul
	Div  // on integers, rounds down; x/0 is 0 and MIN/-1 is MIN
	Mod  // has the sign of the divisor; x%0 is 0
	Quot // rounds towards zero, and is otherwise like Div
	Rem  // has the sign of the dividend, as C's % and fmod do
	Pow  // on integers, a negative exponent gives 0
	Neg
	Abs
	Sgn // keeps a NaN
	Min // ignores one NaN
	Max

	And // on integers and bool
	Or
	Xor
	Not
	Shl // the count is taken modulo the width
	Shr // arithmetic if the type is signed
	MulHi
	PopCount // yields i32
	Clz      // yields i32, the width for zero
	Ctz

	Eq // comparisons yield bool, and false is below true
	Ne
	Lt
	Le
	Select // takes a bool, then the values for true and for false

	IsNaN // yields bool
	IsInf
	Floor
	Ceil
	Trunc
	Round // ties go to even
	Sqrt
	Rsqrt
	Cbrt
	Exp
	Log
	Log2
	Log10
	Log1p
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Atan2
	SinPi
	CosPi
	TanPi
	AsinPi
	AcosPi
	AtanPi
	Atan2Pi
	Sinh
	Cosh
	Tanh
	Asinh
	Acosh
	Atanh
	Hypot
	Gamma
	Lgamma
	Erf
	Erfc
	Fma // rounds once
	Nextafter
	Copysign
	Ldexp // takes a float and an i32
	Mad   // x*y + z, which a device may round once or twice

	opCount
)

// class is a set of types.
type class uint8

const (
	ints class = 1 << iota
	floats
	bools
	units
	numbers = ints | floats
	ordered = numbers | bools
)

var ops = [opCount]struct {
	name  string
	arity int
	on    class
}{
	{name: "none"},
	Add: {"add", 2, numbers}, Sub: {"sub", 2, numbers}, Mul: {"mul", 2, numbers}, Div: {"div", 2, numbers},
	Mod: {"mod", 2, ints}, Quot: {"quot", 2, ints}, Rem: {"rem", 2, numbers}, Pow: {"pow", 2, numbers},
	Neg: {"neg", 1, numbers}, Abs: {"abs", 1, numbers}, Sgn: {"sgn", 1, numbers},
	Min: {"min", 2, numbers}, Max: {"max", 2, numbers},
	And: {"and", 2, ints | bools}, Or: {"or", 2, ints | bools}, Xor: {"xor", 2, ints | bools}, Not: {"not", 1, ints | bools},
	Shl: {"shl", 2, ints}, Shr: {"shr", 2, ints}, MulHi: {"mul_hi", 2, ints},
	PopCount: {"popc", 1, ints}, Clz: {"clz", 1, ints}, Ctz: {"ctz", 1, ints},
	Eq: {"eq", 2, ordered}, Ne: {"ne", 2, ordered}, Lt: {"lt", 2, ordered}, Le: {"le", 2, ordered},
	Select: {"select", 3, ordered | units},
	IsNaN:  {"isnan", 1, floats}, IsInf: {"isinf", 1, floats},
	Floor: {"floor", 1, floats}, Ceil: {"ceil", 1, floats}, Trunc: {"trunc", 1, floats}, Round: {"round", 1, floats},
	Sqrt: {"sqrt", 1, floats}, Rsqrt: {"rsqrt", 1, floats}, Cbrt: {"cbrt", 1, floats}, Exp: {"exp", 1, floats},
	Log: {"log", 1, floats}, Log2: {"log2", 1, floats}, Log10: {"log10", 1, floats}, Log1p: {"log1p", 1, floats},
	Sin: {"sin", 1, floats}, Cos: {"cos", 1, floats}, Tan: {"tan", 1, floats},
	Asin: {"asin", 1, floats}, Acos: {"acos", 1, floats}, Atan: {"atan", 1, floats}, Atan2: {"atan2", 2, floats},
	SinPi: {"sinpi", 1, floats}, CosPi: {"cospi", 1, floats}, TanPi: {"tanpi", 1, floats},
	AsinPi: {"asinpi", 1, floats}, AcosPi: {"acospi", 1, floats}, AtanPi: {"atanpi", 1, floats}, Atan2Pi: {"atan2pi", 2, floats},
	Sinh: {"sinh", 1, floats}, Cosh: {"cosh", 1, floats}, Tanh: {"tanh", 1, floats},
	Asinh: {"asinh", 1, floats}, Acosh: {"acosh", 1, floats}, Atanh: {"atanh", 1, floats},
	Hypot: {"hypot", 2, floats}, Gamma: {"gamma", 1, floats}, Lgamma: {"lgamma", 1, floats},
	Erf: {"erf", 1, floats}, Erfc: {"erfc", 1, floats}, Fma: {"fma", 3, floats},
	Mad:       {"mad", 3, floats},
	Nextafter: {"nextafter", 2, floats}, Copysign: {"copysign", 2, floats}, Ldexp: {"ldexp", 2, floats},
}

// Ops returns every operator.
func Ops() []Op {
	all := make([]Op, 0, opCount)
	for op := Add; op < opCount; op++ {
		all = append(all, op)
	}
	return all
}

func (op Op) String() string { return ops[op].name }

// OpNamed is the inverse of String.
func OpNamed(name string) (Op, bool) {
	for op := Add; op < opCount; op++ {
		if ops[op].name == name {
			return op, true
		}
	}
	return 0, false
}

// Arity is the number of operands.
func (op Op) Arity() int { return ops[op].arity }

// Accepts reports whether op works on t.
func (op Op) Accepts(t Type) bool {
	on := ops[op].on
	return t.IsInt() && on&ints != 0 || t.IsFloat() && on&floats != 0 || t == Bool && on&bools != 0 || t == Unit && on&units != 0
}

// Operand returns the type of operand i when op works on t.
func (op Op) Operand(t Type, i int) Type {
	switch {
	case op == Select && i == 0:
		return Bool
	case op == Ldexp && i == 1:
		return I32
	}
	return t
}

// Result returns the type of the result when op works on t.
func (op Op) Result(t Type) Type {
	switch op {
	case Eq, Ne, Lt, Le, IsNaN, IsInf:
		return Bool
	case PopCount, Clz, Ctz:
		return I32
	default:
		return t
	}
}

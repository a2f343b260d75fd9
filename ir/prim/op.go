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

// Cost is the class of an operator's cost. Its value is about the number of instructions.
type Cost int

const (
	// Simple operators take an instruction or two, so they are better done again than kept in memory.
	Simple Cost = 1
	// Slow ones take a slow instruction, or a short sequence.
	Slow Cost = 8
	// Library operators are calls of long functions.
	Library Cost = 24
)

// property is a set of the facts that the methods of Op describe.
type property uint8

const (
	commutative property = 1 << iota
	associative
	picksZero // between +0 and -0, by the order of its operands
	finiteSlopes
	stepwise
	yieldsBool
	yieldsCount // an i32
	divides
)

// ops holds all that is declared of each operator.
var ops = [opCount]struct {
	name  string
	arity int
	on    class
	cost  Cost
	is    property
}{
	{name: "none"},
	Add:       {"add", 2, numbers, Simple, commutative | associative | finiteSlopes},
	Sub:       {"sub", 2, numbers, Simple, finiteSlopes},
	Mul:       {"mul", 2, numbers, Simple, commutative | associative},
	Div:       {"div", 2, numbers, Slow, divides},
	Mod:       {"mod", 2, ints, Slow, divides},
	Quot:      {"quot", 2, ints, Slow, divides},
	Rem:       {"rem", 2, numbers, Slow, divides},
	Pow:       {"pow", 2, numbers, Library, 0},
	Neg:       {"neg", 1, numbers, Simple, finiteSlopes},
	Abs:       {"abs", 1, numbers, Simple, 0},
	Sgn:       {"sgn", 1, numbers, Simple, stepwise},
	Min:       {"min", 2, numbers, Simple, commutative | associative | picksZero | finiteSlopes},
	Max:       {"max", 2, numbers, Simple, commutative | associative | picksZero | finiteSlopes},
	And:       {"and", 2, ints | bools, Simple, commutative | associative},
	Or:        {"or", 2, ints | bools, Simple, commutative | associative},
	Xor:       {"xor", 2, ints | bools, Simple, commutative | associative | stepwise},
	Not:       {"not", 1, ints | bools, Simple, 0},
	Shl:       {"shl", 2, ints, Simple, 0},
	Shr:       {"shr", 2, ints, Simple, stepwise},
	MulHi:     {"mul_hi", 2, ints, Slow, stepwise},
	PopCount:  {"popc", 1, ints, Slow, stepwise | yieldsCount},
	Clz:       {"clz", 1, ints, Slow, stepwise | yieldsCount},
	Ctz:       {"ctz", 1, ints, Slow, stepwise | yieldsCount},
	Eq:        {"eq", 2, ordered, Simple, commutative | stepwise | yieldsBool},
	Ne:        {"ne", 2, ordered, Simple, commutative | stepwise | yieldsBool},
	Lt:        {"lt", 2, ordered, Simple, stepwise | yieldsBool},
	Le:        {"le", 2, ordered, Simple, stepwise | yieldsBool},
	Select:    {"select", 3, ordered | units, Simple, finiteSlopes},
	IsNaN:     {"isnan", 1, floats, Simple, stepwise | yieldsBool},
	IsInf:     {"isinf", 1, floats, Simple, stepwise | yieldsBool},
	Floor:     {"floor", 1, floats, Slow, stepwise},
	Ceil:      {"ceil", 1, floats, Slow, stepwise},
	Trunc:     {"trunc", 1, floats, Slow, stepwise},
	Round:     {"round", 1, floats, Slow, stepwise},
	Sqrt:      {"sqrt", 1, floats, Slow, 0},
	Rsqrt:     {"rsqrt", 1, floats, Slow, 0},
	Cbrt:      {"cbrt", 1, floats, Library, 0},
	Exp:       {"exp", 1, floats, Library, 0},
	Log:       {"log", 1, floats, Library, 0},
	Log2:      {"log2", 1, floats, Library, 0},
	Log10:     {"log10", 1, floats, Library, 0},
	Log1p:     {"log1p", 1, floats, Library, 0},
	Sin:       {"sin", 1, floats, Library, 0},
	Cos:       {"cos", 1, floats, Library, 0},
	Tan:       {"tan", 1, floats, Library, 0},
	Asin:      {"asin", 1, floats, Library, 0},
	Acos:      {"acos", 1, floats, Library, 0},
	Atan:      {"atan", 1, floats, Library, 0},
	Atan2:     {"atan2", 2, floats, Library, 0},
	SinPi:     {"sinpi", 1, floats, Library, 0},
	CosPi:     {"cospi", 1, floats, Library, 0},
	TanPi:     {"tanpi", 1, floats, Library, 0},
	AsinPi:    {"asinpi", 1, floats, Library, 0},
	AcosPi:    {"acospi", 1, floats, Library, 0},
	AtanPi:    {"atanpi", 1, floats, Library, 0},
	Atan2Pi:   {"atan2pi", 2, floats, Library, 0},
	Sinh:      {"sinh", 1, floats, Library, 0},
	Cosh:      {"cosh", 1, floats, Library, 0},
	Tanh:      {"tanh", 1, floats, Library, 0},
	Asinh:     {"asinh", 1, floats, Library, 0},
	Acosh:     {"acosh", 1, floats, Library, 0},
	Atanh:     {"atanh", 1, floats, Library, 0},
	Hypot:     {"hypot", 2, floats, Library, 0},
	Gamma:     {"gamma", 1, floats, Library, 0},
	Lgamma:    {"lgamma", 1, floats, Library, 0},
	Erf:       {"erf", 1, floats, Library, 0},
	Erfc:      {"erfc", 1, floats, Library, 0},
	Fma:       {"fma", 3, floats, Slow, 0},
	Nextafter: {"nextafter", 2, floats, Slow, 0},
	Copysign:  {"copysign", 2, floats, Slow, 0},
	Ldexp:     {"ldexp", 2, floats, Slow, 0},
	Mad:       {"mad", 3, floats, Slow, 0},
}

func (op Op) is(p property) bool { return ops[op].is&p != 0 }

// Cost returns the class of op's cost.
func (op Op) Cost() Cost { return ops[op].cost }

// Commutes reports whether exchanging the two operands changes no bit of the result.
func (op Op) Commutes(t Type) bool { return op.is(commutative) && (!t.IsFloat() || !op.is(picksZero)) }

// Reorders reports whether a reduction by op may take its operands in any order and
// grouping. As in the language, that ignores the rounding of floats.
func (op Op) Reorders() bool { return op.is(commutative) && op.is(associative) }

// HasFiniteSlopes reports whether op's derivatives are finite whatever its operands are.
func (op Op) HasFiniteSlopes() bool { return op.is(finiteSlopes) }

// IsStepwise reports whether op's derivatives are zero wherever it has any.
func (op Op) IsStepwise() bool { return op.is(stepwise) }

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
	switch {
	case op.is(yieldsBool):
		return Bool
	case op.is(yieldsCount):
		return I32
	default:
		return t
	}
}

// Divides reports whether op gives a quotient or a remainder, so that its second operand is a divisor.
func (op Op) Divides() bool { return ops[op].is&divides != 0 }

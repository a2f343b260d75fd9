package prim

import (
	"math/bits"
)

// Eval applies op, working on t, to operands of the types that Operand gives.
// It panics if op does not accept t.
func Eval(op Op, t Type, args ...Value) Value {
	var x, y, z Value
	switch len(args) {
	case 1:
		x = args[0]
	case 2:
		x, y = args[0], args[1]
	case 3:
		x, y, z = args[0], args[1], args[2]
	}
	switch {
	case op == Select:
		if x.Bool() {
			return y
		}
		return z
	case t.IsInt():
		return evalInt(op, t, x, y)
	case t.IsFloat():
		return evalFloat(op, t, x, y, z)
	case t == Bool:
		return evalBool(op, x.Bool(), y.Bool())
	default:
		panic(undefined(op, t))
	}
}

func undefined(op Op, t Type) string {
	return "prim: " + op.String() + " does not work on " + t.String()
}

func evalBool(op Op, x, y bool) Value {
	switch op {
	case And:
		return BoolValue(x && y)
	case Or:
		return BoolValue(x || y)
	case Xor, Ne:
		return BoolValue(x != y)
	case Not:
		return BoolValue(!x)
	case Eq:
		return BoolValue(x == y)
	case Lt:
		return BoolValue(!x && y)
	case Le:
		return BoolValue(!x || y)
	default:
		panic(undefined(op, Bool))
	}
}

func evalInt(op Op, t Type, x, y Value) Value {
	a, b := x.Bits, y.Bits
	var r uint64
	switch op {
	case Add:
		r = a + b
	case Sub:
		r = a - b
	case Mul:
		r = a * b
	case Div, Mod, Quot, Rem:
		r = divide(op, x, y)
	case Pow:
		r = power(x, y)
	case Neg:
		r = -a
	case Abs:
		if r = a; isNegative(x) {
			r = -a
		}
	case Sgn:
		if r = min(a, 1); isNegative(x) {
			r = ^uint64(0)
		}
	case Min:
		if r = a; less(y, x) {
			r = b
		}
	case Max:
		if r = a; less(x, y) {
			r = b
		}
	case And:
		r = a & b
	case Or:
		r = a | b
	case Xor:
		r = a ^ b
	case Not:
		r = ^a
	case Shl:
		r = a << (b & uint64(t.Bits()-1))
	case Shr:
		count := b & uint64(t.Bits()-1)
		if r = a >> count; t.IsSigned() {
			r = uint64(x.Int() >> count)
		}
	case MulHi:
		r = highProduct(x, y)
	case PopCount:
		return Value{uint64(bits.OnesCount64(a)), I32}
	case Clz:
		return Value{uint64(t.Bits() - bits.Len64(a)), I32}
	case Ctz:
		return Value{uint64(min(t.Bits(), bits.TrailingZeros64(a))), I32}
	case Eq:
		return BoolValue(a == b)
	case Ne:
		return BoolValue(a != b)
	case Lt:
		return BoolValue(less(x, y))
	case Le:
		return BoolValue(!less(y, x))
	default:
		panic(undefined(op, t))
	}
	return FromBits(t, r)
}

func isNegative(x Value) bool { return x.Type.IsSigned() && x.Int() < 0 }

func less(x, y Value) bool {
	if x.Type.IsSigned() {
		return x.Int() < y.Int()
	}
	return x.Bits < y.Bits
}

func divide(op Op, x, y Value) uint64 {
	remainder := op == Mod || op == Rem
	switch {
	case y.Bits == 0:
		return 0
	case !x.Type.IsSigned() && remainder:
		return x.Bits % y.Bits
	case !x.Type.IsSigned():
		return x.Bits / y.Bits
	}
	a, b := x.Int(), y.Int()
	q, r := a/b, a%b
	if (op == Div || op == Mod) && r != 0 && (r < 0) != (b < 0) {
		q, r = q-1, r+b
	}
	if remainder {
		return uint64(r)
	}
	return uint64(q)
}

func power(x, y Value) uint64 {
	if isNegative(y) {
		return 0
	}
	result := uint64(1)
	for base, exponent := x.Bits, y.Bits; exponent != 0; base, exponent = base*base, exponent>>1 {
		if exponent&1 != 0 {
			result *= base
		}
	}
	return result
}

func highProduct(x, y Value) uint64 {
	if width := x.Type.Bits(); width < 64 {
		return uint64(x.Int()*y.Int()) >> width
	}
	high, _ := bits.Mul64(x.Bits, y.Bits)
	if isNegative(x) {
		high -= y.Bits
	}
	if isNegative(y) {
		high -= x.Bits
	}
	return high
}

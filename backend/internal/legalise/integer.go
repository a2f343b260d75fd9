package legalise

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// divide builds Div, Mod, Quot or Rem. A divisor of zero and MIN / -1 never reach
// the device, where they can kill the process.
func (f *function) divide(op prim.Op, x, y Value) Value {
	t := x.Type
	if !t.IsSigned() && op == prim.Div {
		op = prim.Quot
	} else if !t.IsSigned() && op == prim.Mod {
		op = prim.Rem
	}
	if divisor, ok := y.Constant(); ok && divisor.Int() > 0 {
		return f.divideByPositive(op, x, divisor.Int())
	}
	x, y = f.bind(x), f.bind(y)
	undefined := y.Equals(0)
	if t.IsSigned() {
		undefined = undefined.Or(y.Equals(-1).And(x.Equals(topBit(t))))
	}
	// Dividing by one instead gives the right result in each case but x / 0.
	result := f.divideSafely(op, x, f.bind(undefined.Select(build.IntOf(t, 1), y)))
	if op == prim.Div || op == prim.Quot {
		return y.Equals(0).Select(build.Zero(t), result)
	}
	return result
}

func (f *function) divideSafely(op prim.Op, x, y Value) Value {
	if op == prim.Quot || op == prim.Rem {
		return build.Op(op, x.Type, x, y)
	}
	quotient := f.bind(x.Quot(y))
	remainder := f.bind(x.Sub(quotient.Mul(y)))
	roundedUp := remainder.NonZero().And(remainder.Xor(y).Negative())
	if op == prim.Div {
		return quotient.Sub(roundedUp.Select(build.IntOf(x.Type, 1), build.Zero(x.Type)))
	}
	return remainder.Add(roundedUp.Select(y, build.Zero(x.Type)))
}

func (f *function) divideByPositive(op prim.Op, x Value, divisor int64) Value {
	t := x.Type
	isPowerOfTwo := divisor&(divisor-1) == 0
	roundsDown := op == prim.Div || op == prim.Mod || !t.IsSigned() || divisor == 1
	switch {
	case isPowerOfTwo && roundsDown && (op == prim.Div || op == prim.Quot):
		return x.Shr(build.Int(divisor).Log2Floor())
	case isPowerOfTwo && roundsDown:
		return x.Mask(divisor - 1)
	case op == prim.Quot || op == prim.Rem:
		return build.Op(op, t, x, build.IntOf(t, divisor))
	}
	// For x < 0, x div d is ^(^x div d), and ^x is not negative.
	x = f.bind(x)
	sign := f.bind(signMask(x))
	quotient := sign.Xor(f.divideByPositive(prim.Quot, x.Xor(sign).Bits(), divisor).To(t))
	if op == prim.Div {
		return quotient
	}
	return x.Sub(quotient.Times(divisor))
}

// signMask is all ones for a negative integer, and otherwise zero.
func signMask(x Value) Value { return x.Shr(build.Int(int64(x.Type.Bits() - 1))) }

// expandInteger builds an operator that the device lacks. Its operands are bound.
func (f *function) expandInteger(op prim.Op, args []Value) Value {
	x, t := args[0], args[0].Type
	switch op {
	case prim.Sgn:
		if t.IsSigned() {
			x = x.AtLeast(-1)
		}
		return x.AtMost(1)
	case prim.Pow:
		return f.power(x, args[1])
	case prim.MulHi:
		return f.highProduct(x, args[1])
	case prim.Ctz:
		return f.apply(prim.PopCount, t, x.Not().And(x.Plus(-1)))
	case prim.PopCount, prim.Clz:
		return f.countBits(op, x.Bits())
	default:
		panic("legalise: no expansion of " + op.String() + " on " + t.String())
	}
}

// power squares and multiplies, without a loop if the exponent is a constant.
func (f *function) power(x, y Value) Value {
	one := build.IntOf(x.Type, 1)
	result := one
	if exponent, ok := y.Constant(); ok && exponent.Int() >= 0 {
		for n := exponent.Bits; n != 0; n >>= 1 {
			if n&1 != 0 {
				result = result.Mul(x)
			}
			if n > 1 {
				x = f.bind(x.Mul(x))
			}
		}
		return result
	}
	if x.Type.IsSigned() {
		result, y = y.Negative().Select(build.Zero(x.Type), one), y.AtLeast(0)
	}
	result, base, rest := f.Var("", result), f.Var("", x), f.Var("", y.Bits())
	f.Loop(func() {
		f.BreakIf(rest.Equals(0))
		f.Set(result, result.Mul(rest.Mask(1).NonZero().Select(base, one)))
		f.Set(base, base.Mul(base))
		f.Set(rest, rest.Shr(build.Int(1)))
	})
	return result
}

func (f *function) highProduct(x, y Value) Value {
	switch t, width := x.Type, int64(x.Type.Bits()); {
	case width < 64:
		wide := prim.U32
		if width == 32 {
			wide = prim.U64
		}
		return x.To(wide).Mul(y.To(wide)).Shr(build.Int(width)).To(t)
	case t.IsSigned():
		high := f.apply(prim.MulHi, prim.U64, x.Bits(), y.Bits()).To(t)
		return high.Sub(signMask(x).And(y)).Sub(signMask(y).And(x))
	}
	return build.HighProduct(x, y, f.bind)
}

// countBits builds PopCount or Clz of an unsigned type from those of u32, the
// only width that Vulkan has them for.
func (f *function) countBits(op prim.Op, x Value) Value {
	ofWord := func(word Value) Value { return build.Op(op, prim.U32, word.To(prim.U32)) }
	switch width := int64(x.Type.Bits()); {
	case width < 32 && op == prim.PopCount:
		return ofWord(x)
	case width < 32:
		return ofWord(x).Plus(width - 32)
	}
	high, ofLow := f.bind(x.Shr(build.Int(32)).To(prim.U32)), ofWord(x)
	if op == prim.Clz {
		ofLow = high.Equals(0).Select(ofLow, build.Int32(0))
	}
	return ofWord(high).Add(ofLow)
}

package legalise

import (
	"math/bits"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// divide builds Div, Mod, Quot or Rem. A divisor of zero and MIN / -1 never reach
// the device, where they can kill the process.
func (a arithmetic) divide(op prim.Op, x, y imp.Expr) imp.Expr {
	if !a.t.IsSigned() && op == prim.Div {
		op = prim.Quot
	} else if !a.t.IsSigned() && op == prim.Mod {
		op = prim.Rem
	}
	if divisor, ok := constantOf(y); ok && divisor.Int() > 0 {
		return a.divideByPositive(op, x, divisor.Int())
	}
	x, y = a.keep(x), a.keep(y)
	undefined := a.eq(y, a.int(0))
	if a.t.IsSigned() {
		undefined = a.either(undefined, a.both(a.eq(y, a.int(-1)), a.eq(x, a.topBit())))
	}
	// Dividing by one instead gives the right result in each case but x / 0.
	divisor := a.keep(a.choose(undefined, a.int(1), y))
	result := a.divideSafely(op, x, divisor)
	if op == prim.Div || op == prim.Quot {
		return a.choose(a.eq(y, a.int(0)), a.int(0), result)
	}
	return result
}

func (a arithmetic) divideSafely(op prim.Op, x, y imp.Expr) imp.Expr {
	if op == prim.Quot || op == prim.Rem {
		return a.f.core(op, a.t, x, y)
	}
	quotient := a.keep(a.f.core(prim.Quot, a.t, x, y))
	remainder := a.keep(a.sub(x, a.mul(quotient, y)))
	roundedUp := a.both(a.ne(remainder, a.int(0)), a.lt(a.xor(remainder, y), a.int(0)))
	if op == prim.Div {
		return a.sub(quotient, a.choose(roundedUp, a.int(1), a.int(0)))
	}
	return a.add(remainder, a.choose(roundedUp, y, a.int(0)))
}

func (a arithmetic) divideByPositive(op prim.Op, x imp.Expr, divisor int64) imp.Expr {
	powerOfTwo := divisor&(divisor-1) == 0
	roundsDown := op == prim.Div || op == prim.Mod || !a.t.IsSigned() || divisor == 1
	switch {
	case powerOfTwo && roundsDown && (op == prim.Div || op == prim.Quot):
		return a.shr(x, bits.TrailingZeros64(uint64(divisor)))
	case powerOfTwo && roundsDown:
		return a.and(x, a.int(divisor-1))
	case op == prim.Quot || op == prim.Rem:
		return a.f.core(op, a.t, x, a.int(divisor))
	}
	// For x < 0, x div d is ^(^x div d), and ^x is not negative.
	x = a.keep(x)
	sign := a.keep(a.shr(x, a.t.Bits()-1))
	u := a.unsigned()
	quotient := a.xor(sign, a.from(u, u.op(prim.Quot, u.from(a, a.xor(x, sign)), u.int(divisor))))
	if op == prim.Div {
		return quotient
	}
	return a.sub(x, a.mul(quotient, a.int(divisor)))
}

// expandInteger builds an operator that the device lacks. Its operands are bound.
func (a arithmetic) expandInteger(op prim.Op, args []imp.Expr) imp.Expr {
	x, u := args[0], a.unsigned()
	switch op {
	case prim.Sgn:
		if a.t.IsSigned() {
			return a.clamp(x, -1, 1)
		}
		return a.op(prim.Min, x, a.int(1))
	case prim.Pow:
		return a.power(x, args[1])
	case prim.MulHi:
		return a.highProduct(x, args[1])
	case prim.Ctz:
		return a.op(prim.PopCount, a.and(a.not(x), a.sub(x, a.int(1))))
	case prim.PopCount, prim.Clz:
		if a.t.IsSigned() {
			return u.op(op, u.from(a, x))
		}
		return a.countBits(op, x)
	default:
		panic("legalise: no expansion of " + op.String() + " on " + a.t.String())
	}
}

// power squares and multiplies, without a loop if the exponent is a constant.
func (a arithmetic) power(x, y imp.Expr) imp.Expr {
	f, u := a.f, a.unsigned()
	if exponent, ok := constantOf(y); ok && exponent.Int() >= 0 {
		result := a.int(1)
		for n := exponent.Bits; n != 0; n >>= 1 {
			if n&1 != 0 {
				result = a.mul(result, x)
			}
			if n > 1 {
				x = a.keep(a.mul(x, x))
			}
		}
		return result
	}
	start := a.int(1)
	if a.t.IsSigned() {
		start, y = a.choose(a.lt(y, a.int(0)), a.int(0), start), a.op(prim.Max, y, a.int(0))
	}
	result, base, rest := f.temporary(a.t), f.temporary(a.t), f.temporary(u.t)
	f.assign(result, start)
	f.assign(base, x)
	f.assign(rest, u.from(a, y))
	f.Emit(&imp.Loop{Body: f.Collect(func() {
		f.Emit(&imp.If{Cond: u.eq(imp.Var(rest), u.int(0)), Then: []imp.Stmt{&imp.Break{}}})
		odd := u.ne(u.and(imp.Var(rest), u.int(1)), u.int(0))
		f.assign(result, a.mul(imp.Var(result), a.choose(odd, imp.Var(base), a.int(1))))
		f.assign(base, a.mul(imp.Var(base), imp.Var(base)))
		f.assign(rest, u.shr(imp.Var(rest), 1))
	})})
	return imp.Var(result)
}

func (a arithmetic) highProduct(x, y imp.Expr) imp.Expr {
	u := a.unsigned()
	switch width := a.t.Bits(); {
	case width < 64:
		wide := a.f.on(prim.U32)
		if width == 32 {
			wide = a.f.on(prim.U64)
		}
		return a.from(wide, wide.shr(wide.mul(wide.from(a, x), wide.from(a, y)), width))
	case a.t.IsSigned():
		high := a.from(u, u.op(prim.MulHi, u.from(a, x), u.from(a, y)))
		return a.sub(a.sub(high, a.and(a.shr(x, 63), y)), a.and(a.shr(y, 63), x))
	}
	low := func(e imp.Expr) imp.Expr { return a.and(e, a.int(1<<32-1)) }
	high := func(e imp.Expr) imp.Expr { return a.shr(e, 32) }
	middle := a.keep(a.add(a.mul(high(x), low(y)), high(a.mul(low(x), low(y)))))
	carry := high(a.add(a.mul(low(x), high(y)), low(middle)))
	return a.add(a.add(a.mul(high(x), high(y)), high(middle)), carry)
}

// countBits builds PopCount or Clz of an unsigned type from those of u32, the
// only width that Vulkan has them for.
func (a arithmetic) countBits(op prim.Op, x imp.Expr) imp.Expr {
	word, count := a.f.on(prim.U32), a.f.on(prim.I32)
	switch width := a.t.Bits(); {
	case width == 32:
		return a.countBitsOfWord(op, x)
	case width < 32 && op == prim.PopCount:
		return word.op(op, word.from(a, x))
	case width < 32:
		return count.sub(word.op(op, word.from(a, x)), count.int(int64(32-width)))
	}
	high, low := word.keep(word.from(a, a.shr(x, 32))), word.from(a, x)
	ofLow := word.op(op, low)
	if op == prim.Clz {
		ofLow = count.choose(word.eq(high, word.int(0)), ofLow, count.int(0))
	}
	return count.add(word.op(op, high), ofLow)
}

func (a arithmetic) countBitsOfWord(op prim.Op, x imp.Expr) imp.Expr {
	if op == prim.Clz {
		for shift := 1; shift < 32; shift *= 2 {
			x = a.keep(a.or(x, a.shr(x, shift)))
		}
		return a.op(prim.PopCount, a.not(x))
	}
	// Each step adds neighbouring counts into fields twice as wide.
	for i, mask := range []int64{0x55555555, 0x33333333, 0x0f0f0f0f} {
		x = a.keep(a.add(a.and(x, a.int(mask)), a.and(a.shr(x, 1<<i), a.int(mask))))
	}
	return a.f.on(prim.I32).from(a, a.shr(a.mul(x, a.int(0x01010101)), 24))
}

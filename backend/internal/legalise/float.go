package legalise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// expandFloat builds an f32 or f64 operator that the device lacks. Its operands
// are bound.
func (a arithmetic) expandFloat(op prim.Op, args []imp.Expr) imp.Expr {
	x, y := args[0], args[len(args)-1]
	zero := a.float(0)
	switch op {
	case prim.Min:
		return a.choose(a.either(a.op(prim.IsNaN, x), a.lt(y, x)), y, x)
	case prim.Max:
		return a.choose(a.either(a.op(prim.IsNaN, x), a.lt(x, y)), y, x)
	case prim.Sgn:
		return a.choose(a.lt(zero, x), a.float(1), a.choose(a.lt(x, zero), a.float(-1), a.op(prim.Abs, x)))
	case prim.Mad:
		return a.add(a.mul(x, args[1]), y)
	case prim.Rsqrt:
		return a.op(prim.Div, a.float(1), a.op(prim.Sqrt, x))
	case prim.Copysign:
		u := a.unsigned()
		return a.fromBits(u.or(u.and(a.bits(x), u.not(u.topBit())), u.and(a.bits(y), u.topBit())))
	case prim.Nextafter:
		return a.nextAfter(x, y, a.unsigned(), a.t.Bits(), a.bits, a.fromBits)
	case prim.Ldexp:
		return a.scale(x, y)
	default:
		return a.f.callLibrary(op, a.t, args)
	}
}

// nextAfter steps the bits of x towards y, in a format of the given width that
// encode and decode lead to and from.
func (a arithmetic) nextAfter(x, y imp.Expr, u arithmetic, width int, encode, decode func(imp.Expr) imp.Expr) imp.Expr {
	zero := a.float(0)
	outwards := a.f.on(prim.Bool).eq(a.lt(x, y), a.lt(zero, x))
	stepped := u.add(encode(x), u.choose(outwards, u.int(1), u.int(-1)))
	smallest := u.choose(a.lt(y, zero), u.int(1<<(width-1)|1), u.int(1))
	next := decode(u.choose(a.eq(x, zero), smallest, stepped))
	return a.choose(a.op(prim.IsNaN, x), x, a.choose(a.either(a.op(prim.IsNaN, y), a.eq(x, y)), y, next))
}

// format returns the largest exponent of f32 or f64, which is also its bias, and
// the number of stored bits in its significand.
func (a arithmetic) format() (maxExponent int64, fraction int) {
	if a.t == prim.F32 {
		return 127, 23
	}
	return 1023, 52
}

// powerOfTwo builds 2^n for an i32 in the range of normal exponents.
func (a arithmetic) powerOfTwo(n imp.Expr) imp.Expr {
	bias, fraction := a.format()
	i, u := a.f.on(prim.I32), a.unsigned()
	return a.fromBits(u.shl(u.from(i, i.add(n, i.int(bias))), fraction))
}

// scale builds x * 2^n in three factors, since 2^n itself may be out of range. A
// downward step stops a significand short of the smallest exponent, so that only
// the last product can round a result that is not zero.
func (a arithmetic) scale(x, n imp.Expr) imp.Expr {
	highest, fraction := a.format()
	lowest := 1 - highest
	i := a.f.on(prim.I32)
	for range 2 {
		down := i.choose(i.lt(n, i.int(lowest)), i.int(lowest+int64(fraction)+1), i.int(0))
		step := i.keep(i.choose(i.lt(i.int(highest), n), i.int(highest), down))
		x, n = a.mul(x, a.powerOfTwo(step)), i.keep(i.sub(n, step))
	}
	return a.mul(x, a.powerOfTwo(i.clamp(n, lowest, highest)))
}

package legalise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An f16 is held as the f32 of the same value, and is 16 bits only in memory. An
// operator is computed in f32 and then rounded. For + - * / and sqrt that equals
// rounding once, since f32 has two digits more than twice those of f16.

// Magnitudes in the bits of an f32.
const (
	smallestNormalHalf = 0x38800000 // 2^-14
	halfOverflow       = 0x477ff000 // 65520, which rounds to infinity
	singleInfinity     = 0x7f800000
	singleQuietBit     = 0x00400000
	singleMagnitude    = 0x7fffffff
)

const (
	droppedBits = 23 - 10  // of the significand
	biasGap     = 127 - 15 // between the exponents
)

func (f *function) applyHalf(op prim.Op, args []imp.Expr) imp.Expr {
	a := f.on(prim.F32)
	switch op {
	case prim.Neg, prim.Abs, prim.Sgn, prim.Min, prim.Max, prim.Rem, prim.Copysign, prim.Select,
		prim.Floor, prim.Ceil, prim.Trunc, prim.Round, prim.Eq, prim.Ne, prim.Lt, prim.Le, prim.IsNaN, prim.IsInf:
		return a.op(op, args...)
	case prim.Nextafter:
		return a.nextAfter(a.keep(args[0]), a.keep(args[1]), a.unsigned(), 16, f.halfBits, f.halfFromBits)
	case prim.Ldexp:
		// A factor of 2^60 already takes every f16 out of range, and none out of f32's.
		return f.roundToHalf(a.mul(args[0], a.powerOfTwo(f.on(prim.I32).clamp(args[1], -60, 60))))
	case prim.Fma:
		// The product is exact, and the error of the sum is recovered exactly.
		product, addend := a.keep(a.mul(args[0], args[1])), a.keep(args[2])
		sum := a.keep(a.add(product, addend))
		share := a.keep(a.sub(sum, product))
		lost := a.keep(a.add(a.sub(product, a.sub(sum, share)), a.sub(addend, share)))
		return f.roundToHalf(f.roundToOdd(sum, a.lt(a.float(0), lost), a.lt(lost, a.float(0))))
	default:
		return f.roundToHalf(a.op(op, args...))
	}
}

// roundToOdd takes a rounded f32, and whether the exact value is above or below
// it. If so it returns the neighbour of that value whose last bit is set, from
// which rounding to f16 gives what rounding the exact value would.
func (f *function) roundToOdd(x, above, below imp.Expr) imp.Expr {
	a, u := f.on(prim.F32), f.on(prim.U32)
	above, below = f.bind(prim.Bool, above), f.bind(prim.Bool, below)
	bits := u.keep(a.bits(x))
	nearerZero := f.on(prim.Bool).choose(u.lt(bits, u.topBit()), below, above)
	truncated := u.sub(bits, u.choose(nearerZero, u.int(1), u.int(0)))
	return a.fromBits(u.or(truncated, u.choose(a.either(above, below), u.int(1), u.int(0))))
}

// doubleToHalf rounds an f64 once.
func (f *function) doubleToHalf(x imp.Expr) imp.Expr {
	double, single := f.on(prim.F64), f.on(prim.F32)
	x = double.keep(x)
	near := single.keep(single.from(double, x))
	back := double.keep(double.from(single, near))
	return f.roundToHalf(f.roundToOdd(near, double.lt(back, x), double.lt(x, back)))
}

// roundToHalf rounds an f32 to the nearest f16, ties to even.
func (f *function) roundToHalf(x imp.Expr) imp.Expr {
	a, u := f.on(prim.F32), f.on(prim.U32)
	bits := u.keep(a.bits(x))
	size := u.keep(u.and(bits, u.int(singleMagnitude)))
	kept := u.int(-1 << droppedBits)

	lastBit := u.and(u.shr(size, droppedBits), u.int(1))
	normal := u.and(u.add(u.add(size, u.int(1<<(droppedBits-1)-1)), lastBit), kept)
	steps := a.op(prim.Round, a.mul(a.fromBits(size), a.float(0x1p24)))
	denormal := a.bits(a.mul(steps, a.float(0x1p-24)))
	nan := u.and(u.or(size, u.int(singleQuietBit)), kept)

	rounded := u.choose(u.lt(size, u.int(halfOverflow)),
		u.choose(u.lt(size, u.int(smallestNormalHalf)), denormal, normal),
		u.choose(u.lt(u.int(singleInfinity), size), nan, u.int(singleInfinity)))
	return a.fromBits(u.or(rounded, u.and(bits, u.topBit())))
}

// halfBits returns the bits of an f16 in a u32.
func (f *function) halfBits(x imp.Expr) imp.Expr {
	a, u := f.on(prim.F32), f.on(prim.U32)
	bits := u.keep(a.bits(x))
	size := u.keep(u.and(bits, u.int(singleMagnitude)))
	small := a.fromBits(u.op(prim.Min, size, u.int(smallestNormalHalf)))
	signed := f.on(prim.I32)
	denormal := u.from(signed, f.coreConvert(a.t, signed.t, a.mul(small, a.float(0x1p24))))
	normal := u.sub(u.shr(size, droppedBits), u.int(biasGap<<10))
	special := u.and(u.shr(size, droppedBits), u.int(math.MaxInt16))
	encoded := u.choose(u.lt(size, u.int(smallestNormalHalf)), denormal,
		u.choose(u.lt(size, u.int(singleInfinity)), normal, special))
	return u.or(encoded, u.shl(u.shr(bits, 31), 15))
}

// halfFromBits is the inverse of halfBits, NaN payloads included.
func (f *function) halfFromBits(bits imp.Expr) imp.Expr {
	const smallestNormal, infinity = 0x0400, 0x7c00
	a, u, signed := f.on(prim.F32), f.on(prim.U32), f.on(prim.I32)
	bits = u.keep(bits)
	size := u.keep(u.and(bits, u.int(math.MaxInt16)))
	denormal := a.bits(a.mul(a.from(signed, signed.from(u, size)), a.float(0x1p-24)))
	gap := u.choose(u.lt(size, u.int(infinity)), u.int(biasGap<<23), u.int(singleInfinity-infinity<<droppedBits))
	decoded := u.choose(u.lt(size, u.int(smallestNormal)), denormal, u.add(u.shl(size, droppedBits), gap))
	return a.fromBits(u.or(decoded, u.shl(u.shr(bits, 15), 31)))
}

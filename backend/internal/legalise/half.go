package legalise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp/build"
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
	singleSign         = 0x80000000
)

const (
	droppedBits = 23 - 10  // of the significand
	biasGap     = 127 - 15 // between the exponents
)

var u32 = build.Uint32

func f32(x float64) Value { return build.Float(prim.F32, x) }

func (f *function) applyHalf(op prim.Op, args []Value) Value {
	switch op {
	case prim.Neg, prim.Abs, prim.Sgn, prim.Min, prim.Max, prim.Rem, prim.Copysign, prim.Select,
		prim.Floor, prim.Ceil, prim.Trunc, prim.Round, prim.Eq, prim.Ne, prim.Lt, prim.Le, prim.IsNaN, prim.IsInf:
		return f.apply(op, prim.F32, args...)
	case prim.Nextafter:
		return nextAfter(f.bind(args[0]), f.bind(args[1]), 16, f.halfBits, f.halfFromBits)
	case prim.Ldexp:
		// A factor of 2^60 already takes every f16 out of range, and none out of f32's.
		return f.roundToHalf(args[0].Mul(powerOfTwo(prim.F32, args[1].AtLeast(-60).AtMost(60))))
	case prim.Fma:
		// The product is exact, and the error of the sum is recovered exactly.
		product, addend := f.bind(args[0].Mul(args[1])), f.bind(args[2])
		sum := f.bind(product.Add(addend))
		share := f.bind(sum.Sub(product))
		lost := f.bind(product.Sub(sum.Sub(share)).Add(addend.Sub(share)))
		return f.roundToHalf(f.roundToOdd(sum, lost.Gt(f32(0)), lost.Negative()))
	default:
		return f.roundToHalf(f.apply(op, prim.F32, args...))
	}
}

// roundToOdd takes a rounded f32, and whether the exact value is above or below
// it. If so it returns the neighbour of that value whose last bit is set, from
// which rounding to f16 gives what rounding the exact value would.
func (f *function) roundToOdd(x, above, below Value) Value {
	above, below = f.bind(above), f.bind(below)
	bits := f.bind(x.Bits())
	nearerZero := bits.Lt(u32(singleSign)).Select(below, above)
	truncated := bits.Sub(nearerZero.Select(u32(1), u32(0)))
	return truncated.Or(above.Or(below).Select(u32(1), u32(0))).FromBits(prim.F32)
}

// doubleToHalf rounds an f64 once.
func (f *function) doubleToHalf(x Value) Value {
	x = f.bind(x)
	near := f.bind(x.To(prim.F32))
	back := f.bind(near.To(prim.F64))
	return f.roundToHalf(f.roundToOdd(near, back.Lt(x), x.Lt(back)))
}

// roundToHalf rounds an f32 to the nearest f16, ties to even.
func (f *function) roundToHalf(x Value) Value {
	const kept = -1 << droppedBits
	bits := f.bind(x.Bits())
	size := f.bind(bits.Mask(singleMagnitude))

	lastBit := size.Shr(u32(droppedBits)).Mask(1)
	normal := size.Plus(1<<(droppedBits-1) - 1).Add(lastBit).Mask(kept)
	steps := build.Op(prim.Round, prim.F32, size.FromBits(prim.F32).Mul(f32(0x1p24)))
	denormal := steps.Mul(f32(0x1p-24)).Bits()
	nan := size.Or(u32(singleQuietBit)).Mask(kept)

	rounded := size.Lt(u32(halfOverflow)).Select(
		size.Lt(u32(smallestNormalHalf)).Select(denormal, normal),
		size.Exceeds(singleInfinity).Select(nan, u32(singleInfinity)))
	return rounded.Or(bits.Mask(singleSign)).FromBits(prim.F32)
}

// halfBits returns the bits of an f16 in a u32.
func (f *function) halfBits(x Value) Value {
	bits := f.bind(x.Bits())
	size := f.bind(bits.Mask(singleMagnitude))
	small := size.AtMost(smallestNormalHalf).FromBits(prim.F32)
	denormal := small.Mul(f32(0x1p24)).To(prim.I32).To(prim.U32)
	normal := size.Shr(u32(droppedBits)).Sub(u32(biasGap << 10))
	special := size.Shr(u32(droppedBits)).Mask(math.MaxInt16)
	encoded := size.Lt(u32(smallestNormalHalf)).Select(denormal, size.Lt(u32(singleInfinity)).Select(normal, special))
	return encoded.Or(bits.Shr(u32(31)).Shl(u32(15)))
}

// halfFromBits is the inverse of halfBits, NaN payloads included.
func (f *function) halfFromBits(bits Value) Value {
	const smallestNormal, infinity = 0x0400, 0x7c00
	bits = f.bind(bits)
	size := f.bind(bits.Mask(math.MaxInt16))
	denormal := size.To(prim.I32).To(prim.F32).Mul(f32(0x1p-24)).Bits()
	gap := size.Lt(u32(infinity)).Select(u32(biasGap<<23), u32(singleInfinity-infinity<<droppedBits))
	decoded := size.Lt(u32(smallestNormal)).Select(denormal, size.Shl(u32(droppedBits)).Add(gap))
	return decoded.Or(bits.Shr(u32(15)).Shl(u32(31))).FromBits(prim.F32)
}

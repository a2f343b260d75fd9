package legalise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// expandFloat builds an f32 or f64 operator that the device lacks. Its operands
// are bound.
func (f *function) expandFloat(op prim.Op, args []Value) Value {
	x, y := args[0], args[len(args)-1]
	one := build.Float(x.Type, 1)
	switch op {
	case prim.Min:
		return x.IsNaN().Or(y.Lt(x)).Select(y, x)
	case prim.Max:
		return x.IsNaN().Or(x.Lt(y)).Select(y, x)
	case prim.Sgn:
		return x.Gt(build.Zero(x.Type)).Select(one, x.Negative().Select(one.Neg(), x.Abs()))
	case prim.Trunc:
		return x.Negative().Select(build.Op(prim.Ceil, x.Type, x), build.Op(prim.Floor, x.Type, x))
	case prim.Round:
		// An addition does the rounding: from this size up, a float has no fraction.
		_, fraction := format(x.Type)
		whole := build.Float(x.Type, float64(int64(1)<<fraction))
		return x.Abs().Lt(whole).Select(f.apply(prim.Copysign, x.Type, x.Abs().Add(whole).Sub(whole), x), x)
	case prim.Rsqrt:
		if x.Type == prim.F64 { // A device's own operators need only be near enough for an f32.
			return f.apply(prim.Div, x.Type, one, f.apply(prim.Sqrt, x.Type, x))
		}
		return one.Div(build.Op(prim.Sqrt, x.Type, x))
	case prim.Copysign:
		return x.Bits().Mask(^topBit(x.Type)).Or(y.Bits().Mask(topBit(x.Type))).FromBits(x.Type)
	case prim.Nextafter:
		return nextAfter(x, y, x.Type.Bits(), Value.Bits, func(bits Value) Value { return bits.FromBits(x.Type) })
	case prim.Ldexp:
		return f.scale(x, y)
	default:
		return f.callLibrary(op, args)
	}
}

// correctlyRounded builds Div or Sqrt for a device that only approximates it.
func (f *function) correctlyRounded(op prim.Op, args []Value) Value {
	if divisor, known := args[len(args)-1].Constant(); known && op == prim.Div {
		// Both this power of two and its inverse are normal in either width.
		if fraction, exponent := math.Frexp(divisor.Float()); math.Abs(fraction) == 0.5 && -125 < exponent && exponent < 125 {
			return args[0].Mul(build.Float(divisor.Type, 1/divisor.Float()))
		}
	}
	return f.callLibrary(op, args)
}

// topBit is the number that has the highest bit of a type set, and no lower one.
func topBit(t prim.Type) int64 { return -1 << (t.Bits() - 1) }

// nextAfter steps the bits of x towards y, in a format of the given width that
// encode and decode lead to and from.
func nextAfter(x, y Value, width int, encode, decode func(Value) Value) Value {
	zero, bits := build.Zero(x.Type), encode(x)
	one := build.IntOf(bits.Type, 1)
	outwards := x.Lt(y).Eq(x.Gt(zero))
	stepped := bits.Add(outwards.Select(one, one.Neg()))
	smallest := y.Negative().Select(build.IntOf(bits.Type, 1<<(width-1)|1), one)
	next := decode(x.Eq(zero).Select(smallest, stepped))
	return x.IsNaN().Select(x, y.IsNaN().Or(x.Eq(y)).Select(y, next))
}

// format returns the largest exponent of f32 or f64, which is also its bias, and
// the number of stored bits in its significand.
func format(t prim.Type) (maxExponent, fraction int64) {
	if t == prim.F32 {
		return 127, 23
	}
	return 1023, 52
}

// powerOfTwo builds the float 2^n for an i32 in the range of normal exponents.
func powerOfTwo(t prim.Type, n Value) Value {
	bias, fraction := format(t)
	return n.Plus(bias).To(t.Unsigned()).Shl(build.Int(fraction)).FromBits(t)
}

// scale builds x * 2^n in three factors, since 2^n itself may be out of range. A
// downward step stops a significand short of the smallest exponent, so that only
// the last product can round a result that is not zero.
func (f *function) scale(x, n Value) Value {
	highest, fraction := format(x.Type)
	lowest := 1 - highest
	for range 2 {
		down := n.Lt(build.Int32(lowest)).Select(build.Int32(lowest+fraction+1), build.Int32(0))
		step := f.bind(n.Exceeds(highest).Select(build.Int32(highest), down))
		x, n = x.Mul(powerOfTwo(x.Type, step)), f.bind(n.Sub(step))
	}
	return x.Mul(powerOfTwo(x.Type, n.AtLeast(lowest).AtMost(highest)))
}

package legalise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// convert builds prim.Convert. An x that stands for an f16 is an f32.
func (f *function) convert(from, to prim.Type, x Value) Value {
	switch {
	case from == to:
		return x
	case from == prim.F16:
		return f.convert(prim.F32, to, x)
	case to == prim.F16 && from == prim.F64:
		return f.doubleToHalf(x)
	case to == prim.F16:
		// An integer that f32 must round is far beyond the largest f16.
		return f.roundToHalf(f.convert(from, prim.F32, x))
	case to == prim.Bool:
		return x.NonZero()
	case from == prim.Bool:
		return x.Select(build.Bool(true).To(to), build.Zero(to))
	case from.IsFloat() && to.IsInt():
		return f.floatToInt(to, x)
	default:
		return x.To(to)
	}
}

// floatToInt builds prim.Convert from a float to an integer. Drivers define it only for a
// float that fits, and may drop a bounds check on the result otherwise. So any other float is
// first replaced, under a branch that leaves the usual case one comparison.
func (f *function) floatToInt(to prim.Type, x Value) Value {
	if _, known := x.Constant(); known {
		return x.To(to)
	}
	signed := max(to.Signed(), prim.I32)
	modulus := math.Ldexp(1, signed.Bits())
	x = f.Var("", x)
	fits := x.Abs().Lt(build.Float(x.Type, modulus/2))
	switch zero := build.Zero(x.Type); {
	case f.inLibrary:
		// Its numbers fit unless they are NaN or infinite.
		x = fits.Select(x, zero)
	case to == signed:
		f.If(fits.Not(), func() {
			f.Set(x, x.Abs().Lt(build.Float(x.Type, math.Inf(1))).Select(build.Float(x.Type, -modulus/2), zero))
		})
	default:
		f.If(fits.Not(), func() { f.Set(x, f.reduceModulo(x, modulus)) })
	}
	return x.To(signed).To(to)
}

// reduceModulo brings the whole part of x into [-modulus/2, modulus/2), and gives zero if x is not
// finite. Every step is exact, as the modulus is a power of two and x is at least half of it in size.
func (f *function) reduceModulo(x Value, modulus float64) Value {
	t := x.Type
	whole := f.bind(f.apply(prim.Trunc, t, x))
	multiples := build.Op(prim.Floor, t, whole.Mul(build.Float(t, 1/modulus)))
	rest := f.bind(whole.Sub(multiples.Mul(build.Float(t, modulus))))
	upper := rest.IsNaN().Select(build.Zero(t), rest.Sub(build.Float(t, modulus)))
	return rest.Lt(build.Float(t, modulus/2)).Select(rest, upper)
}

// bitcast builds prim.Bitcast.
func (f *function) bitcast(from, to prim.Type, x Value) Value {
	switch {
	case from == to:
		return x
	case storageType(from) != from:
		return f.bitcast(storageType(from), to, f.encode(from, x))
	case storageType(to) != to:
		return f.decode(to, f.bitcast(from, storageType(to), x))
	case from.IsInt() && to.IsInt():
		return x.To(to)
	default:
		return x.Bitcast(to)
	}
}

// encode turns a value of type t into its storageType.
func (f *function) encode(t prim.Type, x Value) Value {
	if t == prim.F16 {
		return f.halfBits(x).To(prim.U16)
	}
	return f.convert(t, storageType(t), x)
}

// decode turns what encode made, perhaps since widened, back into a value of type t.
func (f *function) decode(t prim.Type, stored Value) Value {
	if t == prim.F16 {
		return f.halfFromBits(stored.To(prim.U32))
	}
	return f.convert(stored.Type, t, stored)
}

package legalise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func zeroOf(t prim.Type) imp.Expr { return constant(prim.FromBits(t, 0)) }

// convert builds prim.Convert.
func (f *function) convert(from, to prim.Type, x imp.Expr) imp.Expr {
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
		return f.on(from).ne(x, zeroOf(from))
	case from == prim.Bool:
		return f.on(to).choose(x, constant(prim.Convert(to, prim.BoolValue(true))), zeroOf(to))
	case from.IsFloat() && to.IsInt():
		return f.floatToInt(from, to, x)
	default:
		return f.coreConvert(from, to, x)
	}
}

// floatToInt builds prim.Convert from a float to an integer. Drivers define it only for a
// float that fits, and may drop a bounds check on the result otherwise. So any other float is
// first reduced, under a branch that leaves the usual case one comparison.
func (f *function) floatToInt(from, to prim.Type, x imp.Expr) imp.Expr {
	if _, known := constantOf(x); known {
		return f.coreConvert(from, to, x)
	}
	a, signed := f.on(from), max(to.Signed(), prim.I32)
	modulus := math.Ldexp(1, signed.Bits())
	name := f.temporary(from)
	f.assign(name, x)
	x = imp.Var(name)
	fits := a.lt(a.op(prim.Abs, x), a.float(modulus/2))
	if f.inLibrary {
		// Its numbers fit unless they are NaN or infinite.
		x = a.choose(fits, x, a.float(0))
	} else {
		f.when(f.on(prim.Bool).not(fits), f.Collect(func() { f.assign(name, a.reduceModulo(x, modulus)) })...)
	}
	return f.on(to).from(f.on(signed), f.coreConvert(from, signed, x))
}

// reduceModulo brings the whole part of x into [-modulus/2, modulus/2), and gives zero if x is not
// finite. Every step is exact, as the modulus is a power of two and x is at least half of it in size.
func (a arithmetic) reduceModulo(x imp.Expr, modulus float64) imp.Expr {
	whole := a.keep(a.op(prim.Trunc, x))
	rest := a.keep(a.sub(whole, a.mul(a.op(prim.Floor, a.mul(whole, a.float(1/modulus))), a.float(modulus))))
	upper := a.choose(a.op(prim.IsNaN, rest), a.float(0), a.sub(rest, a.float(modulus)))
	return a.choose(a.lt(rest, a.float(modulus/2)), rest, upper)
}

func (f *function) coreConvert(from, to prim.Type, x imp.Expr) imp.Expr {
	if value, ok := constantOf(x); ok {
		return constant(prim.Convert(to, value))
	}
	f.needs.types[from], f.needs.types[to] = true, true
	return &imp.Convert{From: from, To: to, Value: x}
}

// bitcast builds prim.Bitcast.
func (f *function) bitcast(from, to prim.Type, x imp.Expr) imp.Expr {
	switch {
	case from == to:
		return x
	case storageType(from) != from:
		return f.bitcast(storageType(from), to, f.encode(from, x))
	case storageType(to) != to:
		return f.decode(to, storageType(to), f.bitcast(from, storageType(to), x))
	case from.IsInt() && to.IsInt():
		return f.coreConvert(from, to, x)
	}
	if value, ok := constantOf(x); ok {
		return constant(prim.Bitcast(to, value))
	}
	f.needs.types[from], f.needs.types[to] = true, true
	return &imp.Bitcast{From: from, To: to, Value: x}
}

// encode turns a value of type t into its storageType.
func (f *function) encode(t prim.Type, x imp.Expr) imp.Expr {
	if t == prim.F16 {
		return f.coreConvert(prim.U32, prim.U16, f.halfBits(x))
	}
	return f.convert(t, storageType(t), x)
}

// decode turns what encode made, perhaps since widened, back into a value of type t.
func (f *function) decode(t, stored prim.Type, x imp.Expr) imp.Expr {
	if t == prim.F16 {
		return f.halfFromBits(f.convert(stored, prim.U32, x))
	}
	return f.convert(stored, t, x)
}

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
		return f.on(from).truncate(to, x)
	default:
		return f.coreConvert(from, to, x)
	}
}

// truncate converts a float to an integer. NaN and the infinities give zero. What
// is out of range is up to the device, but a negative number or one too large for
// a narrow type wraps, as programs written for CPUs expect.
func (a arithmetic) truncate(to prim.Type, x imp.Expr) imp.Expr {
	f, zero := a.f, a.float(0)
	x = a.keep(x)
	finite := a.choose(a.lt(a.op(prim.Abs, x), a.float(math.Inf(1))), x, zero)
	switch {
	case to.Bits() < 32:
		return f.coreConvert(prim.I32, to, a.wholePart(prim.I32, finite))
	case to.IsSigned():
		return a.wholePart(to, finite)
	}
	u := f.on(to)
	size := u.keep(a.wholePart(to, a.op(prim.Abs, finite)))
	return u.choose(a.lt(x, zero), u.op(prim.Neg, size), size)
}

// wholePart converts a finite float, which is not negative if the type is unsigned. A guard
// first brings it into range, so that the result is what C gives on x86: the lowest number
// of a signed type, and the low bits for an unsigned one. The scalar library needs none.
func (a arithmetic) wholePart(to prim.Type, x imp.Expr) imp.Expr {
	if count := math.Ldexp(1, to.Bits()); a.f.GuardConversions && !a.f.inLibrary {
		if x = a.keep(x); to.IsSigned() {
			x = a.choose(a.lt(a.op(prim.Abs, x), a.float(count/2)), x, a.float(-count/2))
		} else {
			x = a.sub(x, a.mul(a.op(prim.Floor, a.mul(x, a.float(1/count))), a.float(count)))
		}
	}
	return a.f.coreConvert(a.t, to, x)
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

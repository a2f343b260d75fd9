package narrow

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

func isDivision(e *imp.Apply) bool {
	return e.Type.IsInt() && e.Type.Bits() >= 32 && e.Op.Divides()
}

// divideNarrow builds a 64-bit division as an i32, or returns nil if it cannot.
func (f *function) divideNarrow(e *imp.Apply) imp.Expr {
	if !f.exact(e.Type, e.Args[0]) {
		return nil
	}
	d := f.divisor(e.Args[1], prim.I32)
	if d == nil && !f.exact(e.Type, e.Args[1]) {
		return nil
	}
	return f.divide(e, prim.I32, d, f.low)
}

// divide builds the division e in the type t, to which operand brings its operands.
// It multiplies if it is given the divisor's parameters.
func (f *function) divide(e *imp.Apply, t prim.Type, d *divisor, operand func(imp.Expr) imp.Expr) imp.Expr {
	arg := func(i int) build.Value { return build.Value{Expr: operand(e.Args[i]), Type: t} }
	x, dividend := arg(0), f.rangeOf(e.Args[0])
	if d == nil && dividend.NonNegative() && f.rangeOf(e.Args[1]).NonNegative() {
		// It needs no care for signs.
		return convert(t.Unsigned(), t, build.Op(e.Op, t.Unsigned(), unsigned(x), unsigned(arg(1))).Expr)
	} else if d == nil {
		return build.Op(e.Op, t, x, arg(1)).Expr
	}
	x = f.out.Let("", x)
	var quotient build.Value
	switch {
	case !t.IsSigned():
		quotient = f.multiply(d, x, !dividend.NonNegative() || t == prim.U32 && !fitsI32(dividend))
	case dividend.NonNegative():
		quotient = f.multiply(d, x, false)
	case e.Op == prim.Div || e.Op == prim.Mod:
		// For x < 0, x div d is ^(^x div d), and ^x is not negative.
		sign := f.out.Let("", x.Shr(build.Int(int64(t.Bits()-1))))
		quotient = sign.Xor(f.multiply(d, x.Xor(sign), false))
	default:
		size := f.out.Let("", f.multiply(d, x.Abs(), false))
		quotient = x.Negative().Select(size.Neg(), size)
	}
	if e.Op == prim.Mod || e.Op == prim.Rem {
		return x.Sub(quotient.Mul(arg(1))).Expr
	}
	return quotient.Expr
}

func unsigned(x build.Value) build.Value {
	return build.Value{Expr: convert(x.Type, x.Type.Unsigned(), x.Expr), Type: x.Type.Unsigned()}
}

// multiply divides the bits of a number, read as unsigned, by d. Unless large, they are at most the top bit.
func (f *function) multiply(d *divisor, number build.Value, large bool) build.Value {
	x := f.out.Let("", unsigned(number))
	high, shift := build.Op(prim.MulHi, x.Type, x, d.multiplier), d.shift.To(x.Type)
	if !large {
		return high.Add(x).Shr(shift).To(number.Type)
	}
	// The sum has a bit too many, so the first halving comes before it.
	high, first := f.out.Let("", high), f.out.Let("", shift.AtMost(1))
	return high.Add(x.Sub(high).Shr(first)).Shr(shift.Sub(first)).To(number.Type)
}

// divisor returns the parameters for dividing a t by y, or nil unless y is the same
// throughout a launch and suits this one. The driver does better with a constant.
func (f *function) divisor(y imp.Expr, t prim.Type) *divisor {
	if !f.inKernel || f.rangeOf(y).IsPoint() {
		return nil
	}
	budget := largestInvariant
	value := f.invariant(y, &budget)
	if value == nil {
		return nil
	}
	d := divisor{value: convert(f.typeOf(y), prim.I64, value), width: t.Bits()}
	g := f.guard
	if i := slices.IndexFunc(g.divisors, func(known divisor) bool { return known.width == d.width && imp.Equal(known.value, d.value) }); i >= 0 {
		return &g.divisors[i]
	}
	if !d.suits(f.launch.Scalars) {
		return nil
	}
	d.multiplier, d.shift = f.out.Param("magic", t.Unsigned(), imp.NoSpace), f.out.Param("shift", prim.U32, imp.NoSpace)
	g.divisors = append(g.divisors, d)
	return &d
}

// largestInvariant bounds the nodes that the host evaluates for a divisor.
const largestInvariant = 48

// invariant returns an integer or bool in terms of constants and the positions of
// the kernel's parameters, or nil.
func (f *function) invariant(expr imp.Expr, budget *int) imp.Expr {
	t := f.typeOf(expr)
	if *budget--; *budget < 0 || t.IsFloat() {
		return nil
	}
	if s := f.rangeOf(expr); s.IsPoint() {
		return imp.Int(t, s.Lo)
	}
	switch e := f.chosen(expr).(type) { // partial
	case *imp.Ref:
		if v := &f.vars[e.Var]; v.parameter {
			return imp.Var(imp.Name(slices.IndexFunc(f.params, func(param imp.Decl) bool { return param.Name == e.Var })))
		} else if !v.fixed && len(v.values) == 1 && !v.counts {
			return f.invariant(v.values[0], budget)
		}
	case *imp.Convert:
		if x := f.invariant(e.Value, budget); x != nil {
			return convert(e.From, e.To, x)
		}
	case *imp.Apply:
		args := make([]imp.Expr, len(e.Args))
		for i, arg := range e.Args {
			if args[i] = f.invariant(arg, budget); args[i] == nil {
				return nil
			}
		}
		return imp.Op(e.Op, e.Type, args...)
	}
	return nil
}

package narrow

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func isDivision(e *imp.Apply) bool {
	return e.Type.IsInt() && e.Type.Bits() >= 32 && (e.Op == prim.Div || e.Op == prim.Mod || e.Op == prim.Quot || e.Op == prim.Rem)
}

// divideNarrow builds a 64-bit division as an i32, or returns nil if it cannot.
func (f *function) divideNarrow(e *imp.Apply) imp.Expr {
	x, y := f.rangeOf(e.Args[0]), f.rangeOf(e.Args[1])
	if !fitsI32(x) || !x.Ordered(e.Type) {
		return nil
	}
	d := f.divisor(e.Args[1], 32)
	if d == nil && (!fitsI32(y) || !y.Ordered(e.Type)) {
		return nil
	}
	return f.divide(e, prim.I32, d, f.low)
}

// divide builds the division e in the type t, to which operand brings its operands.
// It multiplies if it is given the divisor's parameters.
func (f *function) divide(e *imp.Apply, t prim.Type, d *divisor, operand func(imp.Expr) imp.Expr) imp.Expr {
	u := t.Unsigned()
	x := operand(e.Args[0])
	natural := f.rangeOf(e.Args[0]).NonNegative()
	remainder := e.Op == prim.Mod || e.Op == prim.Rem
	if d == nil {
		if natural && f.rangeOf(e.Args[1]).NonNegative() {
			// It needs no care for signs.
			return convert(u, t, imp.Op(e.Op, u, convert(t, u, x), convert(t, u, operand(e.Args[1]))))
		}
		return imp.Op(e.Op, t, x, operand(e.Args[1]))
	}
	x = f.keep(t, x)
	rest := func(quotient imp.Expr) imp.Expr {
		return imp.Op(prim.Sub, t, x, imp.Op(prim.Mul, t, quotient, operand(e.Args[1])))
	}
	var quotient imp.Expr
	switch {
	case !t.IsSigned():
		quotient = f.multiply(d, x, !natural || t == prim.U32 && !fitsI32(f.rangeOf(e.Args[0])))
	case natural:
		quotient = convert(u, t, f.multiply(d, convert(t, u, x), false))
	case e.Op == prim.Div || e.Op == prim.Mod:
		// For x < 0, x div d is ^(^x div d), and ^x is not negative.
		sign := f.keep(t, imp.Op(prim.Shr, t, x, imp.Int(t, int64(t.Bits()-1))))
		quotient = imp.Op(prim.Xor, t, sign, convert(u, t, f.multiply(d, convert(t, u, imp.Op(prim.Xor, t, x, sign)), false)))
	default:
		size := f.keep(t, convert(u, t, f.multiply(d, convert(t, u, imp.Op(prim.Abs, t, x)), false)))
		quotient = imp.Op(prim.Select, t, imp.Op(prim.Lt, t, x, imp.Int(t, 0)), imp.Op(prim.Neg, t, size), size)
	}
	if remainder {
		return rest(quotient)
	}
	return quotient
}

// multiply divides an unsigned x by d. Unless large, x is at most the top bit.
func (f *function) multiply(d *divisor, x imp.Expr, large bool) imp.Expr {
	u := prim.U32
	if d.width == 64 {
		u = prim.U64
	}
	x = f.keep(u, x)
	high, shift := imp.Op(prim.MulHi, u, x, imp.Var(d.multiplier)), convert(prim.U32, u, imp.Var(d.shift))
	if !large {
		return imp.Op(prim.Shr, u, imp.Op(prim.Add, u, high, x), shift)
	}
	// The sum has a bit too many, so the first halving comes before it.
	high = f.keep(u, high)
	first := f.keep(u, imp.Op(prim.Min, u, shift, imp.Int(u, 1)))
	sum := imp.Op(prim.Add, u, high, imp.Op(prim.Shr, u, imp.Op(prim.Sub, u, x, high), first))
	return imp.Op(prim.Shr, u, sum, imp.Op(prim.Sub, u, shift, first))
}

// divisor returns the parameters for dividing by y, or nil unless y is the same
// throughout a launch and suits this one. The driver does better with a constant.
func (f *function) divisor(y imp.Expr, width int) *divisor {
	if !f.inKernel || f.rangeOf(y).IsPoint() {
		return nil
	}
	budget := largestInvariant
	value := f.invariant(y, &budget)
	if value == nil {
		return nil
	}
	d := divisor{value: convert(f.typeOf(y), prim.I64, value), width: width}
	g := f.guard
	if i := slices.IndexFunc(g.divisors, func(known divisor) bool { return known.width == width && imp.Equal(known.value, d.value) }); i >= 0 {
		return &g.divisors[i]
	}
	if !d.suits(f.launch.Scalars) {
		return nil
	}
	multiplier := prim.U32
	if width == 64 {
		multiplier = prim.U64
	}
	d.multiplier, d.shift = f.declare(&f.gained, "magic", multiplier), f.declare(&f.gained, "shift", prim.U32)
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
	switch e := f.chosen(expr).(type) {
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
	default:
	}
	return nil
}

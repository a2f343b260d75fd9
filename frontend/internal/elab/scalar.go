package elab

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// op applies a scalar operator. It folds just enough that checks which cannot
// fail are never emitted, and that sizes keep their atoms.
func (f *function) op(op prim.Op, args ...ir.Atom) ir.Atom {
	t := f.elem(args[len(args)-1])
	if op == prim.Ldexp {
		t = f.elem(args[0])
	}
	if !slices.ContainsFunc(args, ir.Atom.IsVar) {
		values := make([]prim.Value, len(args))
		for i, a := range args {
			values[i] = a.Const
		}
		return ir.Const(prim.Eval(op, t, values...))
	}
	if op == prim.Select && !args[0].IsVar() {
		if args[0].Const.Bool() {
			return args[1]
		}
		return args[2]
	}
	if t == prim.I64 && len(args) == 2 {
		if folded := f.foldSizes(op, args[0], args[1]); present(folded) {
			return folded
		}
	}
	return f.let(ir.Scalar(op.Result(t)), &ir.Apply{Op: op, Type: t, Args: args})
}

// foldSizes returns the zero Atom if it has no answer.
func (f *function) foldSizes(op prim.Op, a, b ir.Atom) ir.Atom {
	switch {
	case (op == prim.Add || op == prim.Sub) && b.Is(0), op == prim.Mul && b.Is(1):
		return a
	case op == prim.Add && a.Is(0), op == prim.Mul && a.Is(1):
		return b
	case (op == prim.Eq || op == prim.Le) && a == b,
		op == prim.Le && a.Is(0) && f.natural(b),
		op == prim.Lt && f.fact(a).below == b:
		return ir.Bool(true)
	}
	return ir.Atom{}
}

// and and or are for the conditions of checks and patterns.
func (f *function) and(a, b ir.Atom) ir.Atom {
	switch {
	case a == ir.Bool(true) || b == ir.Bool(false):
		return b
	case b == ir.Bool(true) || a == ir.Bool(false):
		return a
	}
	return f.op(prim.And, a, b)
}

func (f *function) or(a, b ir.Atom) ir.Atom {
	switch {
	case a == ir.Bool(false) || b == ir.Bool(true):
		return b
	case b == ir.Bool(false) || a == ir.Bool(true):
		return a
	}
	return f.op(prim.Or, a, b)
}

func (f *function) convert(to prim.Type, a ir.Atom) ir.Atom {
	from := f.elem(a)
	switch {
	case from == to:
		return a
	case !a.IsVar():
		return ir.Const(prim.Convert(to, a.Const))
	}
	natural := to == prim.I64 && from.IsInt() && (from.IsSigned() && f.natural(a) || !from.IsSigned() && from != prim.U64)
	converted := f.let(ir.Scalar(to), &ir.Convert{Value: a})
	f.fact(converted).natural = natural
	return converted
}

// product multiplies the sizes of an array.
func (f *function) product(sizes ...ir.Atom) ir.Atom { return f.total(prim.Mul, sizes) }

// total combines sizes of arrays that exist, so that the result cannot overflow.
func (f *function) total(op prim.Op, sizes []ir.Atom) ir.Atom {
	before := f.mark()
	total := sizes[0]
	for _, size := range sizes[1:] {
		total = f.op(op, total, size)
	}
	if total.Name > before {
		if certs := f.proof(sizes...); certs != nil {
			total = f.certify(total, certs)
		}
		f.fact(total).natural = true
	}
	return total
}

// checkedOp is op as the language has it: partial on integers. On floats % is C's fmod,
// as in programs that the reference compiler has compiled.
func (f *function) checkedOp(op prim.Op, args ...ir.Atom) ir.Atom {
	if op == prim.Mod && f.elem(args[0]).IsFloat() {
		op = prim.Rem
	}
	if op == prim.Shl || op == prim.Shr {
		return f.shift(op, args[0], args[1])
	}
	var certs []ir.Name
	if t := f.elem(args[0]); t.IsInt() && !f.unsafe {
		zero := ir.Const(prim.Value{Type: t})
		switch {
		case op.Divides():
			certs = f.check(f.op(prim.Ne, args[1], zero), "division by zero")
		case op == prim.Pow && t.IsSigned():
			certs = f.check(f.op(prim.Le, zero, args[1]), "negative exponent")
		}
	}
	if certs == nil {
		return f.op(op, args...)
	}
	t := f.elem(args[0])
	return f.let(ir.Scalar(t), &ir.Apply{Op: op, Type: t, Args: args}, certs...)
}

// shift is undefined from the width on. A count that is written so shifts all bits out, since
// (1u64 << 64) - 1 is meant as a mask, and is one with the reference compiler.
func (f *function) shift(op prim.Op, x, by ir.Atom) ir.Atom {
	t := f.elem(x)
	if n, constant := by.Int(); constant && n >= int64(t.Bits()) {
		x, by = f.op(op, x, ir.Const(prim.IntValue(t, int64(t.Bits()-1)))), ir.Const(prim.IntValue(t, 1))
	}
	return f.op(op, x, by)
}

// shiftRightAs shifts the bits of x as if they were of the type t.
func (f *function) shiftRightAs(t prim.Type, x, by ir.Atom) ir.Atom {
	return f.convert(f.elem(x), f.shift(prim.Shr, f.convert(t, x), f.convert(t, by)))
}

// equal compares two values of one type, leaf by leaf.
func (f *function) equal(a, b value) ir.Atom {
	all, others := ir.Bool(true), atoms(b)
	for i, x := range atoms(a) {
		y := others[i]
		if dims := f.dims(x); len(dims) > 0 {
			all = f.and(all, atomOf(f.branch(f.sameSizes(dims, f.dims(y)), nil, nil,
				func() value { return leaf(f.equalArrays(x, y)) },
				func() value { return leaf(ir.Bool(false)) })))
		} else if f.elem(x) != prim.Unit {
			all = f.and(all, f.op(prim.Eq, x, y))
		}
	}
	return all
}

func (f *function) equalArrays(x, y ir.Atom) ir.Atom {
	flat := []ir.Atom{f.product(f.dims(x)...)}
	xs, ys := leaf(f.conform(x, flat)), leaf(f.conform(y, flat))
	both := func(a, b value) value { return leaf(f.op(prim.And, atomOf(a), atomOf(b))) }
	return atomOf(f.fold(flat[0], leaf(ir.Bool(true)), both, commutativeReduction, func(i ir.Atom) value {
		return leaf(f.equal(f.row(xs, i), f.row(ys, i)))
	}))
}

package elab

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// builtin is an overloaded operator or a value of the intrinsics module, which
// the prelude's intrinsics.fut describes.
type builtin struct {
	name  string
	arity int
	eval  builtinFunc
}

// builtinFunc gets a closure that has all its arguments.
type builtinFunc func(f *function, c *closure) value

func (f *function) builtinNamed(name string) *builtin {
	if b := f.builtins[name]; b != nil {
		return b
	}
	for _, find := range []func(string) (int, builtinFunc){scalarBuiltin, arrayBuiltin, parallelBuiltin, accumulatorBuiltin, differentiationBuiltin} {
		if arity, eval := find(name); eval != nil {
			put(&f.builtins, name, &builtin{name, arity, eval})
			return f.builtins[name]
		}
	}
	panic("elab: no intrinsic is called " + name)
}

// operatorNamed finds the operator that an intrinsic is. Most have its name.
func operatorNamed(name string) (prim.Op, bool) {
	switch name {
	case "+":
		return prim.Add, true
	case "-", "subtract":
		return prim.Sub, true
	case "*", "multiply":
		return prim.Mul, true
	case "/", "divide":
		return prim.Div, true
	case "%", "modulo":
		return prim.Mod, true
	case "**", "power":
		return prim.Pow, true
	case "//", "quotient":
		return prim.Quot, true
	case "%%", "remainder":
		return prim.Rem, true
	case "&", "&&", "bit_and":
		return prim.And, true
	case "|", "||", "bit_or":
		return prim.Or, true
	case "^", "bit_xor":
		return prim.Xor, true
	case "<<", "shift_left":
		return prim.Shl, true
	case ">>", "shift_right":
		return prim.Shr, true
	case "<", "less":
		return prim.Lt, true
	case "<=", "less_equal":
		return prim.Le, true
	case "negate":
		return prim.Neg, true
	case "complement":
		return prim.Not, true
	}
	return prim.OpNamed(name)
}

func scalarBuiltin(name string) (int, builtinFunc) {
	scalars := func(arity int, eval func(f *function, x []ir.Atom) ir.Atom) (int, builtinFunc) {
		return arity, func(f *function, c *closure) value { return leaf(eval(f, atoms(tuple(c.args)))) }
	}
	switch name {
	case "==", "equal":
		return 2, func(f *function, c *closure) value {
			return leaf(f.equal(f.comparable(c.args[0], c.args[1], c.types[0])))
		}
	case "!=":
		return 2, func(f *function, c *closure) value {
			if x := atoms(tuple(c.args)); len(x) == 2 && !f.hasArray(c.args[0]) && f.elem(x[0]) != prim.Unit {
				return leaf(f.op(prim.Ne, x...))
			}
			return leaf(f.op(prim.Not, f.equal(f.comparable(c.args[0], c.args[1], c.types[0]))))
		}
	case ">":
		return scalars(2, func(f *function, x []ir.Atom) ir.Atom { return f.op(prim.Lt, x[1], x[0]) })
	case ">=":
		return scalars(2, func(f *function, x []ir.Atom) ir.Atom { return f.op(prim.Le, x[1], x[0]) })
	case "shift_right_logical":
		return scalars(2, func(f *function, x []ir.Atom) ir.Atom { return f.shiftRightAs(f.elem(x[0]).Unsigned(), x[0], x[1]) })
	case "shift_right_arithmetic":
		return scalars(2, func(f *function, x []ir.Atom) ir.Atom { return f.shiftRightAs(f.elem(x[0]).Signed(), x[0], x[1]) })
	case "mad":
		return scalars(3, func(f *function, x []ir.Atom) ir.Atom { return f.op(prim.Add, f.op(prim.Mul, x[0], x[1]), x[2]) })
	case "convert":
		return 1, func(f *function, c *closure) value {
			to, x := c.types[1].elem, atomOf(c.args[0])
			if from := f.elem(x); from.IsSigned() && to.IsInt() && !to.IsSigned() && to.Size() > from.Size() {
				x = f.convert(from.Unsigned(), x) // u32.i8 (-1) is 255
			}
			return leaf(f.convert(to, x))
		}
	case "to_bits", "from_bits":
		return 1, func(f *function, c *closure) value {
			to, x := c.types[1].elem, atomOf(c.args[0])
			if !x.IsVar() {
				return leaf(ir.Const(prim.Bitcast(to, x.Const)))
			}
			return leaf(f.let(ir.Scalar(to), &ir.Bitcast{Value: x}))
		}
	}
	if op, ok := operatorNamed(name); ok {
		return scalars(op.Arity(), func(f *function, x []ir.Atom) ir.Atom { return f.checkedOp(op, x...) })
	}
	return 0, nil
}

func parallelBuiltin(name string) (int, builtinFunc) {
	fold := func(kind foldKind) builtinFunc {
		return func(f *function, c *closure) value {
			xs := c.args[2]
			return f.fold(f.length(xs), f.padded(c.args[1], c.types[0]), f.combining(c.args[0], c.types[0]), kind,
				func(i ir.Atom) value { return f.row(xs, i) })
		}
	}
	switch name {
	case "map":
		return 2, func(f *function, c *closure) value {
			xs := c.args[1]
			return f.tabulate(f.length(xs), c.types[1], func(i ir.Atom) value { return f.applyPadded(c.types[1], c.args[0], f.row(xs, i)) })
		}
	case "reduce":
		return 3, fold(reduction)
	case "reduce_comm":
		return 3, fold(commutativeReduction)
	case "scan":
		return 3, fold(inclusiveScan)
	case "scatter", "scatter_2d", "scatter_3d":
		return 3, func(f *function, c *closure) value { return f.scatter(c.args[0], c.args[1], c.args[2], nil, nil) }
	case "hist", "hist_2d", "hist_3d":
		return 5, func(f *function, c *closure) value {
			return f.scatter(c.args[0], c.args[3], c.args[4], f.padded(c.args[2], c.types[0]), f.combining(c.args[1], c.types[0]))
		}
	}
	return 0, nil
}

// combining returns the operator op on elements of the shape s, as a Go function.
func (f *function) combining(op value, s *shape) func(a, b value) value {
	return func(a, b value) value { return f.applyPadded(s, op, a, b) }
}

package build

import "github.com/futhgo/futhgo/ir/prim"

// Fold returns the result of an operator if its constant operands decide it, as in
// 2+3, x*1 or x&0. Expressions have no effects, so any operand may be dropped.
func Fold(op prim.Op, t prim.Type, args ...Value) (result Value, ok bool) {
	var constants [3]prim.Value
	known := 0
	for i, arg := range args {
		if c, ok := arg.Constant(); ok {
			constants[i] = c
			known++
		}
	}
	switch {
	case known == 0:
		return Value{}, false
	case known == len(args):
		return Const(prim.Eval(op, t, constants[:known]...)), true
	case op == prim.Select:
		if args[0].Is(0) {
			return args[2], true
		}
		return args[1], args[0].Is(1)
	case t.IsFloat():
		// Neither x+0 nor x*0 is safe, given negative zero and NaN.
		return Value{}, false
	}
	switch op {
	case prim.Add, prim.Mul, prim.And, prim.Or, prim.Xor:
		if constants[0].Type != 0 {
			return foldCommutative(op, args[1], constants[0])
		}
		return foldCommutative(op, args[0], constants[1])
	case prim.Sub, prim.Shl, prim.Shr:
		return args[0], args[1].Is(0)
	case prim.Quot:
		return args[0], args[1].Is(1)
	default:
		return Value{}, false
	}
}

// foldCommutative folds an operator whose operand c is neutral or absorbing.
func foldCommutative(op prim.Op, x Value, c prim.Value) (result Value, ok bool) {
	zero, ones := c.Bits == 0, c == prim.FromBits(c.Type, ^uint64(0))
	if zero && (op == prim.Mul || op == prim.And) || ones && op == prim.Or {
		return Const(c), true
	}
	return x, zero || ones && op == prim.And || c.Bits == 1 && op == prim.Mul
}

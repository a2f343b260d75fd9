package legalise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func isConstant(e imp.Expr, v prim.Value) bool {
	value, ok := constantOf(e)
	return ok && value == v
}

// fold returns what an operator comes to where constant operands decide that, or
// else nil. Expressions have no effects, so any operand may be dropped.
func fold(op prim.Op, t prim.Type, args []imp.Expr) imp.Expr {
	var values [3]prim.Value
	known := 0
	for i, arg := range args {
		if value, ok := constantOf(arg); ok {
			values[i] = value
			known++
		}
	}
	switch {
	case known == 0:
		return nil
	case known == len(args):
		return constant(prim.Eval(op, t, values[:known]...))
	case op == prim.Select && values[0].Type != 0:
		return args[2-values[0].Bits]
	case t.IsFloat():
		return nil
	}
	switch op {
	case prim.Add, prim.Mul, prim.And, prim.Or, prim.Xor:
		if values[0].Type != 0 {
			return foldIdentity(op, args[1], values[0])
		}
		return foldIdentity(op, args[0], values[1])
	case prim.Sub, prim.Shl, prim.Shr:
		if values[1].Type != 0 && values[1].Bits == 0 {
			return args[0]
		}
		return nil
	default:
		return nil
	}
}

// foldIdentity folds a commutative operator whose operand c is neutral or absorbing.
func foldIdentity(op prim.Op, x imp.Expr, c prim.Value) imp.Expr {
	zero, ones := c.Bits == 0, c == prim.FromBits(c.Type, ^uint64(0))
	switch {
	case zero && (op == prim.Mul || op == prim.And), ones && op == prim.Or:
		return constant(c)
	case zero, ones && op == prim.And, c.Bits == 1 && op == prim.Mul:
		return x
	default:
		return nil
	}
}

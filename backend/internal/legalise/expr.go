package legalise

import (
	"fmt"

	"github.com/futhgo/futhgo/backend/internal/mathlib"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func constant(v prim.Value) imp.Expr { return &imp.Const{Value: v} }

func constantOf(e imp.Expr) (prim.Value, bool) {
	if c, ok := e.(*imp.Const); ok {
		return c.Value, true
	}
	return prim.Value{}, false
}

// expr rewrites an expression of the input, and emits what must run before it.
// An f16 comes out as the f32 of the same value.
func (f *function) expr(expr imp.Expr) imp.Expr {
	switch e := expr.(type) {
	case *imp.Const:
		if e.Value.Type == prim.F16 {
			return f.halfFromBits(constant(prim.FromBits(prim.U32, e.Value.Bits)))
		}
		return e
	case *imp.Ref:
		if value := f.vars[e.Var].value; value.Type != 0 {
			return constant(value)
		}
		return imp.Var(f.rename(e.Var))
	case *imp.Apply:
		if e.Type == prim.F16 {
			return f.applyHalf(e.Op, f.exprs(e.Args))
		}
		return f.apply(e.Op, e.Type, f.exprs(e.Args)...)
	case *imp.Convert:
		return f.convert(e.From, e.To, f.expr(e.Value))
	case *imp.Bitcast:
		return f.bitcast(e.From, e.To, f.expr(e.Value))
	case *imp.Load:
		from := f.address(e.From)
		return f.decode(e.From.Type, from.Type, &imp.Load{From: from})
	case *imp.Where:
		if e.Coordinate == imp.GroupSize {
			return constant(prim.IntValue(prim.I32, f.GroupSize))
		}
		return e
	case *imp.Query:
		return constant(prim.IntValue(prim.I64, f.Query(e.Property)))
	case *imp.Setting, *imp.Enough:
	}
	panic(fmt.Sprintf("legalise: %T is not device code", expr))
}

func (f *function) exprs(exprs []imp.Expr) []imp.Expr {
	legal := make([]imp.Expr, len(exprs))
	for i, e := range exprs {
		legal[i] = f.expr(e)
	}
	return legal
}

// bind returns an expression that can be used twice without being computed twice.
func (f *function) bind(t prim.Type, e imp.Expr) imp.Expr {
	switch e.(type) {
	case *imp.Const, *imp.Ref:
		return e
	default:
		name := f.temporary(t)
		f.assign(name, e)
		return imp.Var(name)
	}
}

func (f *function) bindOperands(op prim.Op, t prim.Type, args []imp.Expr) []imp.Expr {
	bound := make([]imp.Expr, len(args))
	for i, arg := range args {
		bound[i] = f.bind(op.Operand(t, i), arg)
	}
	return bound
}

// apply builds any operator, on any type but f16, from legal operands.
func (f *function) apply(op prim.Op, t prim.Type, args ...imp.Expr) imp.Expr {
	if folded := fold(op, t, args); folded != nil {
		return folded
	}
	switch {
	case op == prim.Lt && t == prim.Bool:
		return f.on(t).and(f.on(t).not(args[0]), args[1])
	case op == prim.Le && t == prim.Bool:
		return f.on(t).or(f.on(t).not(args[0]), args[1])
	case op == prim.Shl || op == prim.Shr:
		return f.core(op, t, args[0], f.on(t).and(args[1], f.on(t).int(int64(t.Bits()-1))))
	case t.IsInt() && (op == prim.Div || op == prim.Mod || op == prim.Quot || op == prim.Rem):
		return f.on(t).divide(op, args[0], args[1])
	case op == prim.Pow && t.IsFloat() && isConstant(args[1], prim.FloatValue(t, 2)):
		x := f.bind(t, args[0])
		return f.on(t).mul(x, x)
	case inCore(op, t) || f.Native != nil && !f.lacks(t) && f.Native(op, t):
		return f.core(op, t, args...)
	case t.IsInt():
		return f.on(t).expandInteger(op, f.bindOperands(op, t, args))
	default:
		return f.on(t).expandFloat(op, f.bindOperands(op, t, args))
	}
}

// inCore reports whether backends take op whatever its operands are.
func inCore(op prim.Op, t prim.Type) bool {
	switch op {
	case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.And, prim.Or, prim.Xor, prim.Not,
		prim.Eq, prim.Ne, prim.Lt, prim.Le, prim.Select,
		prim.Sqrt, prim.Floor, prim.Ceil, prim.Trunc, prim.Round, prim.IsNaN, prim.IsInf:
		return true
	case prim.Min, prim.Max:
		return t.IsInt()
	default:
		return op == prim.Div && t.IsFloat()
	}
}

// core builds an operator whose operands are known to suit the backend.
func (f *function) core(op prim.Op, t prim.Type, args ...imp.Expr) imp.Expr {
	if folded := fold(op, t, args); folded != nil {
		return folded
	}
	f.needs.types[t] = true
	return &imp.Apply{Op: op, Type: t, Args: args}
}

// callLibrary computes an operator with the scalar library's function for it.
func (f *function) callLibrary(op prim.Op, t prim.Type, args []imp.Expr) imp.Expr {
	result := f.temporary(op.Result(t))
	f.Emit(&imp.Call{Fun: f.link(callee{mathlib.Name(op, t), true}, nil), Args: args, Results: []imp.Name{result}})
	return imp.Var(result)
}

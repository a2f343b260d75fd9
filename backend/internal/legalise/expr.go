package legalise

import (
	"fmt"

	"github.com/futhgo/futhgo/backend/internal/mathlib"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Value is short for build.Value. Its operators are all in the core, given that a
// shift's count is below the width and a divisor is safe. Any other goes through apply.
type Value = build.Value

// expr rewrites an expression of the input, and emits what must run before it.
// An f16 comes out as the f32 of the same value.
func (f *function) expr(expr imp.Expr) Value {
	switch e := expr.(type) {
	case *imp.Const:
		if e.Value.Type == prim.F16 {
			return f.halfFromBits(build.Const(prim.FromBits(prim.U32, e.Value.Bits)))
		}
		return f.ValueOf(e)
	case *imp.Ref:
		if value := f.vars[e.Var].value; value.Type != 0 {
			return build.Const(value)
		}
		return f.rename(e.Var)
	case *imp.Apply:
		if e.Type == prim.F16 {
			return f.applyHalf(e.Op, f.exprs(e.Args))
		}
		args := make([]Value, 0, 3) // on the stack
		for _, arg := range e.Args {
			args = append(args, f.expr(arg))
		}
		return f.apply(e.Op, e.Type, args...)
	case *imp.Convert:
		return f.convert(e.From, e.To, f.expr(e.Value))
	case *imp.Bitcast:
		return f.bitcast(e.From, e.To, f.expr(e.Value))
	case *imp.Load:
		return f.decode(e.From.Type, f.element(e.From).Value())
	case *imp.Where:
		if e.Coordinate == imp.GroupSize {
			return build.Int32(f.GroupSize)
		}
		return f.ValueOf(e)
	case *imp.Query:
		return build.Int(f.Query(e.Property))
	case *imp.Setting, *imp.Enough, *imp.Advice, *imp.SubgroupLane, *imp.Ramp, *imp.MaskBits:
	}
	panic(fmt.Sprintf("legalise: a stored kernel holds a %T", expr))
}

func (f *function) exprs(exprs []imp.Expr) []Value {
	return list.Map(exprs, f.expr)
}

// bind returns a value that can be used twice without being computed twice.
func (f *function) bind(v Value) Value { return f.Let("", v) }

func (f *function) bindAll(values []Value) []Value {
	return list.Map(values, f.bind)
}

// apply builds any operator, on any type but f16, from legal operands.
func (f *function) apply(op prim.Op, t prim.Type, args ...Value) Value {
	if folded, ok := build.Fold(op, t, args...); ok {
		return folded
	}
	x, y := args[0], args[len(args)-1]
	switch constant, _ := y.Constant(); {
	case op == prim.Lt && t == prim.Bool:
		return x.Not().And(y)
	case op == prim.Le && t == prim.Bool:
		return x.Not().Or(y)
	case op == prim.Shl || op == prim.Shr:
		return build.Op(op, t, x, y.Mask(int64(t.Bits()-1)))
	case t.IsInt() && op.Divides():
		return f.divide(op, x, y)
	case op == prim.Pow && t.IsFloat() && constant == prim.FloatValue(t, 2):
		x = f.bind(x)
		return x.Mul(x)
	case !f.rounds && (op == prim.Div && f.ApproximateDiv.Has(t) || op == prim.Sqrt && f.ApproximateSqrt.Has(t)):
		return f.correctlyRounded(op, args)
	case f.HasOp(op, t):
		return build.Op(op, t, args...)
	case t.IsInt():
		return f.expandInteger(op, f.bindAll(args))
	default:
		return f.expandFloat(op, f.bindAll(args))
	}
}

// HasOp reports whether legal code may hold an operator: it is in the core, or native.
func (target Target) HasOp(op prim.Op, t prim.Type) bool {
	inCore := false
	switch op {
	case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.And, prim.Or, prim.Xor, prim.Not, prim.Shl, prim.Shr,
		prim.Eq, prim.Ne, prim.Select, prim.Sqrt, prim.Floor, prim.Ceil, prim.IsNaN, prim.IsInf, prim.Mad:
		return true
	case prim.Lt, prim.Le:
		return t != prim.Bool
	case prim.Min, prim.Max, prim.Quot, prim.Rem:
		inCore = t.IsInt()
	case prim.Div:
		return t.IsFloat()
	case prim.Trunc, prim.Round:
		inCore = t == prim.F32
	case prim.PopCount, prim.Clz:
		inCore = t.Bits() == 32
	default:
	}
	return inCore || target.Native != nil && target.HasType(t) && target.Native(op, t)
}

// callLibrary computes an operator with the scalar library's function for it.
func (f *function) callLibrary(op prim.Op, args []Value) Value {
	t := args[0].Type
	c := callee{name: mathlib.Name(op, t), library: true, rounds: op == prim.Div || op == prim.Sqrt}
	if c.rounds && !f.HasOp(prim.Fma, t) {
		c.name = mathlib.Unfused(c.name)
	}
	result := f.Declare("", op.Result(t), imp.NoSpace)
	f.Call(f.link(c, nil), args, []Value{result})
	return result
}

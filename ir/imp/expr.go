package imp

import "github.com/futhgo/futhgo/ir/prim"

// Int returns an integer constant.
func Int(t prim.Type, n int64) Expr { return &Const{Value: prim.IntValue(t, n)} }

// Var reads a variable.
func Var(name Name) Expr { return &Ref{Var: name} }

// Op applies an operator that works on t.
func Op(op prim.Op, t prim.Type, args ...Expr) Expr { return &Apply{Op: op, Type: t, Args: args} }

// TypeOf returns the type of a scalar expression, or of a vector's lanes, given those of the variables.
func TypeOf(expr Expr, variable func(Name) prim.Type) prim.Type {
	switch e := expr.(type) {
	case *Const:
		return e.Value.Type
	case *Ref:
		return variable(e.Var)
	case *Apply:
		return e.Op.Result(e.Type)
	case *Convert:
		return e.To
	case *Bitcast:
		return e.To
	case *Load:
		return e.From.Type
	case *Ramp:
		return TypeOf(e.Base, variable)
	case *Where, *SubgroupLane, *MaskBits:
		return prim.I32
	case *Query, *Setting:
		return prim.I64
	case *Enough, *Advice:
		return prim.Bool
	}
	panic("imp: no expression")
}

// IsVector reports whether an expression yields a vector, given which variables are vectors.
func IsVector(expr Expr, variable func(Name) bool) bool {
	switch e := expr.(type) {
	case *Ramp:
		return true
	case *Ref:
		return variable(e.Var)
	case *Load:
		return e.Mask != nil
	case *Apply:
		return IsVector(e.Args[0], variable)
	case *Convert:
		return IsVector(e.Value, variable)
	case *Bitcast:
		return IsVector(e.Value, variable)
	case *Const, *Where, *SubgroupLane, *MaskBits, *Query, *Setting, *Enough, *Advice:
	}
	return false
}

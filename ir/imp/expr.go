package imp

import "github.com/futhgo/futhgo/ir/prim"

// Int returns an integer constant.
func Int(t prim.Type, n int64) Expr { return &Const{Value: prim.IntValue(t, n)} }

// Var reads a variable.
func Var(name Name) Expr { return &Ref{Var: name} }

// Op applies an operator that works on t.
func Op(op prim.Op, t prim.Type, args ...Expr) Expr { return &Apply{Op: op, Type: t, Args: args} }

package clc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

var symbols = [...]string{
	prim.Add: "+", prim.Sub: "-", prim.Mul: "*", prim.Div: "/", prim.Quot: "/", prim.Rem: "%",
	prim.And: "&", prim.Or: "|", prim.Xor: "^", prim.Shl: "<<", prim.Shr: ">>",
	prim.Eq: "==", prim.Ne: "!=", prim.Lt: "<", prim.Le: "<=",
}

// Native reports whether OpenCL C has an operator that is outside the core.
func Native(op prim.Op, t prim.Type) bool {
	if t.IsFloat() {
		return op != prim.Sgn
	}
	return op == prim.MulHi || op == prim.PopCount || op == prim.Clz
}

func (f *function) apply(e *imp.Apply) (text string, infix bool) {
	if f.isVector(e) {
		return f.applyLanes(e)
	}
	switch e.Op {
	case prim.Eq, prim.Ne, prim.Lt, prim.Le:
		return f.infix(e), true
	case prim.Select:
		text = fmt.Sprintf("%s ? %s : %s", f.operand(e.Args[0]), f.operand(e.Args[1]), f.operand(e.Args[2]))
		return f.narrowed(e.Type, text)
	}
	switch {
	case e.Type.IsFloat():
		return f.applyFloat(e)
	case e.Type.IsInt():
		return f.applyInteger(e)
	case e.Op == prim.Not:
		return "!" + f.operand(e.Args[0]), false
	default:
		return f.infix(e), true
	}
}

func (f *function) infix(e *imp.Apply) string {
	return f.operand(e.Args[0]) + " " + symbols[e.Op] + " " + f.operand(e.Args[1])
}

func (f *function) invoke(name string, args []imp.Expr) string {
	return name + "(" + f.list(args) + ")"
}

func (f *function) list(exprs []imp.Expr) string {
	return strings.Join(list.Map(exprs, f.expr), ", ")
}

// narrowed undoes the widening to int that C's operators do.
func (f *function) narrowed(t prim.Type, infix string) (string, bool) {
	if t.IsInt() && t.Bits() < 32 {
		return fmt.Sprintf("(%s)(%s)", f.typeName(t), infix), false
	}
	return infix, true
}

func (f *function) applyFloat(e *imp.Apply) (text string, infix bool) {
	switch e.Op {
	case prim.Add, prim.Sub, prim.Mul, prim.Div:
		return f.infix(e), true
	case prim.Neg:
		return "-" + f.operand(e.Args[0]), true
	}
	return f.callBuiltin(floatBuiltin(e.Op), e), false
}

func floatBuiltin(op prim.Op) string { return cmp.Or(floatBuiltins[op], op.String()) }

// floatBuiltins has the functions that OpenCL C does not call by their operator's name.
var floatBuiltins = map[prim.Op]string{
	prim.Abs: "fabs", prim.Min: "fmin", prim.Max: "fmax", prim.Rem: "fmod", prim.Round: "rint", prim.Gamma: "tgamma",
}

func (f *function) applyInteger(e *imp.Apply) (text string, infix bool) {
	t := e.Type
	switch e.Op {
	case prim.Add, prim.Sub, prim.Mul, prim.Shl:
		if t == prim.U32 || t == prim.U64 {
			return f.infix(e), true
		}
		return f.invoke(f.wrapping(e.Op, t, "(%[1]s)x "+symbols[e.Op]+" (%[1]s)y"), e.Args), false
	case prim.Neg:
		return f.invoke(f.wrapping(e.Op, t, "-(%[1]s)x"), e.Args), false
	case prim.Abs:
		// The built-in abs leaves the smallest number undefined on some drivers.
		return f.invoke(f.wrapping(e.Op, t, "x < 0 ? -(%[1]s)x : (%[1]s)x"), e.Args), false
	case prim.Not:
		return f.narrowed(t, "~"+f.operand(e.Args[0]))
	case prim.Quot, prim.Rem, prim.And, prim.Or, prim.Xor, prim.Shr:
		return f.narrowed(t, f.infix(e))
	case prim.Min, prim.Max, prim.MulHi:
		return f.callBuiltin(e.Op.String(), e), false
	case prim.PopCount:
		return "(int)" + f.callBuiltin("popcount", e), false
	case prim.Clz:
		return "(int)" + f.callBuiltin("clz", e), false
	default:
		panic(fmt.Sprintf("clc: a specialised kernel holds %v on %v", e.Op, t))
	}
}

// wrapping names a function of x and y that computes a formula in an unsigned
// type too wide to be promoted, where C defines overflow.
func (p *Program) wrapping(op prim.Op, t prim.Type, formula string) string {
	name := op.String() + "_" + t.String()
	if p.defined[name] {
		return name
	}
	typeName := p.typeName(t)
	params := typeName + " x"
	if op.Arity() == 2 {
		params += ", " + typeName + " y"
	}
	formula = fmt.Sprintf(formula, p.typeName(max(t.Unsigned(), prim.U32)))
	return p.helper(name, "static inline %[1]s %[2]s(%[3]s) { return (%[1]s)(%[4]s); }", typeName, name, params, formula)
}

package legalise

import (
	"github.com/futhgo/futhgo/backend/internal/mathlib"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// The library reduces an angle and evaluates both series for either a sine or a cosine. So where
// code asks for both, as a rotation does, one call gives them.

// farthestPartner bounds the statements that are searched for the other function of an angle.
const farthestPartner = 32

// earlyResults has the values of assignments that are yet to come.
type earlyResults map[imp.Stmt]Value

// sineOrCosine reports whether it has rewritten the first of some statements, as one of such a pair.
func (f *function) sineOrCosine(stmts []imp.Stmt, early *earlyResults) bool {
	first, op, angle := trigonometric(stmts[0])
	if first == nil {
		return false
	}
	if value, ok := (*early)[first]; ok {
		f.assign(first.Var, value)
		return true
	}
	t := f.vars[angle].decl.Type
	if t == prim.F16 || f.HasOp(op, t) || f.vars[angle].value.Type != 0 {
		return false
	}
	for i, stmt := range stmts[:min(len(stmts), farthestPartner)] {
		if second, other, same := trigonometric(stmt); i > 0 && second != nil && other != op && same == angle {
			own, partners := f.Declare("", t, imp.NoSpace), f.Declare("", t, imp.NoSpace)
			results := []Value{own, partners}
			if op == prim.Cos {
				results = []Value{partners, own}
			}
			f.Call(f.link(callee{name: mathlib.SinCos(t), library: true}, nil), []Value{f.rename(angle)}, results)
			if f.assign(first.Var, own); *early == nil {
				*early = earlyResults{}
			}
			(*early)[second] = partners
			return true
		}
		if assigns(stmt, angle) {
			break
		}
	}
	return false
}

// trigonometric returns a statement that assigns the sine or cosine of a variable, or else nil.
func trigonometric(stmt imp.Stmt) (_ *imp.Assign, op prim.Op, angle imp.Name) {
	if s, ok := stmt.(*imp.Assign); ok {
		if e, ok := s.Value.(*imp.Apply); ok && (e.Op == prim.Sin || e.Op == prim.Cos) {
			if ref, ok := e.Args[0].(*imp.Ref); ok {
				return s, e.Op, ref.Var
			}
		}
	}
	return nil, 0, 0
}

func assigns(stmt imp.Stmt, variable imp.Name) (found bool) {
	eachAssigned([]imp.Stmt{stmt}, func(name imp.Name) { found = found || name == variable })
	return found
}

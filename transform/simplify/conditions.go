package simplify

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// conditionSteps is how deep a condition is searched for comparisons.
const conditionSteps = 5

// condition is a bool whose value is known in the open scope.
type condition struct {
	atom  ir.Atom
	value bool
}

// eachImplied visits a condition and, for some steps, the bools whose values follow
// from it. With each comes the comparison of integers that defines it, if one does.
func (r *rewriter) eachImplied(c condition, steps int, visit func(c condition, comparison *ir.Apply)) {
	e, def := definition[*ir.Apply](r, c.atom.Name)
	switch {
	case def == nil || steps == 0:
		visit(c, nil)
	case e.Op == prim.Not:
		visit(c, nil)
		r.eachImplied(condition{e.Args[0], !c.value}, steps-1, visit)
	case e.Op == prim.And && c.value, e.Op == prim.Or && !c.value:
		visit(c, nil)
		r.eachImplied(condition{e.Args[0], c.value}, steps-1, visit)
		r.eachImplied(condition{e.Args[1], c.value}, steps-1, visit)
	case e.Type.IsInt() && len(e.Args) == 2:
		visit(c, e)
	default:
		visit(c, nil)
	}
}

// ordering tests and learns facts of the form a + gap <= b. The bounds are one, on
// atoms, and the prover another, on polynomials.
type ordering[T ir.Atom | sum] interface {
	atMost(a, b T, gap int64) bool
	assumeAtMost(a, b T, gap int64)
}

// showsEqual reports whether a comparison with this value has equal operands.
func showsEqual(op prim.Op, value bool) bool {
	return op == prim.Eq && value || op == prim.Ne && !value
}

// assumeOrder learns which of a and b is less from a comparison that does not show
// them equal.
func assumeOrder[T ir.Atom | sum](o ordering[T], op prim.Op, value bool, a, b T) {
	switch {
	case op == prim.Lt && value:
		o.assumeAtMost(a, b, 1)
	case op == prim.Lt:
		o.assumeAtMost(b, a, 0)
	case op == prim.Le && value:
		o.assumeAtMost(a, b, 0)
	case op == prim.Le:
		o.assumeAtMost(b, a, 1)
	case o.atMost(a, b, 0):
		o.assumeAtMost(a, b, 1)
	case o.atMost(b, a, 0):
		o.assumeAtMost(b, a, 1)
	}
}

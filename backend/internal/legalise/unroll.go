package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// unroll emits a copy of the body for each trip of a loop that asks for it, and reports
// whether it could: the bounds must be constants, and the body must not break.
func (f *function) unroll(s *imp.For) bool {
	if !s.Unroll || slices.ContainsFunc(s.Body, breaks) {
		return false
	}
	from, fromKnown := constantOf(f.expr(s.From))
	to, toKnown := constantOf(f.expr(s.To))
	step, stepKnown := constantOf(f.expr(s.Step))
	if !fromKnown || !toKnown || !stepKnown {
		return false
	}
	for i := from.Int(); i < to.Int(); i += step.Int() {
		f.learn(s.Var, prim.IntValue(from.Type, i))
		f.stmts(s.Body)
	}
	return true
}

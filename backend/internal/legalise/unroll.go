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
	from, fromKnown := f.expr(s.From).Constant()
	to, toKnown := f.expr(s.To).Constant()
	step, stepKnown := f.expr(s.Step).Constant()
	if !fromKnown || !toKnown || !stepKnown {
		return false
	}
	for i := from.Int(); i < to.Int(); i += step.Int() {
		f.learn(s.Var, prim.IntValue(from.Type, i))
		f.stmts(s.Body)
	}
	return true
}

package lower

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// operator returns the operators side by side as one, without their unit operands.
func (l *lowerer) operator(ops ...*ir.Operator) kernels.Operator {
	joint := kernels.Operator{Commutative: true, Speculatable: true}
	widths := make([]int, len(ops))
	for i, op := range ops {
		neutral, primitives := l.values(op.Neutral), op.Primitives()
		widths[i] = len(neutral)
		joint.Neutral = append(joint.Neutral, neutral...)
		joint.Primitives = append(joint.Primitives, primitives...)
		joint.Commutative = joint.Commutative && (op.Commutative || primitives != nil)
		joint.Statements += cost.SizeOf(op.Body).Statements
		joint.Speculatable = joint.Speculatable && effects.Only(op.Body, effects.Scalar)
	}
	if len(joint.Primitives) != len(joint.Neutral) {
		joint.Primitives = nil
	}
	joint.Apply = func(left, right []build.Value) (results []build.Value) {
		for i, op := range ops {
			l.bindAll(op.Left, left)
			l.bindAll(op.Right, right)
			l.statements(op.Body, nil)
			results = append(results, l.values(op.Body.Results)...)
			left, right = left[widths[i]:], right[widths[i]:]
		}
		return results
	}
	return joint
}

package lower

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// operator returns the operators side by side as one, without their unit operands.
func (l *lowerer) operator(ops ...*ir.Operator) kernels.Operator {
	joint := kernels.Operator{Commutative: true, Speculatable: true}
	widths := make([]int, len(ops))
	for i, op := range ops {
		neutral, primitives := l.values(op.Neutral), primitivesOf(op)
		widths[i] = len(neutral)
		joint.Neutral = append(joint.Neutral, neutral...)
		joint.Primitives = append(joint.Primitives, primitives...)
		joint.Commutative = joint.Commutative && (op.Commutative || primitives != nil)
		joint.Speculatable = joint.Speculatable && onlyComputes(op.Body)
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

// primitivesOf returns the commutative scalar operator that op applies to each
// part of its operands, or nil if it does anything else.
func primitivesOf(op *ir.Operator) []prim.Op {
	if len(op.Body.Stms) != len(op.Body.Results) {
		return nil
	}
	primitives := make([]prim.Op, len(op.Body.Results))
	for i, result := range op.Body.Results {
		at := slices.IndexFunc(op.Body.Stms, func(s *ir.Stm) bool { return len(s.Results) == 1 && s.Results[0].Name == result.Name })
		if at < 0 {
			return nil
		}
		apply, ok := op.Body.Stms[at].Exp.(*ir.Apply)
		if !ok || !slices.Contains([]prim.Op{prim.Add, prim.Mul, prim.Min, prim.Max, prim.And, prim.Or, prim.Xor}, apply.Op) ||
			!slices.Contains(apply.Args, op.Left[i].Atom()) || !slices.Contains(apply.Args, op.Right[i].Atom()) {
			return nil
		}
		primitives[i] = apply.Op
	}
	return primitives
}

// onlyComputes reports whether a body is safe on any values, even garbage.
func onlyComputes(body *ir.Body) bool {
	return !slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) {
		case *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Identity:
			return false
		case *ir.If:
			return !onlyComputes(e.Then) || !onlyComputes(e.Else)
		default:
			return true
		}
	})
}

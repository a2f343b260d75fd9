package ir

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Primitives returns the scalar operator that op applies to each pair of its operands,
// as (+, max) does. It returns nil if op does anything else, or their order matters.
func (op *Operator) Primitives() []prim.Op {
	primitives, aliases := make([]prim.Op, len(op.Left)), map[Name]Atom{}
	for _, stm := range op.Body.Stms {
		if e, ok := stm.Exp.(*Identity); ok {
			aliases[stm.Results[0].Name] = e.Value
			continue
		}
		e, ok := stm.Exp.(*Apply)
		if !ok || !e.Op.Reorders() {
			return nil
		}
		i, args := slices.Index(op.Body.Results, stm.Results[0].Atom()), Substitute(e, aliases).Args
		if i < 0 || !slices.Contains(args, op.Left[i].Atom()) || !slices.Contains(args, op.Right[i].Atom()) {
			return nil
		}
		primitives[i] = e.Op
	}
	if slices.Contains(primitives, 0) {
		return nil
	}
	return primitives
}

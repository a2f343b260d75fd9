package operators

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// Parts divides the components of an operator into groups that do not depend on each other,
// as a sum and a count do not. Each group has a flag for every component.
func Parts(op *ir.Operator) (parts [][]bool) {
	together := alias.Partition{}
	for i, value := range op.Body.Results {
		for _, name := range ir.Free(&ir.Body{Stms: uses.NeededFor(op.Body, value), Results: []ir.Atom{value}}) {
			if k := max(ir.Position(op.Left, name), ir.Position(op.Right, name)); k >= 0 {
				together.Join(op.Left[k].Name, op.Left[i].Name)
			}
		}
	}
	for _, p := range op.Left {
		if together.Class(p.Name) == p.Name {
			part := make([]bool, len(op.Left))
			for k, other := range op.Left {
				part[k] = together.Class(other.Name) == p.Name
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// Part returns the operator on one such group.
func Part(op *ir.Operator, part []bool) *ir.Operator {
	if !slices.Contains(part, false) {
		return op
	}
	own := op.Keeping(part)
	own.Body = &ir.Body{Stms: uses.NeededFor(own.Body, own.Body.Results...), Results: own.Body.Results}
	return own
}

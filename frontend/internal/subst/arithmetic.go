package subst

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// maxLeaves bounds a list of leaves, which would otherwise grow along a chain.
const maxLeaves = 12

// leavesOf returns what belongs in e.Leaves.
func leavesOf(e *typed.Apply) []*typed.Var {
	if e.Leaves != nil {
		return e.Leaves
	}
	operator, ok := e.Fun.(*typed.Var)
	if !ok || operator.Binding.Kind != typed.Intrinsic || e.Type != typed.I64 || len(e.Binds)+len(operator.SizeArgs) > 0 {
		return nil
	}
	leaves := []*typed.Var{operator}
	for _, arg := range e.Args {
		var more []*typed.Var
		if arg.Size != nil || arg.Value.Info().Type != typed.I64 {
			return nil
		}
		switch operand := arg.Value.(type) { // partial
		case *typed.IntLit:
			continue
		case *typed.Var:
			if len(operand.TypeArgs)+len(operand.SizeArgs)+len(operand.Binds) == 0 {
				more = []*typed.Var{operand}
			}
		case *typed.Apply:
			more = leavesOf(operand)
		}
		for _, leaf := range more {
			if !slices.ContainsFunc(leaves, func(other *typed.Var) bool { return other.Binding == leaf.Binding }) {
				leaves = append(leaves, leaf)
			}
		}
		if more == nil || len(leaves) > maxLeaves {
			return nil
		}
	}
	return leaves
}

// keepsLeaves reports whether m is sure to change nothing in e, without entering it.
func (m *Mapper) keepsLeaves(e *typed.Apply) bool {
	return e.Leaves != nil && !m.MatchesParts && !slices.ContainsFunc(e.Leaves, func(leaf *typed.Var) bool { return m.Exp(leaf) != leaf })
}

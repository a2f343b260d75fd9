package lower

import (
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// In an intra-group kernel an update of one element is a step of one thread, between two
// barriers. A loop or a long run of them, with the scalar code between, is one such step instead: a solo.

// shortestSolo is the number of updates from which it pays to pass the scalars to the other threads.
const shortestSolo = 8

// countUpdates takes a loop of scalar code with an update for enough of them.
func countUpdates(n ir.Node) (count int) {
	ir.Each(n, func(stm *ir.Stm) {
		if effects.IsStore(stm) {
			count++
		} else if _, _, body := ir.LoopOf(stm.Exp); body != nil && !ir.Any(body, needsGroup) && ir.Any(body, effects.IsStore) {
			count += shortestSolo
		}
	})
	return count
}

// mayHaveSolo reports whether some intra-group kernel of a program has enough updates for one.
func mayHaveSolo(prog *ir.Program) bool {
	return ir.Any(prog, func(stm *ir.Stm) bool { return ir.IsGroupKernel(stm.Exp) && countUpdates(stm) >= shortestSolo })
}

// needsGroup reports whether a statement, apart from its bodies, cannot be in a solo.
func needsGroup(stm *ir.Stm) bool {
	for _, result := range stm.Results {
		if result.Type.IsBlock() {
			return true
		}
	}
	return !effects.IsStore(stm) && !ir.Is[*ir.LayoutOf](stm) && !effects.Of(stm).Only(effects.Straight|effects.Slices|effects.Loops|effects.Hides)
}

// soloLength returns how many of the leading statements make a solo, which may be none.
func soloLength(stms []*ir.Stm) (length int) {
	updates := 0
	for i := 0; i < len(stms) && !ir.Any(stms[i], needsGroup); i++ {
		if more := countUpdates(stms[i]); more > 0 {
			updates, length = updates+more, i+1
		}
	}
	if updates < shortestSolo {
		return 0
	}
	return length
}

// solo lowers the first statements of a body as a solo.
func (g *group) solo(body *ir.Body, length int) {
	step := &ir.Body{Stms: body.Stms[:length]}
	// The place of an array may be needed wherever the array is.
	needed := uses.In(&ir.Body{Stms: body.Stms[length:], Results: body.Results})
	for _, stm := range step.Stms {
		for _, result := range stm.Results {
			needed.Add(result)
		}
	}
	var passed []ir.Param
	for _, stm := range step.Stms {
		for _, result := range stm.Results {
			if needed.Has(result) {
				passed = append(passed, result)
			}
		}
	}
	variables := g.l.variables(passed, g.l.b.Declare)
	g.Solo(g.memory.of(step), variables, func() []build.Value {
		g.l.statements(step, nil)
		return g.l.values(ir.Atoms(passed))
	})
	g.l.bindAll(passed, variables)
}

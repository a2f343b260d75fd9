package tables

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// shortestChain is the number of tests from which a table is worth its reads.
	shortestChain = 16
	// mostSpeculated bounds the arithmetic between the tests of a chain, which then always runs.
	mostSpeculated = 16
)

// link is one branch of a chain. Its bodies yield the results of the whole chain.
type link struct {
	stm *ir.Stm
	// before are the statements between the test before it and its own.
	before []*ir.Stm
	when   condition
	// arm is taken where the condition holds, and rest where no test so far does.
	arm, rest *ir.Body
}

// finalBranch returns the last statement of a body, if that is a branch.
func finalBranch(body *ir.Body) *ir.Stm {
	if n := len(body.Stms); n > 0 && ir.Is[*ir.If](body.Stms[n-1]) {
		return body.Stms[n-1]
	}
	return nil
}

// split returns the arm in which a chain goes on, the other, and the value of the test for that other.
func split(e *ir.If) (arm, rest *ir.Body, wanted bool) {
	if finalBranch(e.Else) == nil && finalBranch(e.Then) != nil {
		return e.Else, e.Then, false
	}
	return e.Then, e.Else, true
}

func startsLongChain(stm *ir.Stm) bool {
	for range shortestChain {
		if stm == nil || !ir.Is[*ir.If](stm) {
			return false
		}
		_, rest, _ := split(stm.Exp.(*ir.If))
		stm = finalBranch(rest)
	}
	return true
}

// chainAt returns the longest chain from a branch on whose grid is small enough.
func (f *function) chainAt(stm *ir.Stm) []link {
	var links []link
	var g grid
	longest, speculated := 0, 0
	for open := (&ir.Body{Stms: []*ir.Stm{stm}, Results: ir.Atoms(stm.Results)}); finalBranch(open) != nil; {
		l := link{stm: finalBranch(open), before: open.Stms[:len(open.Stms)-1]}
		for _, before := range l.before {
			if !isScalarOperator(before) || !cost.IsCheap(before, effects.Computes) {
				return links[:longest]
			}
			if before.Results[0].Type.Elem != prim.Bool {
				speculated++
			}
		}
		e := l.stm.Exp.(*ir.If)
		arm, rest, wanted := split(e)
		l.when, l.arm, l.rest = f.conditionOf(e.Cond, wanted), through(arm, l.stm, open.Results), through(rest, l.stm, open.Results)
		if g.cut(f.b, l.when); speculated > mostSpeculated || len(g) > mostAxes || g.cells() > mostCells {
			break
		}
		if links, open = append(links, l), l.rest; g.cells() <= cellsPerLink*len(links) {
			longest = len(links)
		}
	}
	return links[:longest]
}

func isScalarOperator(stm *ir.Stm) bool {
	return effects.IsArithmetic(stm.Exp) && !ir.Is[*ir.Tunable](stm)
}

// through returns an arm of a branch that yields values, among which are results of the branch.
func through(arm *ir.Body, branch *ir.Stm, values []ir.Atom) *ir.Body {
	values = slices.Clone(values)
	for i, value := range values {
		if at := ir.Position(branch.Results, value.Name); at >= 0 {
			values[i] = arm.Results[at]
		}
	}
	return &ir.Body{Stms: arm.Stms, Results: values}
}

// lookUpChain replaces a long chain by a table and a balanced tree.
func (f *function) lookUpChain(stm *ir.Stm) bool {
	if !startsLongChain(stm) {
		return false
	}
	links := f.chainAt(stm)
	if len(links) < shortestChain {
		return false
	}
	var g grid
	var conditions []condition
	var arms []*ir.Body
	var certs []ir.Name
	for _, l := range links {
		f.b.Emit(l.before...)
		g.cut(f.b, l.when)
		conditions, arms, certs = append(conditions, l.when), append(arms, f.withPooledLiterals(l.arm)), append(certs, l.stm.Certs...)
	}
	f.b.Certs = list.SortedSet(certs)
	g.settle(denseCellsPerLink * len(links))
	f.choose(stm.Results, append(arms, links[len(links)-1].rest), g.firstHolding(conditions), f.cellOf(g))
	return true
}

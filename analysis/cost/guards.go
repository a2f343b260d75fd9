package cost

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Guards has the conditions that choose between versions: for each, the threshold or the test for a GPU that
// it rests on. Where a CPU may pass too, it has the operation that lets it.
type Guards map[ir.Name]ir.Exp

// GuardsIn finds those of a function's host code.
func GuardsIn(fun *ir.Fun) Guards {
	guards := Guards{}
	ir.EachOnHost(fun.Body, guards.Add)
	return guards
}

// Add notes a statement that follows those so far.
func (g Guards) Add(stm *ir.Stm) {
	switch e := stm.Exp.(type) { // partial
	case *ir.Threshold, *ir.Coalesces:
		g[stm.Results[0].Name] = e
	case *ir.Apply:
		switch i := slices.IndexFunc(e.Args, func(a ir.Atom) bool { return g[a.Name] != nil }); {
		case i >= 0 && e.Op == prim.And:
			g[stm.Results[0].Name] = g[e.Args[i].Name]
		case i >= 0 && (e.Op == prim.Or || e.Op == prim.Not):
			g[stm.Results[0].Name] = e
		}
	}
}

// Threshold returns the one that a branch rests on, or nil.
func (g Guards) Threshold(branch *ir.If) *ir.Threshold {
	threshold, _ := g[branch.Cond.Name].(*ir.Threshold)
	return threshold
}

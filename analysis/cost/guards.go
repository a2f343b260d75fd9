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
	ir.EachOnHost(fun.Body, func(stm *ir.Stm) {
		switch e := stm.Exp.(type) { // partial
		case *ir.Threshold, *ir.Coalesces:
			guards[stm.Results[0].Name] = e
		case *ir.Apply:
			switch i := slices.IndexFunc(e.Args, func(a ir.Atom) bool { return guards[a.Name] != nil }); {
			case i >= 0 && e.Op == prim.And:
				guards[stm.Results[0].Name] = guards[e.Args[i].Name]
			case i >= 0 && (e.Op == prim.Or || e.Op == prim.Not):
				guards[stm.Results[0].Name] = e
			}
		}
	})
	return guards
}

// Threshold returns the one that a branch rests on, or nil.
func (g Guards) Threshold(branch *ir.If) *ir.Threshold {
	threshold, _ := g[branch.Cond.Name].(*ir.Threshold)
	return threshold
}

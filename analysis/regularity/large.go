package regularity

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
)

// maxGrowth is how many sweeps and scatters the copies of a function may add to regular nests.
const maxGrowth = 48

// Large returns the functions of a fused program that nests must call, since to inline them
// and all that they call would make too many kernels.
func Large(graph *calls.Graph) map[string]bool {
	sites, large, unfolded := graph.NestedSites(), map[string]bool{}, map[string]int{}
	for _, node := range graph.BottomUp {
		name := node.Fun.Name
		if sites[name] == 0 || node.Recursive {
			continue
		}
		constructs := cost.SizeOf(node.Fun.Body).Constructs
		ir.Each(node.Fun.Body, func(stm *ir.Stm) {
			if call, ok := stm.Exp.(*ir.Call); ok {
				constructs += unfolded[call.Fun]
				large[name] = large[name] || large[call.Fun]
			}
		})
		unfolded[name] = min(constructs, maxGrowth+1)
		large[name] = large[name] || constructs*(sites[name]-1) > maxGrowth
	}
	return large
}

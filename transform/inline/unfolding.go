package inline

import (
	"fmt"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// maxArrays bounds the arrays behind one call under a parallel construct.
const maxArrays = 4096

// CheckUnfolding refuses a fused program in which a call under a parallel construct
// makes too many arrays. Such a call is inlined or is passed memory for each of them,
// so a chain of functions that each call the next twice would double at every link.
func CheckUnfolding(graph *calls.Graph) error {
	arrays := map[string]int{}
	for _, node := range graph.BottomUp {
		if len(node.Sites) > 0 && !node.Recursive {
			arrays[node.Fun.Name] = decidedSizes(node.Fun.Results)
			ir.Any(node.Fun.Body, func(stm *ir.Stm) bool {
				arrays[node.Fun.Name] += arraysMade(stm, arrays)
				return arrays[node.Fun.Name] > maxArrays
			})
		}
	}
	for _, site := range graph.ByThreads() {
		if arrays[site.Callee] > maxArrays {
			what := fmt.Sprintf("a call under a parallel construct that makes arrays in more than %d places, counting each call on the way,", maxArrays)
			return &transform.Unsupported{What: what, Pos: site.Pos}
		}
	}
	return nil
}

// arraysMade counts those that a thread cannot keep in its private memory. It leaves
// out the statement's bodies.
func arraysMade(stm *ir.Stm, byCallee map[string]int) (n int) {
	if call, ok := stm.Exp.(*ir.Call); ok {
		return byCallee[call.Fun]
	}
	if ir.IsControl(stm.Exp) {
		return decidedSizes(stm.Results)
	}
	if effects.Of(stm).Has(effects.Views | effects.Consumes) {
		return 0
	}
	for _, result := range stm.Results {
		if result.Type.IsArray() && !cost.FitsPrivate(result.Type) {
			n++
		}
	}
	return n
}

// decidedSizes counts the arrays that have a size among the same results. Even if they
// are only views, a thread cannot call the function that has them.
func decidedSizes(results []ir.Param) (n int) {
	for i, result := range results {
		if result.Type.HasSizeIn(results[:i]) {
			n++
		}
	}
	return n
}

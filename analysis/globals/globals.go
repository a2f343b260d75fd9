package globals

import (
	"cmp"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// OfDeviceFunctions maps the name of every device function to the globals that it
// needs, scalars before arrays and otherwise in the order of their definition.
// The program is at the gpu stage, so no device function is recursive.
func OfDeviceFunctions(prog *ir.Program) map[string][]ir.Param {
	graph, declared := calls.Of(prog), prog.Globals()
	needs := map[string][]ir.Param{}
	var visit func(node *calls.Node) []ir.Param
	visit = func(node *calls.Node) []ir.Param {
		if found, done := needs[node.Fun.Name]; done {
			return found
		}
		found := list.FlatMap(node.Callees, visit)
		for _, name := range ir.Free(node.Fun) {
			found = append(found, declared[name])
			for _, size := range ir.Free(declared[name].Type) {
				found = append(found, declared[size])
			}
		}
		slices.SortFunc(found, func(a, b ir.Param) int {
			return cmp.Or(cmp.Compare(min(a.Type.Rank(), 1), min(b.Type.Rank(), 1)), cmp.Compare(b.Name, a.Name))
		})
		needs[node.Fun.Name] = slices.CompactFunc(found, func(a, b ir.Param) bool { return a.Name == b.Name })
		return needs[node.Fun.Name]
	}
	for _, site := range graph.ByThreads() {
		visit(graph.Node(site.Callee))
	}
	return needs
}

// maxNearby is how many globals every function can afford to look through.
const maxNearby = 64

// Nearby returns, in any order, all the globals or, if they are many, those that a function names.
func Nearby(fun *ir.Fun, all map[ir.Name]ir.Param) []ir.Name {
	if len(all) <= maxNearby {
		return slices.Collect(maps.Keys(all))
	}
	return ir.Free(fun)
}

package merge

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/interference"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// thread merges the device blocks of a thread whose sizes the host knows, and
// emits the host's code for the largest size of each colour.
func (m *merger) thread(body *ir.Body, inside variance.Inside) *ir.Body {
	graph := m.analyse(body, ir.Device)
	var head []*ir.Stm
	merged := map[ir.Name]ir.Atom{}
	for _, members := range colour(graph, inside) {
		if len(members) < 2 {
			continue
		}
		first := graph.Blocks[members[0]]
		var counts []ir.Poly
		for _, member := range members {
			stm := graph.Blocks[member]
			if merged[stm.Results[0].Name] = first.Results[0].Atom(); stm != first {
				m.note(stm, first, "shares each thread's memory with %s, since they are never in use at once")
			}
			if count := countOf(stm); !slices.ContainsFunc(counts, count.Same) {
				counts = append(counts, count)
			}
		}
		largest := counts[0]
		for _, count := range counts[1:] {
			largest = ir.PolyOf(m.b.Apply(prim.Max, m.b.Poly(largest), m.b.Poly(count)))
		}
		head = append(head, &ir.Stm{Exp: &ir.Alloc{Count: largest}, Results: first.Results, Pos: first.Pos})
	}
	if len(head) == 0 {
		return body
	}
	_, rest := ir.WithoutAllocations(body, func(block ir.Param) bool { return merged[block.Name].IsVar() })
	rest = ir.Substitute(rest, merged)
	return &ir.Body{Stms: append(head, rest.Stms...), Results: rest.Results}
}

func countOf(allocation *ir.Stm) ir.Poly { return allocation.Exp.(*ir.Alloc).Count }

// colour returns the members of each colour. A block joins one that already has
// its size if it can, where it costs nothing.
func colour(graph *interference.Graph, inside variance.Inside) (colours [][]int) {
	neighbours := make([][]int, len(graph.Blocks))
	for _, moment := range graph.Moments(nil) {
		for _, block := range moment.Parts {
			neighbours[block] = append(neighbours[block], moment.Parts...)
		}
	}
	for block, stm := range graph.Blocks {
		if slices.ContainsFunc(ir.Free(countOf(stm)), inside.Has) {
			continue
		}
		admits := func(members []int) bool {
			return graph.Blocks[members[0]].Results[0].Type.Same(stm.Results[0].Type) &&
				!slices.ContainsFunc(members, func(member int) bool { return slices.Contains(neighbours[block], member) })
		}
		chosen := slices.IndexFunc(colours, func(members []int) bool {
			return admits(members) && slices.ContainsFunc(members, func(member int) bool { return countOf(graph.Blocks[member]).Same(countOf(stm)) })
		})
		if chosen < 0 {
			chosen = slices.IndexFunc(colours, admits)
		}
		if chosen < 0 {
			chosen, colours = len(colours), append(colours, nil)
		}
		colours[chosen] = append(colours[chosen], block)
	}
	return colours
}

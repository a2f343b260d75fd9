package merge

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/interference"
	"github.com/futhgo/futhgo/ir"
)

// overwritten returns, for each block, the one whose place it takes: itself, or
// the first of a chain in which each is a map or scan of the one before.
func (m *merger) overwritten(graph *interference.Graph) []int {
	place := ir.InOrder(len(graph.Blocks))
	// meetings counts, for two places, the steps during which both are in use.
	meetings := func(a, b int) (n int) {
		for _, step := range graph.Steps {
			if slices.ContainsFunc(step.During, func(block int) bool { return place[block] == a }) &&
				slices.ContainsFunc(step.During, func(block int) bool { return place[block] == b }) {
				n++
			}
		}
		return n
	}
	for _, step := range graph.Steps {
		var taken []int
		for _, w := range m.writesOf(step.Stm, graph) {
			if slices.Contains(step.Before, w.block) || slices.Contains(taken, place[w.block]) {
				continue
			}
			for _, input := range step.Before {
				if slices.Contains(step.After, input) || slices.Contains(taken, place[input]) || place[input] == place[w.block] ||
					!sameRoom(graph.Blocks[input], graph.Blocks[w.block]) || !m.readsOnlyAt(step.Stm, input, w, graph) ||
					!aloneAt(step, input, place) || !aloneAt(step, w.block, place) || meetings(place[input], place[w.block]) > 1 {
					continue
				}
				from, to := place[w.block], place[input]
				for block := range place {
					if place[block] == from {
						place[block] = to
					}
				}
				taken = append(taken, to)
				m.note(graph.Blocks[w.block], graph.Blocks[input], "is written over %s, whose elements it replaces one by one")
				break
			}
		}
	}
	return place
}

// aloneAt reports whether no other block of the step has the same place.
func aloneAt(step interference.Step, block int, place []int) bool {
	return !slices.ContainsFunc(step.During, func(other int) bool { return other != block && place[other] == place[block] })
}

func sameRoom(a, b *ir.Stm) bool {
	return a.Results[0].Type.Elem.Size() == b.Results[0].Type.Elem.Size() && a.Exp.(*ir.Carve).Count.Same(b.Exp.(*ir.Carve).Count)
}

// write is a result that gets one scalar from each point, after the point has
// done all its reading.
type write struct {
	block int
	// element is where the scalar goes, in terms of the point's indices.
	element ir.Poly
}

func (m *merger) writesOf(stm *ir.Stm, graph *interference.Graph) (writes []write) {
	if stm == nil {
		return nil
	}
	var space []ir.Axis
	switch e := stm.Exp.(type) { // partial
	case *ir.SegMap:
		space = e.Space
	case *ir.SegScan:
		space = e.Space
	default:
		return nil
	}
	point := ir.Points(ir.Indices(space))
	for _, result := range stm.Results {
		blocks := graph.BlocksOf(result.Name)
		if len(space) > 0 && result.Type.Rank() == len(space) && len(blocks) == 1 && mentions(stm, blocks[0], graph) == 1 {
			writes = append(writes, write{blocks[0], result.Home.Slice(point).Offset})
		}
	}
	return writes
}

// mentions counts the places and the arrays in a node that may be in a block.
func mentions(n ir.Node, block int, graph *interference.Graph) (count int) {
	ir.EachUse(n, func(name ir.Name) {
		if slices.Contains(graph.BlocksOf(name), block) {
			count++
		}
	})
	return count
}

// readsOnlyAt reports whether all that a statement does with a block is to read, at
// each point, the element that the point writes elsewhere.
func (m *merger) readsOnlyAt(stm *ir.Stm, input int, w write, graph *interference.Graph) bool {
	harmless := 0
	ir.Each(stm.Exp, func(inner *ir.Stm) {
		if effects.IsView(inner) {
			harmless += mentions(inner, input, graph)
		} else if e, ok := inner.Exp.(*ir.Index); ok {
			if home := m.b.Lookup(e.Array).Home; home.Block == graph.Blocks[input].Results[0].Name && home.Slice(e.Slice).Offset.Same(w.element) {
				harmless += mentions(inner, input, graph)
			}
		}
	})
	return harmless == mentions(stm, input, graph)
}

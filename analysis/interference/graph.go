package interference

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Graph is the interference between the blocks that a body makes in one space.
type Graph struct {
	// Blocks are the statements that make them, in program order. All else refers
	// to a block by its index here.
	Blocks []*ir.Stm
	// Steps are the points at which some block is read or written, in program order.
	Steps []Step

	homes *homes
}

// Step is a statement without branches or loops, or a point where values are
// passed on. Its sets are sorted.
type Step struct {
	// Stm is nil where values are passed on.
	Stm *ir.Stm
	// During holds the blocks that must not overlap: those that are live before or
	// after the step, and those that it only writes.
	During        []int
	Before, After []int
}

// Of analyses the body of a thread or a group. It leaves out the blocks that are
// made inside the body's own Seg nodes, which belong to other threads.
func Of(body *ir.Body, space ir.Space) *Graph {
	g := &Graph{}
	if g.Blocks = blocksIn(body, space); len(g.Blocks) > 0 {
		g.homes = homesIn(body, g.Blocks)
		g.body(body, arrays{})
		slices.Reverse(g.Steps)
	}
	return g
}

// BlocksOf returns the blocks that an array may be in, or that a block variable may be.
func (g *Graph) BlocksOf(name ir.Name) []int { return g.homes.of(name) }

// Moments returns the sets of blocks that are live at once, in program order and
// without those that a neighbouring set covers. Each block counts as the one that
// standsFor gives, if that is not nil.
func (g *Graph) Moments(standsFor []int) (moments []ir.Moment) {
	for _, step := range g.Steps {
		set := slices.Clone(step.During)
		if standsFor != nil {
			set = list.SortedSet(ir.Permuted(standsFor, set))
		}
		switch last := len(moments) - 1; {
		case last >= 0 && covers(moments[last].Parts, set):
		case last >= 0 && covers(set, moments[last].Parts):
			moments[last].Parts = set
		default:
			moments = append(moments, ir.Moment{Parts: set})
		}
	}
	return moments
}

func covers(set, subset []int) bool {
	return list.All(subset, func(block int) bool { _, found := slices.BinarySearch(set, block); return found })
}

// arrays is a set of live arrays, of those that may be in one of the blocks.
type arrays map[ir.Name]bool

func (g *Graph) blocksOfAll(live arrays) (blocks []int) {
	for name := range live {
		blocks = append(blocks, g.homes.of(name)...)
	}
	return list.SortedSet(blocks)
}

// body goes backwards, turning what is live after it into what is live before it.
func (g *Graph) body(body *ir.Body, live arrays) {
	g.step(nil, &ir.Body{Results: body.Results}, live)
	for _, stm := range slices.Backward(body.Stms) {
		switch e := stm.Exp.(type) { // partial
		case *ir.If:
			forget(live, stm.Results)
			beforeElse := maps.Clone(live)
			g.body(e.Else, beforeElse)
			g.body(e.Then, live)
			maps.Copy(live, beforeElse)
		case *ir.For, *ir.While:
			g.loop(stm, live)
		case *ir.LayoutOf:
		default:
			g.step(stm, stm, live)
		}
	}
}

func forget(live arrays, params []ir.Param) {
	for _, p := range params {
		delete(live, p.Name)
	}
}

func (g *Graph) loop(stm *ir.Stm, live arrays) {
	init, state, body := ir.LoopOf(stm.Exp)
	forget(live, stm.Results)
	for _, name := range ir.Free(body) {
		if g.homes.isArray[name] && len(g.homes.of(name)) > 0 {
			live[name] = true
		}
	}
	forget(live, state)
	g.body(body, maps.Clone(live))
	g.step(nil, &ir.Body{Results: init}, live)
}

func (g *Graph) step(stm *ir.Stm, code ir.Node, live arrays) {
	var touched []int
	var used, defined []ir.Name
	w := ir.Walker{
		OnDef: func(name ir.Name) { defined = append(defined, name) },
		OnUse: func(name ir.Name) {
			blocks := g.homes.of(name)
			if touched = append(touched, blocks...); len(blocks) > 0 && g.homes.isArray[name] {
				used = append(used, name)
			}
		},
	}
	if w.Node(code); len(touched) == 0 {
		return
	}
	after := g.blocksOfAll(live)
	list.Assign(live, used, true)
	for _, name := range defined {
		delete(live, name)
	}
	g.Steps = append(g.Steps, Step{Stm: stm, During: list.SortedSet(touched, after), Before: g.blocksOfAll(live), After: after})
}

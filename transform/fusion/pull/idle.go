package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// An axis of a kernel is idle if the body ignores its index, as when each member of a batch works out the same
// coefficients. If the results are only read by element, the kernel makes just the first of their equal parts:
//
//	ws = segMap i < n, j < m { exp xs[j] }; ... ws[a, b] ...
//	ws = segMap i < min(n, 1), j < m { exp xs[j] }; ... ws[0, b] ...
//
// That may leave an axis of the reader idle in its turn. An empty axis stays empty, so no check is made that was not.

// shrinker works on the host code of one function.
type shrinker struct {
	b    *ir.Builder
	funs map[string]*ir.Fun
	// otherUses counts those that are not the read of an element.
	otherUses uses.Counts
	// idle has the dimensions that have shrunk, by array.
	idle map[ir.Name][]int
	// first has the indices of their axes, which are zero.
	first map[ir.Name]bool
	reads ir.Mapper
}

// withoutIdleAxes returns the very function if no kernel changes.
func withoutIdleAxes(fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	if ir.FindOnHost(fun.Body, func(stm *ir.Stm) bool { return idleAxesOf(stm) != nil }) == nil {
		return fun
	}
	s := &shrinker{b: ir.BuilderFor(fun, globals), funs: funs, otherUses: uses.In(fun.Body), idle: map[ir.Name][]int{}, first: map[ir.Name]bool{}}
	ir.Each(fun.Body, func(stm *ir.Stm) {
		if effects.IsLoad(stm) {
			s.otherUses[stm.Exp.(*ir.Index).Array]--
		}
	})
	s.reads.OnIndex = s.read
	body := s.b.OnHost(fun.Body, func(stm *ir.Stm, _ []*ir.Stm) { s.b.Emit(s.reads.Stm(s.shrunk(stm))) })
	if len(s.idle) == 0 {
		return fun
	}
	return s.b.Finish(fun, body)
}

// idleAxesOf returns their positions in the space of a map, or of the segments of a reduction or scan.
func idleAxesOf(stm *ir.Stm) (idle []int) {
	var axes []ir.Axis
	switch e := stm.Exp.(type) { // partial
	case *ir.SegMap:
		if e.Group == nil && len(e.Space) > 1 {
			axes = e.Space
		}
	case *ir.SegReduce, *ir.SegScan:
		space := ir.SpaceOf(e)
		axes = space[:len(space)-1]
	}
	for d, axis := range axes {
		if !axis.Size.Is(1) && !mentions(ir.ParallelOf(stm.Exp).Body, axis.Index.Name) {
			idle = append(idle, d)
		}
	}
	return idle
}

func mentions(body *ir.Body, name ir.Name) (found bool) {
	w := ir.Walker{OnStm: func(*ir.Stm) bool { return !found }, OnUse: func(used ir.Name) { found = found || used == name }}
	w.Body(body)
	return found
}

func (s *shrinker) read(e *ir.Index) *ir.Index {
	if s.idle[e.Array] == nil {
		return e
	}
	slice := slices.Clone(e.Slice)
	for _, d := range s.idle[e.Array] {
		if !s.first[slice[d].Start.Name] { // a kernel that reads at its own index can be fused
			slice[d] = ir.At(ir.Int(0))
		}
	}
	return &ir.Index{Array: e.Array, Slice: slice}
}

// shrunk emits the new sizes, and returns the statement to follow them.
func (s *shrinker) shrunk(stm *ir.Stm) *ir.Stm {
	idle := idleAxesOf(s.reads.Stm(stm))
	if idle == nil || slices.ContainsFunc(stm.Results, s.otherUses.Has) ||
		effects.Any(stm, effects.Accumulates|effects.Traces|effects.Calls) || alias.Consumed(stm, s.funs) != nil {
		return stm
	}
	space, results := slices.Clone(ir.SpaceOf(stm.Exp)), slices.Clone(stm.Results)
	for _, d := range idle {
		space[d].Size = s.b.Apply(prim.Min, space[d].Size, ir.Int(1))
		s.first[space[d].Index.Name] = true
	}
	for i, result := range results {
		s.idle[result.Name], results[i].Type.Shape = idle, slices.Clone(result.Type.Shape)
		for _, d := range idle {
			results[i].Type.Shape[d] = space[d].Size
		}
	}
	respace := ir.Mapper{
		OnBody: func(body *ir.Body) *ir.Body { return body },
		OnAxis: func(old ir.Axis) ir.Axis {
			return space[slices.IndexFunc(space, func(a ir.Axis) bool { return a.Index.Name == old.Index.Name })]
		},
	}
	return stm.Binding(results, respace.Exp(stm.Exp))
}

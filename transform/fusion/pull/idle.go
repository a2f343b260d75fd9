package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// An axis of a kernel is idle if the body ignores its index, as when each member of a batch works out the same
// coefficients. If the results are only read by element, the kernel makes just the first of their equal parts:
//
//	ws = segMap i < n, j < m { exp xs[j] }; ... ws[a, b] ...
//	ws = segMap i < min(n, 1), j < m { exp xs[j] }; ... ws[0, b] ...
//
// That may leave an axis of the reader idle in its turn. An empty axis stays empty, so no check is made that was not.
// A map of which only some results ignore an axis is first split in two.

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
	if ir.FindOnHost(fun.Body, func(stm *ir.Stm) bool { return idleAxesOf(stm) != nil || resultsWithIdleAxis(stm) != nil }) == nil {
		return fun
	}
	s := &shrinker{b: ir.BuilderFor(fun, globals), funs: funs, otherUses: uses.BeyondLoads(fun.Body), idle: map[ir.Name][]int{}, first: map[ir.Name]bool{}}
	s.reads.OnIndex = s.read
	body := s.b.OnHost(fun.Body, func(stm *ir.Stm, _ []*ir.Stm) {
		for _, part := range s.split(stm) {
			s.b.Emit(s.reads.Stm(s.shrunk(part)))
		}
	})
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
		if !axis.Size.Is(1) && !ir.Mentions(ir.ParallelOf(stm.Exp).Body, axis.Index.Name) {
			idle = append(idle, d)
		}
	}
	return idle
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

func (s *shrinker) onlyComputes(stm *ir.Stm) bool {
	return !effects.Any(stm, effects.Accumulates|effects.Traces|effects.Calls) && alias.Consumed(stm, s.funs) == nil
}

// resultsWithIdleAxis marks the results of a map of scalars that ignore its outermost axis, if only some do.
func resultsWithIdleAxis(stm *ir.Stm) []bool {
	e, ok := stm.Exp.(*ir.SegMap)
	if !ok || e.Group != nil || len(e.Space) < 2 || len(stm.Results) < 2 || !e.Space[0].Size.IsVar() || !effects.Only(e.Body, effects.Straight) {
		return nil
	}
	values := variance.New(variance.BoundIn(e).Has, uses.DefinitionsIn(e.Body))
	values.FollowsChecks = true
	ignores := list.Map(e.Body.Results, func(value ir.Atom) bool { return !values.Varies(value, e.Space[0].Index.Name) })
	if !slices.Contains(ignores, true) || !slices.Contains(ignores, false) {
		return nil
	}
	return ignores
}

// split returns a map for the results that will shrink, and one for the rest. The first also stores the values
// of library functions that both need. That is worth its launch if it saves more stores than it leaves.
func (s *shrinker) split(stm *ir.Stm) []*ir.Stm {
	shrinks := resultsWithIdleAxis(s.reads.Stm(stm))
	if shrinks == nil || slices.ContainsFunc(ir.Kept(stm.Results, shrinks), s.otherUses.Has) || 2*len(ir.Kept(stm.Results, shrinks)) <= len(shrinks) {
		return []*ir.Stm{stm}
	}
	first, rest := stm.Keeping(shrinks), stm.Keeping(list.Map(shrinks, func(is bool) bool { return !is }))
	small, large := *first.Exp.(*ir.SegMap), *rest.Exp.(*ir.SegMap)
	small.Body = &ir.Body{Stms: uses.NeededFor(small.Body, small.Body.Results...), Results: slices.Clip(small.Body.Results)}
	results := slices.Clip(first.Results)
	large.Body = uses.Prune(large.Body, large.Body.Results, func(def *ir.Stm, _ uses.Counts) *ir.Stm {
		if e, applies := def.Exp.(*ir.Apply); !applies || e.Op.Cost() < prim.Library || !slices.Contains(small.Body.Stms, def) {
			return def
		}
		table := s.b.Param(def.Results[0].Hint, ir.ArrayOf(def.Results[0].Type, ir.Sizes(small.Space)...))
		results, small.Body.Results = append(results, table), append(small.Body.Results, def.Results[0].Atom())
		return def.With(&ir.Index{Array: table.Name, Slice: ir.Points(ir.Indices(large.Space))})
	})
	return []*ir.Stm{first.Binding(results, ir.Copied(s.b, &small)), rest.With(&large)}
}

// shrunk emits the new sizes, and returns the statement to follow them.
func (s *shrinker) shrunk(stm *ir.Stm) *ir.Stm {
	idle := idleAxesOf(s.reads.Stm(stm))
	if idle == nil || slices.ContainsFunc(stm.Results, s.otherUses.Has) || !s.onlyComputes(stm) {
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

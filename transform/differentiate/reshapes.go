package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// A reshaped array has an adjoint of its own, which a loop or map that makes the view would
// fill each time:
//
//	sweep i < n { r = flatten m[i:]; r[k] }
//
// So a read of one element goes to the array behind the view:
//
//	sweep i < n { m[i:][k / w, k % w] }
//
// Likewise a row of a transpose becomes a column. A read of all the elements pays for that
// adjoint, and keeps its regular pattern.

// unshaper finds such reads, in the order of the program.
type unshaper struct {
	emitter
	// views has those that are made inside a statement, and sizes that of each index's sweep or loop.
	views map[ir.Name]*ir.Stm
	sizes map[ir.Name]ir.Atom
	// order numbers both.
	order   map[ir.Name]int
	changed bool
}

// withoutReshapedReads returns the very function if it has no such reads.
func (p *program) withoutReshapedReads(fun *ir.Fun) *ir.Fun {
	u := &unshaper{emitter: emitter{ir.BuilderFor(fun, p.globals)}, views: map[ir.Name]*ir.Stm{}, sizes: map[ir.Name]ir.Atom{}, order: map[ir.Name]int{}}
	for _, outermost := range fun.Body.Stms {
		ir.Each(outermost.Exp, u.survey)
	}
	if len(u.views) == 0 {
		return fun
	}
	if body := u.Rewrite(fun.Body, u.read); u.changed {
		return u.Finish(fun, body)
	}
	return fun
}

func (u *unshaper) survey(stm *ir.Stm) {
	axes := ir.ParallelOf(stm.Exp).Space
	switch e := stm.Exp.(type) { // partial
	case *ir.Reshape, *ir.FlatIndex, *ir.Rearrange:
		u.views[stm.Results[0].Name], u.order[stm.Results[0].Name] = stm, len(u.order)
	case *ir.For:
		axes = []ir.Axis{{Size: e.Trips, Index: e.Index}}
	}
	for _, axis := range axes {
		u.sizes[axis.Index.Name], u.order[axis.Index.Name] = axis.Size, len(u.order)
	}
}

func (u *unshaper) read(stm *ir.Stm) bool {
	e, ok := stm.Exp.(*ir.Index)
	if !ok || u.views[e.Array] == nil {
		return false
	}
	view := u.views[e.Array]
	shape, at := view.Results[0].Type.Shape, list.Map(e.Slice, func(d ir.DimIndex) ir.Atom { return d.Start })
	runsThrough := func(index, size ir.Atom) bool {
		return u.sizes[index.Name] == size && u.order[index.Name] > u.order[e.Array]
	}
	if transpose, ok := view.Exp.(*ir.Rearrange); ok {
		isPart := func(d int) bool { return e.Slice[d] != whole(shape[d]) && !runsThrough(at[d], shape[d]) }
		if !slices.ContainsFunc(ir.InOrder(len(e.Slice)), isPart) {
			return false
		}
		defer u.Under(stm.Pos, slices.Concat(stm.Certs, view.Certs))()
		u.Define(stm.Results, u.sliceBehind(transpose, slices.Concat(e.Slice, list.Map(shape[len(e.Slice):], whole))))
		u.changed = true
		return true
	}
	if isArray(stm.Results[0]) || slices.EqualFunc(at, shape, runsThrough) {
		return false
	}
	defer u.Under(stm.Pos, slices.Concat(stm.Certs, view.Certs))()
	array := dataOf(view.Exp)[0]
	if flat, ok := view.Exp.(*ir.FlatIndex); ok {
		at = u.InFlatSlice(&ir.FlatUpdate{Offset: flat.Offset, Strides: flat.Strides}, at)
	} else {
		at = u.Unravel(u.Ravel(at, shape), u.TypeOf(array).Shape)
	}
	u.Bind(stm.Results, &ir.Index{Array: array.Name, Slice: ir.Points(at)})
	u.changed = true
	return true
}

// sliceBehind takes a slice, with an entry for each dimension, from the array behind a transpose.
func (b emitter) sliceBehind(transpose *ir.Rearrange, slice []ir.DimIndex) ir.Atom {
	part := b.Index(ir.Var(transpose.Array), ir.Permuted(slice, ir.Inverse(transpose.Perm))...)
	kept := ir.Permuted(transpose.Perm, list.Positions(slice, func(d ir.DimIndex) bool { return !d.Fixed }))
	sorted := list.SortedSet(kept)
	return b.Rearrange(part, list.Map(kept, func(d int) int { return slices.Index(sorted, d) }))
}

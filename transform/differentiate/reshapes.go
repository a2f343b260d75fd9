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
// A read of all the elements pays for that adjoint, and keeps its regular pattern.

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
	case *ir.Reshape, *ir.FlatIndex:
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
	if !ok || u.views[e.Array] == nil || isArray(stm.Results[0]) {
		return false
	}
	view := u.views[e.Array]
	shape, at := view.Results[0].Type.Shape, list.Map(e.Slice, func(d ir.DimIndex) ir.Atom { return d.Start })
	runsThrough := func(index, size ir.Atom) bool {
		return u.sizes[index.Name] == size && u.order[index.Name] > u.order[e.Array]
	}
	if slices.EqualFunc(at, shape, runsThrough) {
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

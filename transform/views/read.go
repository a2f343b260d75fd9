package views

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// fromTaken emits what each makes of the view that is taken, which is at one of some positions.
// If there are none it emits what otherwise makes.
func (r *rewriter) fromTaken(c choice, among []int, each func(view) ir.Atom, otherwise func() ir.Atom) ir.Atom {
	if len(among) == 0 {
		return otherwise()
	}
	first := func() ir.Atom { return each(c.views[among[0]]) }
	if len(among) == 1 {
		return first()
	}
	return r.b.IfOne(r.takes(c, among[0]), first, func() ir.Atom { return r.fromTaken(c, among[1:], each, otherwise) })
}

// element emits a read of the array that a choice describes.
func (r *rewriter) element(c choice, elem prim.Type, indices []ir.Atom) ir.Atom {
	defer r.b.Under(r.b.Pos, union(r.b.Certs, c.certs))()
	readable := list.Positions(c.views, func(v view) bool { return v.source != absent })
	return r.b.Alias(r.fromTaken(c, readable, func(v view) ir.Atom {
		at := indices
		for _, l := range slices.Backward(v.layers) {
			if at = r.follow(l, at); l.from != nil {
				at = r.beforeReshape(at, l.from, l.to)
			}
		}
		if v.source == filled {
			return v.values[0]
		}
		if v.source == counted {
			return r.b.Apply(prim.Add, v.values[0], r.b.Apply(prim.Mul, r.b.Convert(elem, at[0]), v.values[1]))
		}
		return r.b.At(ir.Var(v.base), at...)
	}, func() ir.Atom { return zero(elem) }))
}

// beforeReshape emits the indices that an element had before a reshape.
func (r *rewriter) beforeReshape(indices, from, to []ir.Atom) []ir.Atom {
	leading, trailing := lmad.Regrouped(from, to)
	position, end := ir.Int(0), len(to)-trailing
	if leading < end {
		position = r.b.Ravel(indices[leading:end], to[leading:end])
	}
	return slices.Concat(indices[:leading], r.b.Unravel(position, from[leading:len(from)-trailing]), indices[end:])
}

// rebuild emits the array that a choice describes.
func (r *rewriter) rebuild(c choice, t ir.Type) ir.Atom {
	return r.rebuildAmong(c, ir.InOrder(len(c.views)), t)
}

// rebuildAmong is rebuild where the view that is taken is at one of some positions.
func (r *rewriter) rebuildAmong(c choice, among []int, t ir.Type) ir.Atom {
	defer r.b.Under(r.b.Pos, union(r.b.Certs, c.certs))()
	unwritten := func() ir.Atom { return r.b.Scratch("", t) }
	return r.b.Alias(r.fromTaken(c, among, func(v view) ir.Atom {
		switch {
		case v.source == absent:
			return unwritten()
		case v.source == filled:
			return r.b.Replicate(t, v.values[0])
		case len(v.layers) > 1 && v.source == stored && r.program == nil && !t.Elem.IsFloat():
			// It has no adjoint, and as a view it can still be passed to a call for nothing.
			return r.viewedThrough(ir.Var(v.base), v.layers, t.Shape)
		case len(v.layers) > 1:
			// The reshape would copy all of its operand, however little of that is needed.
			return r.b.MapNest(t.Shape, func(indices []ir.Atom) []ir.Atom { return []ir.Atom{r.element(only(v), t.Elem, indices)} })[0]
		case v.source == counted:
			all := r.b.Let("", ir.Type{Elem: t.Elem, Shape: v.layers[0].to}, &ir.Iota{Start: v.values[0], Stride: v.values[1]})
			return r.viewed(all, v.layers[0], t.Shape)
		default:
			return r.viewed(ir.Var(v.base), v.layers[0], t.Shape)
		}
	}, unwritten))
}

// viewedThrough emits all the layers of a view, with the reshapes between them.
func (r *rewriter) viewedThrough(array ir.Atom, layers []layer, shape []ir.Atom) ir.Atom {
	last := len(layers) - 1
	if last > 0 {
		array = r.b.Reshape(r.viewedThrough(array, layers[:last], layers[last].from), layers[last].to)
	}
	return r.viewed(array, layers[last], shape)
}

// viewed emits the affine part of a layer: a slice, a flat slice of each dimension that has
// several axes, and a transpose.
func (r *rewriter) viewed(array ir.Atom, l layer, shape []ir.Atom) ir.Atom {
	along := make([][]int, len(l.starts))
	for k, a := range l.axes {
		along[a.dim] = append(along[a.dim], k)
	}
	// order has, for each dimension that the array has now, the first axis along it.
	var order []int
	slice := ir.Points(l.starts)
	for dim, axes := range along {
		if len(axes) == 0 {
			continue
		}
		order, slice[dim] = append(order, axes[0]), ir.Span(l.starts[dim], shape[axes[0]], l.axes[axes[0]].stride)
		if len(axes) > 1 {
			slice[dim] = ir.Span(ir.Int(0), r.b.TypeOf(array).Shape[dim], ir.Int(1))
		}
	}
	array = r.b.Index(array, slice...)
	for dim, axes := range along {
		if len(axes) < 2 {
			continue
		}
		at, dims := slices.Index(order, axes[0]), ir.InOrder(len(order))
		toFront := slices.Concat([]int{at}, dims[:at], dims[at+1:])
		array, order = r.b.Rearrange(array, toFront), slices.Concat(axes, ir.Permuted(order, toFront[1:]))
		flat := &ir.FlatIndex{Array: array.Name, Offset: l.starts[dim]}
		for _, k := range axes {
			flat.Strides = append(flat.Strides, l.axes[k].stride)
		}
		array = r.b.Let("", ir.ArrayOf(r.b.TypeOf(array).Row(), ir.Permuted(shape, axes)...), flat)
	}
	return r.b.Rearrange(array, ir.Inverse(order))
}

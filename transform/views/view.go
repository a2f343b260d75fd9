package views

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// choice describes an array as one of several views.
type choice struct {
	views []view
	// tag is the i64 position of the one that is taken.
	tag ir.Atom
	// certs are the checks that a user of the array must wait for.
	certs []ir.Name
}

// source says where the elements of a view come from.
type source uint8

const (
	// stored elements are those of an array, the base.
	stored source = iota
	// filled elements are all values[0].
	filled
	// counted elements are those of an iota, whose start and stride are the values.
	counted
	// absent is for an array without elements, such as the payload that a sum does not have.
	absent
)

// view is one way to get the elements of an array. Its shape is that array's.
type view struct {
	source source
	base   ir.Name
	values []ir.Atom
	// layers lead from the base or the iota to the array. Other sources need none.
	layers []layer
}

// layer is an affine map of indices. Its element i is the operand's at starts, moved by
// i[k] steps along axes[k] for each k. That covers slices, transposes, flat slices and
// reshapes that only split dimensions, and any chain of them.
//
// A reshape that joins dimensions is not affine, and so begins a new layer, whose operand is
// the previous layer's result reshaped from one shape to another. The first layer has no from,
// and a to only for the size of an iota.
type layer struct {
	from, to []ir.Atom
	starts   []ir.Atom
	axes     []axis
}

// axis is a direction in an operand: one of its dimensions, and a stride along that.
type axis struct {
	dim    int
	stride ir.Atom
}

// maxLayers bounds the divisions of a read, and ends the search for a loop's views.
const maxLayers = 5

func identity(rank int) layer {
	l := layer{starts: slices.Repeat([]ir.Atom{ir.Int(0)}, rank)}
	for dim := range rank {
		l.axes = append(l.axes, axis{dim, ir.Int(1)})
	}
	return l
}

func only(v view) choice { return choice{views: []view{v}, tag: ir.Int(0)} }

func viewOf(base ir.Name, layers ...layer) choice { return only(view{base: base, layers: layers}) }

// withScalars returns a copy of v in which change has replaced each scalar. It sees the values
// first, which have the type of an element, and then the i64s.
func (v view) withScalars(change func(ir.Atom) ir.Atom) view {
	all := func(atoms []ir.Atom) (changed []ir.Atom) {
		for _, a := range atoms {
			changed = append(changed, change(a))
		}
		return changed
	}
	v.values, v.layers = all(v.values), slices.Clone(v.layers)
	for i, l := range v.layers {
		l = layer{all(l.from), all(l.to), all(l.starts), slices.Clone(l.axes)}
		for k := range l.axes {
			l.axes[k].stride = change(l.axes[k].stride)
		}
		v.layers[i] = l
	}
	return v
}

func (v view) scalars() (all []ir.Atom) {
	v.withScalars(func(a ir.Atom) ir.Atom { all = append(all, a); return a })
	return all
}

// isLike reports whether two views differ at most in their bases and scalars.
func (v view) isLike(w view) bool {
	return v.source == w.source && slices.EqualFunc(v.layers, w.layers, func(l, m layer) bool {
		return len(l.from) == len(m.from) && len(l.starts) == len(m.starts) &&
			slices.EqualFunc(l.axes, m.axes, func(x, y axis) bool { return x.dim == y.dim })
	})
}

// takes emits whether a choice takes view k.
func (r *rewriter) takes(c choice, k int) ir.Atom { return r.b.Apply(prim.Eq, c.tag, ir.Int(int64(k))) }

// pick emits the value that belongs to the view which is taken. One that is left out is the
// fallback, and if that is left out too it does not matter.
func (r *rewriter) pick(c choice, values []ir.Atom, fallback ir.Atom) ir.Atom {
	picked := fallback
	for k, value := range values {
		switch {
		case value == ir.Atom{} || value == fallback:
		case fallback == ir.Atom{}:
			picked, fallback = value, value
		default:
			picked = r.b.Apply(prim.Select, r.takes(c, k), value, picked)
		}
	}
	return picked
}

// retag emits a tag that is tags[k] where a choice takes view k.
func (r *rewriter) retag(c choice, tags []ir.Atom) ir.Atom {
	if len(tags) < 2 {
		return append(tags, ir.Int(0))[0]
	}
	for k, tag := range tags {
		if tag.Is(int64(k)) {
			tags[k] = ir.Atom{}
		}
	}
	return r.pick(c, tags, c.tag)
}

// compose returns the view outer, whose base is described by inner.
func (r *rewriter) compose(inner, outer view) view {
	if len(inner.layers) == 0 {
		return inner
	}
	last := len(inner.layers) - 1
	under, over := inner.layers[last], outer.layers[0]
	merged := layer{from: under.from, to: under.to, starts: r.follow(under, over.starts)}
	for _, a := range over.axes {
		merged.axes = append(merged.axes, axis{under.axes[a.dim].dim, r.times(under.axes[a.dim].stride, a.stride)})
	}
	inner.layers = slices.Concat(inner.layers[:last], []layer{merged}, outer.layers[1:])
	return inner
}

// follow emits the indices in a layer's operand of one of its elements.
func (r *rewriter) follow(l layer, indices []ir.Atom) []ir.Atom {
	at := slices.Clone(l.starts)
	for k, a := range l.axes {
		at[a.dim] = r.plus(at[a.dim], r.times(indices[k], a.stride))
	}
	return at
}

// plus and times fold zeros and ones, which junctions then need not pass.
func (r *rewriter) plus(x, y ir.Atom) ir.Atom {
	switch {
	case x.Is(0):
		return y
	case y.Is(0):
		return x
	default:
		return r.b.Apply(prim.Add, x, y)
	}
}

func (r *rewriter) times(x, y ir.Atom) ir.Atom {
	switch {
	case x.Is(1), y.Is(0):
		return y
	case y.Is(1), x.Is(0):
		return x
	default:
		return r.b.Apply(prim.Mul, x, y)
	}
}

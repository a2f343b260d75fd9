package views

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// scope reports whether a name is bound in code that a value is about to leave.
type scope func(ir.Name) bool

func nowhere(ir.Name) bool { return false }

// describe returns an array as views of the arrays furthest behind it. It goes through a
// definition that would make reads dearer only if that is local, and so cannot be a base.
func (r *rewriter) describe(array ir.Name, isLocal scope) choice {
	return r.traced(viewOf(array, identity(r.b.Lookup(array).Type.Rank())), isLocal)
}

// traced replaces the bases of a choice by their definitions, as far as describe does.
func (r *rewriter) traced(c choice, isLocal scope) choice {
	traced, tags := choice{certs: c.certs}, make([]ir.Atom, len(c.views))
	for k, outer := range c.views {
		tags[k] = ir.Int(int64(len(traced.views)))
		inner, isView := r.definition(outer.base, isLocal)
		if !isView {
			traced.views = append(traced.views, outer)
			continue
		}
		inner = r.traced(inner, isLocal)
		for _, v := range inner.views {
			traced.views = append(traced.views, r.compose(v, outer))
		}
		tags[k], traced.certs = r.plus(tags[k], inner.tag), union(traced.certs, inner.certs)
	}
	traced.tag = r.retag(c, tags)
	return traced
}

func (r *rewriter) definition(array ir.Name, isLocal scope) (c choice, isView bool) {
	known, def := r.known[array], r.defs[array]
	switch {
	case known != nil && !known.isMade:
		return known.choice, true
	case known != nil:
		c = known.choice
	case def == nil:
		return c, false
	default:
		if c, isView = r.step(def); !isView {
			return c, false
		}
	}
	isCheap := len(c.views) == 1 && (c.views[0].source == absent || c.views[0].source == stored && len(c.views[0].layers) == 1)
	return c, isCheap || isLocal(array)
}

// step describes the array that a statement binds by that statement's own operands.
func (r *rewriter) step(stm *ir.Stm) (c choice, isView bool) {
	t := stm.Results[0].Type
	switch e := stm.Exp.(type) { // partial
	case *ir.Identity:
		c = viewOf(e.Value.Name, identity(t.Rank()))
	case *ir.Index:
		c = viewOf(e.Array, sliced(r.b.Lookup(e.Array).Type.Rank(), e.Slice))
	case *ir.Rearrange:
		l := identity(t.Rank())
		l.axes = ir.Permuted(l.axes, e.Perm)
		c = viewOf(e.Array, l)
	case *ir.FlatIndex:
		l := sliced(r.b.Lookup(e.Array).Type.Rank(), []ir.DimIndex{ir.At(e.Offset)})
		for _, stride := range slices.Backward(e.Strides) {
			l.axes = slices.Insert(l.axes, 0, axis{0, stride})
		}
		c = viewOf(e.Array, l)
	case *ir.Reshape:
		c = viewOf(e.Array, r.reshaped(r.b.Lookup(e.Array).Type.Shape, t.Shape, stm.Certs)...)
	default:
		if c, isView = r.plain(stm); !isView {
			return c, false
		}
	}
	c.certs = stm.Certs
	return c, true
}

// plain describes a fresh array whose elements need no memory.
func (r *rewriter) plain(stm *ir.Stm) (c choice, isPlain bool) {
	t := stm.Results[0].Type
	switch e := stm.Exp.(type) { // partial
	case *ir.Iota:
		l := identity(1)
		l.to = t.Shape
		return only(view{source: counted, values: []ir.Atom{e.Start, e.Stride}, layers: []layer{l}}), true
	case *ir.Replicate:
		c, isPlain = only(view{source: filled, values: []ir.Atom{e.Value}}), !r.b.TypeOf(e.Value).IsArray()
	case *ir.Scratch:
		c, isPlain = only(view{source: filled, values: []ir.Atom{zero(t.Elem)}}), true
	case *ir.ArrayLit, *ir.ArrayConst:
	default:
		return c, false
	}
	if slices.Contains(t.Shape, ir.Int(0)) {
		return only(view{source: absent}), true
	}
	return c, isPlain
}

func zero(t prim.Type) ir.Atom { return ir.Const(prim.Value{Type: t}) }

func sliced(rank int, slice []ir.DimIndex) layer {
	l := identity(rank)
	var axes []axis
	for dim, d := range slice {
		if l.starts[dim] = d.Start; !d.Fixed {
			axes = append(axes, axis{dim, d.Stride})
		}
	}
	l.axes = append(axes, l.axes[len(slice):]...)
	return l
}

// reshaped returns the layers of a reshape. One will do if it splits a dimension, gives
// sizes other names, or adds or drops dimensions of size one.
func (r *rewriter) reshaped(from, to []ir.Atom, certs []ir.Name) []layer {
	equal := r.equalities(certs)
	withoutOnes := func(shape []ir.Atom) (dims []int, sizes []ir.Atom) {
		for dim, size := range shape {
			size = r.resolved(size)
			if other, isEqual := equal[size]; isEqual {
				size = other
			}
			if !size.Is(1) {
				dims, sizes = append(dims, dim), append(sizes, size)
			}
		}
		return dims, sizes
	}
	oldDims, oldSizes := withoutOnes(from)
	newDims, newSizes := withoutOnes(to)
	leading, trailing := lmad.Regrouped(oldSizes, newSizes)
	joined, split := len(oldDims)-leading-trailing, len(newDims)-leading-trailing
	if joined > 1 || (joined == 0) != (split == 0) {
		l := identity(len(to))
		l.from, l.to = from, to
		return []layer{identity(len(from)), l}
	}
	l := layer{starts: identity(len(from)).starts, axes: slices.Repeat([]axis{{0, ir.Int(0)}}, len(to))}
	for k, dim := range newDims {
		switch {
		case k < leading:
			l.axes[dim] = axis{oldDims[k], ir.Int(1)}
		case k < leading+split:
			l.axes[dim] = axis{oldDims[leading], r.b.Poly(ir.Product(ir.Permuted(to, newDims[k+1:leading+split])...))}
		default:
			l.axes[dim] = axis{oldDims[k-split+joined], ir.Int(1)}
		}
	}
	return []layer{l}
}

// resolved returns the plainest name for a size. Names that resolve alike are equal, since
// no array has a negative size.
func (r *rewriter) resolved(size ir.Atom) ir.Atom {
	if e := r.defs.Apply(size, prim.Select); e != nil {
		if holds, isKnown := r.assumed[e.Args[0]]; isKnown && holds {
			return r.resolved(e.Args[1])
		} else if isKnown {
			return r.resolved(e.Args[2])
		}
	}
	if e := r.defs.Apply(size, prim.Max); e != nil && e.Args[1].Is(0) {
		return r.resolved(e.Args[0])
	}
	return cmp.Or(r.sameSize[size], size)
}

// equalities returns, for the sizes that some certificates assert to equal others, those others.
func (r *rewriter) equalities(certs []ir.Name) map[ir.Atom]ir.Atom {
	equal := map[ir.Atom]ir.Atom{}
	var learn func(fact ir.Atom, depth int)
	learn = func(fact ir.Atom, depth int) {
		if e := r.defs.Apply(fact, prim.Eq); e != nil {
			equal[r.resolved(e.Args[0])] = r.resolved(e.Args[1])
		} else if e := r.defs.Apply(fact, prim.And); e != nil && depth > 0 {
			learn(e.Args[0], depth-1)
			learn(e.Args[1], depth-1)
		}
	}
	for _, cert := range certs {
		if e, ok := r.defs.Exp(cert).(*ir.Assert); ok {
			learn(e.Cond, 4)
		}
	}
	return equal
}

// isContiguous reports whether an array is a row-major part of another, and returns that other.
func (r *rewriter) isContiguous(array ir.Name) (root ir.Name, is bool) {
	if known := r.known[array]; known != nil {
		return array, known.isMade
	}
	switch e := r.defs.Exp(array).(type) { // partial
	case *ir.Identity, *ir.Opaque, *ir.Trace, *ir.Reshape:
		return r.isContiguous(ir.SourceOf(e, 0))
	case *ir.Index:
		if !ir.IsContiguous(e.Slice) {
			return array, false
		}
		return r.isContiguous(e.Array)
	case *ir.Rearrange, *ir.FlatIndex:
		return array, false
	default:
		return array, true
	}
}

// isRun reports whether a view of this shape is a row-major part of a contiguous base.
func (r *rewriter) isRun(v view, shape []ir.Atom) bool {
	if v.source != stored {
		return v.source == absent
	}
	whole, axes := r.b.Lookup(v.base).Type.Shape, v.layers[0].axes
	if _, contiguous := r.isContiguous(v.base); !contiguous || len(v.layers) > 1 {
		return false
	}
	for k, a := range axes {
		if a != (axis{len(whole) - len(axes) + k, ir.Int(1)}) || k > 0 && shape[k] != whole[a.dim] {
			return false
		}
	}
	return true
}

func union(certs, more []ir.Name) []ir.Name { return list.AppendNew(slices.Clip(certs), more...) }

package lower

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// copyDim is a dimension of a copy: a count, and its stride in each array.
type copyDim struct{ count, to, from ir.Poly }

func isOne(p ir.Poly) bool { return p.Same(ir.PolyConst(1)) }

// dimsOf returns the dimensions of a copy, in order.
func dimsOf(to, from array) (dims []copyDim) {
	for d, size := range from.shape {
		dims = append(dims, copyDim{ir.PolyOf(size), to.place.Strides[d], from.place.Strides[d]})
	}
	return dims
}

// merged describes a copy in as few dimensions as the layouts are known to
// allow. If the destination is contiguous along one, that is the last.
func merged(dims []copyDim) []copyDim {
	dims = slices.DeleteFunc(dims, func(dim copyDim) bool { return isOne(dim.count) })
	for outer := 0; outer < len(dims); outer++ {
		for inner, dim := range dims {
			if inner != outer && dims[outer].to.Same(dim.to.Mul(dim.count)) && dims[outer].from.Same(dim.from.Mul(dim.count)) {
				dims[inner].count = dim.count.Mul(dims[outer].count)
				dims, outer = slices.Delete(dims, outer, outer+1), -1
				break
			}
		}
	}
	if i := slices.IndexFunc(dims, func(dim copyDim) bool { return isOne(dim.to) }); i >= 0 {
		dims = slices.Concat(dims[:i], dims[i+1:], dims[i:i+1])
	}
	return dims
}

// asTransposition returns the dimensions as the batch, rows and columns that
// kernels.Transpose takes, or nil if they are something else.
func asTransposition(dims []copyDim) []copyDim {
	if len(dims) == 2 {
		dims = append([]copyDim{{count: ir.PolyConst(1)}}, dims...)
	}
	switch {
	case len(dims) != 3 || !isOne(dims[2].to) || len(dims[2].from.Terms) == 0:
		return nil
	case isOne(dims[1].from):
		return dims
	case isOne(dims[0].from):
		return []copyDim{dims[1], dims[0], dims[2]}
	}
	return nil
}

// reshaped returns the sizes of the dimensions, and the two arrays in those dimensions.
func (l *lowerer) reshaped(dims []copyDim, to, from array) (sizes []build.Value, _, _ array) {
	toPlace, fromPlace := *to.place, *from.place
	toPlace.Strides, fromPlace.Strides = nil, nil
	for _, dim := range dims {
		sizes = append(sizes, l.poly(dim.count))
		toPlace.Strides, fromPlace.Strides = append(toPlace.Strides, dim.to), append(fromPlace.Strides, dim.from)
	}
	return sizes, array{place: &toPlace}, array{place: &fromPlace}
}

// copy copies an array to one of the same shape, unless it is already there.
func (l *lowerer) copy(to, from array) {
	if to.elem == prim.Unit || to.place.Same(from.place) {
		return
	}
	dims := dimsOf(to, from)
	// A thread's registers hold the elements that it visits in the original order.
	if !l.inRegisters(to) && !l.inRegisters(from) {
		dims = merged(dims)
	}
	strategy := kernels.Copy
	if transposition := asTransposition(dims); transposition != nil && !l.b.OnDevice() {
		dims, strategy = transposition, kernels.Transpose
	}
	sizes, to, from := l.reshaped(dims, to, from)
	switch {
	case l.b.OnDevice():
		l.eachElement(sizes, func(index []build.Value) {
			l.b.Store(l.view(to).At(index...), l.b.Load(l.view(from).At(index...)))
		})
	case len(dims) == 0 || len(dims) == 1 && isOne(dims[0].to) && isOne(dims[0].from):
		kernels.CopyRange(l.b, build.Product(sizes...), l.element(to), l.element(from))
	default:
		strategy(l.b, sizes, l.view(to), l.view(from))
	}
}

// fill sets every element of an array to a scalar.
func (l *lowerer) fill(to array, v build.Value) {
	sizes, to, _ := l.reshaped(merged(dimsOf(to, to)), to, to)
	if l.b.OnDevice() || len(sizes) == 0 {
		l.eachElement(sizes, func(index []build.Value) { l.b.Store(l.view(to).At(index...), v) })
	} else {
		kernels.Fill(l.b, sizes, l.view(to), v)
	}
}

// eachElement visits the points of a space without a launch: a group shares them
// between its threads, and anyone else loops.
func (l *lowerer) eachElement(sizes []build.Value, visit func(index []build.Value)) {
	if l.isCooperative() {
		l.group.Each(sizes, true, visit)
	} else {
		kernels.EachInOrder(l.b, sizes, visit)
	}
}

package ir

import "slices"

// RowMajor places an array at the start of a block, last dimension innermost.
func RowMajor(block Name, shape []Atom) *Place {
	return Ordered(block, shape, InOrder(len(shape)))
}

// Inverse returns the permutation that undoes perm.
func Inverse(perm []int) []int {
	inverse := make([]int, len(perm))
	for i, d := range perm {
		inverse[d] = i
	}
	return inverse
}

// InOrder returns the permutation 0, 1, ..., n-1.
func InOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

// Ordered places an array at the start of a block without gaps. The order lists
// its dimensions from outermost to innermost.
func Ordered(block Name, shape []Atom, order []int) *Place {
	strides := make([]Poly, len(shape))
	stride := PolyConst(1)
	for _, dim := range slices.Backward(order) {
		strides[dim] = stride
		stride = stride.Mul(PolyOf(shape[dim]))
	}
	return &Place{Block: block, Strides: strides}
}

// Permuted returns the list whose element i is xs[perm[i]]. The positions may leave some out.
func Permuted[T any](xs []T, perm []int) []T {
	ys := make([]T, len(perm))
	for i, from := range perm {
		ys[i] = xs[from]
	}
	return ys
}

// Same reports whether two places are certainly one.
func (p *Place) Same(q *Place) bool {
	return p.Block == q.Block && p.Offset.Same(q.Offset) && slices.EqualFunc(p.Strides, q.Strides, Poly.Same)
}

// Part returns what LayoutOf yields: a stride, or the offset where dim is -1.
func (p *Place) Part(dim int) Poly {
	if dim < 0 {
		return p.Offset
	}
	return p.Strides[dim]
}

// Slice returns the place of a slice of the array at p.
func (p *Place) Slice(slice []DimIndex) *Place {
	view := &Place{Block: p.Block, Offset: p.Offset}
	for i, d := range slice {
		view.Offset = view.Offset.Add(p.Strides[i].Mul(PolyOf(d.Start)))
		if !d.Fixed {
			view.Strides = append(view.Strides, p.Strides[i].Mul(PolyOf(d.Stride)))
		}
	}
	view.Strides = append(view.Strides, p.Strides[len(slice):]...)
	return view
}

// FlatSlice returns the place of a FlatIndex of the array at p.
func (p *Place) FlatSlice(offset Atom, strides []Atom) *Place {
	view := &Place{Block: p.Block, Offset: p.Offset.Add(p.Strides[0].Mul(PolyOf(offset)))}
	for _, stride := range strides {
		view.Strides = append(view.Strides, p.Strides[0].Mul(PolyOf(stride)))
	}
	view.Strides = append(view.Strides, p.Strides[1:]...)
	return view
}

// Spread returns the place that p becomes if element i of its block is moved to
// first + i*step, as when the blocks of several threads are interleaved in one.
func (p *Place) Spread(first, step Poly) *Place {
	moved := &Place{Block: p.Block, Offset: p.Offset.Mul(step).Add(first)}
	for _, stride := range p.Strides {
		moved.Strides = append(moved.Strides, stride.Mul(step))
	}
	return moved
}

// Rearrange returns the place of a Rearrange of the array at p.
func (p *Place) Rearrange(perm []int) *Place {
	return &Place{Block: p.Block, Offset: p.Offset, Strides: Permuted(p.Strides, perm)}
}

// Through returns the place of a result of e whose [SourceOf] is at p. That of a Reshape
// is for package lmad to find.
func (p *Place) Through(e Exp) *Place {
	switch e := e.(type) {
	case *Index:
		return p.Slice(e.Slice)
	case *FlatIndex:
		return p.FlatSlice(e.Offset, e.Strides)
	case *Rearrange:
		return p.Rearrange(e.Perm)
	case *Reshape, *Apply, *Convert, *Bitcast, *Assert, *Tunable, *Identity, *Opaque, *Trace, *Update, *FlatUpdate,
		*Manifest, *ArrayLit, *ArrayConst, *Iota, *Replicate, *Scratch, *Concat, *OpenAcc, *Contribute,
		*CloseAcc, *Receipt, *If, *For, *While, *Call, *Derivative, *CustomAdjoint, *Sweep, *Scatter,
		*Fold, *SegMap, *SegScatter, *SegReduce, *SegScan, *SegHist, *OneThread, *OneGroup, *Threshold, *Capacity,
		*Coalesces, *Limit, *SharedNeed, *Alloc, *Obtainable, *LayoutOf, *Arena, *Carve:
	}
	return p
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// space is an index space, last axis innermost, in host values.
type space struct {
	sizes []Value
	total Value
}

func newSpace(b *Builder, sizes ...Value) space {
	s := space{sizes: list.Map(sizes, func(size Value) Value { return b.Let("size", size) })}
	s.total = b.Let("points", build.Product(s.sizes...))
	return s
}

// point returns, in a kernel, the indices of the point with this i64 number.
func (s space) point(b *Builder, flat Value) []Value {
	index := make([]Value, len(s.sizes))
	outermost := 0
	for outermost < len(s.sizes) && s.sizes[outermost].Is(1) {
		outermost++
	}
	flat = b.Let("flat", flat)
	for d := len(s.sizes) - 1; d >= 0; d-- {
		switch size := s.sizes[d]; {
		case size.Is(1):
			index[d] = build.Int(0)
		case d == outermost:
			index[d] = flat
		default:
			// Each is an operator of its own, so that the specialiser sees its range.
			index[d] = b.Let("index", flat.Bits().Rem(size.Bits()).To(prim.I64))
			flat = b.Let("rest", flat.Bits().Quot(size.Bits()).To(prim.I64))
		}
	}
	return index
}

// rows is a space as two nested loops see it. If split, the inner loop goes along its last
// axis, and so needs no division. Otherwise there is one row, of all the points.
type rows struct {
	space
	split, count, length Value
}

// rows splits a space where that is wanted and the last axis fills a vector.
func (s space) rows(wanted Value) rows {
	r := rows{space: s, split: build.Bool(false), count: build.Int(1), length: s.total}
	if last := len(s.sizes) - 1; last > 0 && !build.Product(s.sizes[:last]...).Is(1) {
		r.split = wanted.And(s.sizes[last].Ge(build.Int(vectorLanes)))
		r.count, r.length = r.split.Select(build.Product(s.sizes[:last]...), r.count), r.split.Select(s.sizes[last], r.length)
	}
	return r
}

// isSplit returns split in a kernel.
func (r rows) isSplit(b *Builder) Value { return specialiseOn(b, "split", r.split, false) }

// point returns the indices of a place in a row, given isSplit.
func (r rows) point(b *Builder, split, row, column Value) []Value {
	if split.Is(0) {
		return r.space.point(b, column)
	}
	index := make([]Value, len(r.sizes))
	for d := range index {
		index[d] = b.Declare("index", prim.I64, imp.NoSpace)
	}
	b.IfElse(split,
		func() { b.SetAll(index, with(space{sizes: r.sizes[:len(index)-1]}.point(b, row), column)) },
		func() { b.SetAll(index, r.space.point(b, column)) })
	return index
}

// number is the inverse of point.
func (s space) number(index []Value) Value {
	flat := build.Int(0)
	for d, i := range index {
		flat = flat.Mul(s.sizes[d]).Add(i)
	}
	return flat
}

// with returns index with one more at the end, in a new slice.
func with(index []Value, last Value) []Value { return append(index[:len(index):len(index)], last) }

// prepend returns index with one more at the start, in a new slice.
func prepend(first Value, index []Value) []Value { return append([]Value{first}, index...) }

// strides returns those of a row-major array over the space.
func (s space) strides(b *Builder) (strides []Value) {
	for d := range s.sizes {
		strides = append(strides, b.Let("stride", build.Product(s.sizes[d+1:]...)))
	}
	return strides
}

// EachInOrder has one thread visit all the points of a space, with a loop for each axis.
func EachInOrder(b *Builder, sizes []Value, visit func(index []Value)) {
	if len(sizes) == 0 {
		visit(nil)
		return
	}
	b.Repeat("i", sizes[0], func(i Value) { EachInOrder(b, sizes[1:], func(inner []Value) { visit(prepend(i, inner)) }) })
}

// eachRow visits the points whose numbers are in a range, a piece of a row at a time and so
// without a division for each point.
func (s space) eachRow(b *Builder, from, to Value, visit func(row []Value, r indexRange)) {
	last := len(s.sizes) - 1
	outer, length := space{sizes: s.sizes[:last]}, s.sizes[last]
	if build.Product(outer.sizes...).Is(1) {
		visit(outer.point(b, from), contiguous(from, to))
		return
	}
	b.For("row", b.Let("first_row", from.Quot(length)), b.Let("end_row", to.CeilDiv(length)), build.Int(1), func(row Value) {
		start := b.Let("start", row.Mul(length))
		visit(outer.point(b, row), contiguous(b.Let("from", from.Sub(start).AtLeast(0).Min(length)), b.Let("to", to.Sub(start).Min(length))))
	})
}

// eachInRange is eachRow for single points. Those of a row may be lanes where independent holds.
func (s space) eachInRange(b *Builder, from, to, independent Value, visit func(index []Value)) {
	if len(s.sizes) == 0 {
		b.If(from.Lt(to), func() { visit(nil) })
		return
	}
	s.eachRow(b, from, to, func(row []Value, r indexRange) {
		b.ForEach("i", independent, r.from, r.to, r.step, func(i Value) { visit(with(row, i)) })
	})
}

// eachByRows visits all the points with a loop for each axis. Those of a row may be lanes where independent holds.
func (s space) eachByRows(b *Builder, independent Value, visit func(index []Value)) {
	last := len(s.sizes) - 1
	if last < 0 {
		visit(nil)
		return
	}
	EachInOrder(b, s.sizes[:last], func(row []Value) {
		b.ForEach("i", independent, build.Int(0), s.sizes[last], build.Int(1), func(i Value) { visit(with(row, i)) })
	})
}

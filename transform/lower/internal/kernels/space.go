package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// space is an index space, last axis innermost, in host values.
type space struct {
	sizes []Value
	total Value
}

func newSpace(b *Builder, sizes ...Value) space {
	s := space{sizes: make([]Value, len(sizes))}
	for i, size := range sizes {
		s.sizes[i] = b.Let("size", size)
	}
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

// eachInOrder has one thread visit all the points.
func (s space) eachInOrder(b *Builder, visit func(index []Value)) {
	s.eachRow(b, build.Int(0), s.total, func(row []Value, r indexRange) { r.each(b, func(i Value) { visit(with(row, i)) }) })
}

// eachRow visits the points whose numbers are in a range, a piece of a row at a time and so
// without a division for each point.
func (s space) eachRow(b *Builder, from, to Value, visit func(row []Value, r indexRange)) {
	last := len(s.sizes) - 1
	if build.Product(s.sizes[:last]...).Is(1) {
		visit(s.point(b, from)[:last], contiguous(from, to))
		return
	}
	b.If(from.Lt(to), func() {
		index, left := b.Vars("index", s.point(b, from)), b.Var("left", to.Sub(from))
		b.Loop(func() {
			end := b.Var("end", index[last].Add(left).Min(s.sizes[last]))
			visit(index[:last], contiguous(index[last], end))
			b.Set(left, left.Sub(end.Sub(index[last])))
			b.BreakIf(left.Equals(0))
			b.Set(index[last], build.Int(0))
			advance(b, index[:last], s.sizes)
		})
	})
}

// advance moves the variables of an index to the next point.
func advance(b *Builder, index, sizes []Value) {
	d := len(index) - 1
	b.Set(index[d], index[d].Plus(1))
	if d > 0 {
		b.If(index[d].Eq(sizes[d]), func() {
			b.Set(index[d], build.Int(0))
			advance(b, index[:d], sizes)
		})
	}
}

package lmad

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// LMAD is a set of addresses in one block. Without dimensions it is one address.
type LMAD struct {
	Offset         ir.Poly
	Shape, Strides []ir.Poly
}

// Of returns the addresses of an array.
func Of(place *ir.Place, shape []ir.Atom) LMAD {
	return LMAD{Offset: place.Offset, Shape: list.Map(shape, ir.PolyOf), Strides: place.Strides}
}

// Rows returns count rows of the outer dimension, from start.
func (l LMAD) Rows(start, count ir.Poly) LMAD {
	return LMAD{l.Offset.Add(start.Mul(l.Strides[0])), append([]ir.Poly{count}, l.Shape[1:]...), l.Strides}
}

// Row returns one row of the outer dimension.
func (l LMAD) Row(i ir.Poly) LMAD {
	return LMAD{l.Offset.Add(i.Mul(l.Strides[0])), l.Shape[1:], l.Strides[1:]}
}

// InBounds returns what must be at least zero for a slice to lie within a shape, if
// it is not empty.
func InBounds(shape []ir.Atom, slice []ir.DimIndex) (facts []ir.Poly) {
	one := ir.PolyConst(1)
	for d, size := range shape {
		last := ir.PolyOf(size).Sub(one)
		if facts = append(facts, last); d >= len(slice) {
			continue
		}
		start := ir.PolyOf(slice[d].Start)
		if facts = append(facts, start, last.Sub(start)); !slice[d].Fixed {
			end := start.Add(ir.PolyOf(slice[d].Count).Sub(one).Mul(ir.PolyOf(slice[d].Stride)))
			facts = append(facts, end, last.Sub(end))
		}
	}
	return facts
}

// Disjoint reports whether two sets certainly have no address in common, if nothing that
// is given is negative.
func Disjoint(known *ranges.Facts, a, b LMAD, given []ir.Poly) bool {
	strides := slices.Concat(a.Strides, list.Map(b.Strides, ir.Poly{}.Sub))
	return known.NeverReaches(a.Offset, b.Offset, slices.Concat(a.Shape, b.Shape), strides, given)
}

// Injective reports whether all elements certainly have addresses of their own.
func Injective(known *ranges.Facts, l LMAD, given []ir.Poly) bool {
	one := ir.PolyConst(1)
	for first := range l.Shape {
		// The distances between elements whose indices first differ here.
		distances := LMAD{Offset: l.Strides[first], Shape: []ir.Poly{l.Shape[first].Sub(one)}, Strides: l.Strides[first:]}
		for d := first + 1; d < len(l.Shape); d++ {
			reach := l.Shape[d].Sub(one)
			distances.Offset = distances.Offset.Sub(reach.Mul(l.Strides[d]))
			distances.Shape = append(distances.Shape, reach.Add(l.Shape[d]))
		}
		if !Disjoint(known, distances, LMAD{}, given) {
			return false
		}
	}
	return true
}

// Step returns the distance between elements, if it is the same throughout these
// dimensions in row-major order.
func Step(shape []ir.Atom, strides []ir.Poly) (ir.Poly, bool) {
	unit, next, seen := ir.PolyConst(1), ir.Poly{}, false
	for dim, size := range slices.Backward(shape) {
		switch {
		case size.Is(1):
			continue
		case !seen:
			unit, seen = strides[dim], true
		case !strides[dim].Same(next):
			return ir.Poly{}, false
		}
		next = strides[dim].Mul(ir.PolyOf(size))
	}
	return unit, true
}

// spaced returns row-major strides in which elements are unit apart.
func spaced(shape []ir.Atom, unit ir.Poly) []ir.Poly {
	return ir.RowMajor(0, shape).Spread(ir.Poly{}, unit).Strides
}

// Regrouped returns how many leading and trailing dimensions a reshape leaves alone.
func Regrouped(from, to []ir.Atom) (leading, trailing int) {
	shortest := min(len(from), len(to))
	for leading < shortest && from[leading] == to[leading] {
		leading++
	}
	for leading+trailing < shortest && from[len(from)-1-trailing] == to[len(to)-1-trailing] {
		trailing++
	}
	return leading, trailing
}

// Reshaped returns the place of an array under another shape, if it has one.
func Reshaped(home *ir.Place, from, to []ir.Atom) (*ir.Place, bool) {
	if unit, even := Step(from, home.Strides); even {
		return &ir.Place{Block: home.Block, Offset: home.Offset, Strides: spaced(to, unit)}, true
	}
	leading, trailing := Regrouped(from, to)
	end := len(from) - trailing
	unit, even := Step(from[leading:end], home.Strides[leading:end])
	strides := slices.Concat(home.Strides[:leading], spaced(to[leading:len(to)-trailing], unit), home.Strides[end:])
	return &ir.Place{Block: home.Block, Offset: home.Offset, Strides: strides}, even
}

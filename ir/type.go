package ir

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Scalar returns a scalar type.
func Scalar(t prim.Type) Type { return Type{Elem: t} }

// ArrayOf returns row with more outer dimensions.
func ArrayOf(row Type, sizes ...Atom) Type {
	return Type{Elem: row.Elem, Shape: slices.Concat(sizes, row.Shape)}
}

// BlockOf returns the type of a memory block.
func BlockOf(t prim.Type, space Space) Type { return Type{Elem: t, Space: space} }

// Rank is the number of dimensions.
func (t Type) Rank() int { return len(t.Shape) }

// IsArray reports whether t has a dimension.
func (t Type) IsArray() bool { return len(t.Shape) > 0 }

// IsBlock reports whether t is a memory block.
func (t Type) IsBlock() bool { return t.Space != NoSpace }

// IsScalar reports whether t is neither an array nor a block.
func (t Type) IsScalar() bool { return !t.IsArray() && !t.IsBlock() }

// Row returns an array type without its outer dimension.
func (t Type) Row() Type { return Type{Elem: t.Elem, Shape: t.Shape[1:]} }

// Same reports whether two types agree, atom by atom.
func (t Type) Same(u Type) bool {
	return t.Elem == u.Elem && t.Space == u.Space && slices.Equal(t.Shape, u.Shape)
}

// At selects one position of a dimension.
func At(i Atom) DimIndex { return DimIndex{Fixed: true, Start: i} }

// Span selects count positions of a dimension.
func Span(start, count, stride Atom) DimIndex {
	return DimIndex{Start: start, Count: count, Stride: stride}
}

// SliceType returns the type of a slice of an array of type t.
func SliceType(t Type, slice []DimIndex) Type {
	var shape []Atom
	for _, d := range slice {
		if !d.Fixed {
			shape = append(shape, d.Count)
		}
	}
	return Type{Elem: t.Elem, Shape: append(shape, t.Shape[len(slice):]...)}
}

// Points returns the slice that fixes the leading dimensions at these indices.
func Points(indices []Atom) []DimIndex {
	slice := make([]DimIndex, len(indices))
	for i, index := range indices {
		slice[i] = At(index)
	}
	return slice
}

// Starts returns the first position that a slice selects in each dimension.
func Starts(slice []DimIndex) []Atom {
	starts := make([]Atom, len(slice))
	for i, d := range slice {
		starts[i] = d.Start
	}
	return starts
}

// IsPoint reports whether a slice fixes its dimensions at just these indices.
func IsPoint(slice []DimIndex, indices []Atom) bool {
	return slices.EqualFunc(slice, indices, func(d DimIndex, index Atom) bool { return d == At(index) })
}

// IsContiguous reports whether a slice of a row-major array is certainly row-major too.
func IsContiguous(slice []DimIndex) bool {
	for dim, d := range slice {
		if !d.Fixed && (dim < len(slice)-1 || !d.Stride.Is(1)) {
			return false
		}
	}
	return true
}

// HasArray reports whether one of params is an array.
func HasArray(params []Param) bool {
	return slices.ContainsFunc(params, func(p Param) bool { return p.Type.IsArray() })
}

// HasSizeIn reports whether one of params is a size of t.
func (t Type) HasSizeIn(params []Param) bool {
	return t.IsArray() && slices.ContainsFunc(params, func(p Param) bool { return slices.Contains(t.Shape, p.Atom()) })
}

// Trimmed returns a slice of an array of this shape without the last dimensions that it takes whole.
func Trimmed(slice []DimIndex, shape []Atom) []DimIndex {
	n := len(slice)
	for n > 0 && slice[n-1] == Span(Int(0), shape[n-1], Int(1)) {
		n--
	}
	return slice[:n:n]
}

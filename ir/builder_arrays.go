package ir

import (
	"github.com/futhgo/futhgo/ir/prim"
)

// Update emits an in-place update.
func (b *Builder) Update(array Atom, slice []DimIndex, value Atom) Atom {
	return b.Let(b.Lookup(array.Name).Hint, b.TypeOf(array), &Update{Array: array.Name, Slice: slice, Value: value})
}

// RowsAt indexes each array.
func (b *Builder) RowsAt(arrays []Atom, indices ...Atom) []Atom {
	rows := make([]Atom, len(arrays))
	for i, array := range arrays {
		rows[i] = b.At(array, indices...)
	}
	return rows
}

// Copies makes each array fresh.
func (b *Builder) Copies(values []Atom) []Atom {
	fresh := make([]Atom, len(values))
	for i, value := range values {
		fresh[i] = b.Copy(value)
	}
	return fresh
}

// InSlice emits the indices in an array of the element that has these in a slice of it.
func (b *Builder) InSlice(slice []DimIndex, from []Atom) (to []Atom) {
	for _, d := range slice {
		if d.Fixed {
			to = append(to, d.Start)
		} else {
			to, from = append(to, b.Apply(prim.Add, d.Start, b.Apply(prim.Mul, from[0], d.Stride))), from[1:]
		}
	}
	return append(to, from...)
}

// InFlatSlice is like InSlice, for the part that a flat update replaces.
func (b *Builder) InFlatSlice(e *FlatUpdate, from []Atom) []Atom {
	flat := e.Offset
	for dim, stride := range e.Strides {
		flat = b.Apply(prim.Add, flat, b.Apply(prim.Mul, from[dim], stride))
	}
	return append([]Atom{flat}, from[len(e.Strides):]...)
}

// InBounds emits whether each index is within its dimension of a shape.
func (b *Builder) InBounds(indices, shape []Atom) Atom {
	inside := Bool(true)
	for dim, index := range indices {
		inside = b.Apply(prim.And, inside, b.Apply(prim.Lt, b.Convert(prim.U64, index), b.Convert(prim.U64, shape[dim])))
	}
	return inside
}

// At reads the element or row at some indices.
func (b *Builder) At(array Atom, indices ...Atom) Atom { return b.Index(array, Points(indices)...) }

// Scratch emits an array whose elements are unwritten.
func (b *Builder) Scratch(hint string, t Type) Atom { return b.Let(hint, t, &Scratch{}) }

// Replicate repeats a value to make one of type t, unless that is a scalar.
func (b *Builder) Replicate(t Type, value Atom) Atom {
	if !t.IsArray() {
		return value
	}
	return b.Let("", t, &Replicate{Value: value})
}

// Zeros returns a scalar zero, or emits an array of them.
func (b *Builder) Zeros(t Type) Atom { return b.Replicate(t, Const(prim.Value{Type: t.Elem})) }

// Ravel emits the row-major position in a shape of the element at these indices.
func (b *Builder) Ravel(indices, shape []Atom) Atom {
	position := indices[0]
	for d := 1; d < len(shape); d++ {
		position = b.Apply(prim.Add, b.Apply(prim.Mul, position, shape[d]), indices[d])
	}
	return position
}

// Unravel emits the indices of the element at a row-major position in a shape.
func (b *Builder) Unravel(position Atom, shape []Atom) []Atom {
	indices := make([]Atom, len(shape))
	for d := len(shape) - 1; d > 0; d-- {
		indices[d], position = b.Apply(prim.Rem, position, shape[d]), b.Apply(prim.Quot, position, shape[d])
	}
	if len(shape) > 0 {
		indices[0] = position
	}
	return indices
}

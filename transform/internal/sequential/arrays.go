package sequential

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// RowsAt indexes each array.
func RowsAt(b *ir.Builder, arrays []ir.Atom, indices ...ir.Atom) []ir.Atom {
	rows := make([]ir.Atom, len(arrays))
	for i, array := range arrays {
		rows[i] = b.Index(array, Points(indices)...)
	}
	return rows
}

// Tabulate emits a map.
func Tabulate(b *ir.Builder, size ir.Atom, element func(i ir.Atom) []ir.Atom) []ir.Atom {
	axis := b.Axis(size)
	body := b.Body(func() []ir.Atom { return element(axis.Index.Atom()) })
	results := make([]ir.Param, len(body.Results))
	for i, value := range body.Results {
		results[i] = b.Param("", ir.ArrayOf(b.TypeOf(value), size))
	}
	b.Bind(results, &ir.Sweep{Axis: axis, Body: body})
	return ir.Atoms(results)
}

// Copies makes each array fresh.
func Copies(b *ir.Builder, values []ir.Atom) []ir.Atom {
	fresh := make([]ir.Atom, len(values))
	for i, value := range values {
		fresh[i] = b.Copy(value)
	}
	return fresh
}

// InSlice emits the indices in an array of the element that has these in a slice of it.
func InSlice(b *ir.Builder, slice []ir.DimIndex, from []ir.Atom) (to []ir.Atom) {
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
func InFlatSlice(b *ir.Builder, e *ir.FlatUpdate, from []ir.Atom) []ir.Atom {
	flat := e.Offset
	for dim, stride := range e.Strides {
		flat = b.Apply(prim.Add, flat, b.Apply(prim.Mul, from[dim], stride))
	}
	return append([]ir.Atom{flat}, from[len(e.Strides):]...)
}

// InBounds emits whether each index is within its dimension of a shape.
func InBounds(b *ir.Builder, indices, shape []ir.Atom) ir.Atom {
	inside := ir.Bool(true)
	for dim, index := range indices {
		inside = b.Apply(prim.And, inside, b.Apply(prim.Lt, b.Convert(prim.U64, index), b.Convert(prim.U64, shape[dim])))
	}
	return inside
}

package distribute

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// ElementOf returns what emits one element of the array that stm makes, or nil unless it makes
// one from nothing but its operands.
func ElementOf(b *ir.Builder, stm *ir.Stm) func(indices []ir.Atom) ir.Atom {
	switch e := stm.Exp.(type) { // partial
	case *ir.Manifest:
		return func(i []ir.Atom) ir.Atom { return b.At(ir.Var(e.Array), i...) }
	case *ir.Iota:
		return func(i []ir.Atom) ir.Atom {
			return b.Apply(prim.Add, e.Start, b.Apply(prim.Mul, e.Stride, b.Convert(stm.Results[0].Type.Elem, i[0])))
		}
	case *ir.Replicate:
		return func(i []ir.Atom) ir.Atom { return b.At(e.Value, i[len(i)-b.TypeOf(e.Value).Rank():]...) }
	case *ir.ArrayLit:
		return func(i []ir.Atom) ir.Atom { return ofRows(b, e.Rows, 0, i) }
	case *ir.Concat:
		return func(i []ir.Atom) ir.Atom { return ofParts(b, e.Arrays, i) }
	}
	return nil
}

// ofRows emits an element of an array literal, given its rows from the first on.
func ofRows(b *ir.Builder, rows []ir.Atom, first int, indices []ir.Atom) ir.Atom {
	half := len(rows) / 2
	if half == 0 {
		return b.At(rows[0], indices[1:]...)
	}
	return b.IfOne(b.Apply(prim.Lt, indices[0], ir.Int(int64(first+half))),
		func() ir.Atom { return ofRows(b, rows[:half], first, indices) },
		func() ir.Atom { return ofRows(b, rows[half:], first+half, indices) })
}

// ofParts emits an element of a concatenation.
func ofParts(b *ir.Builder, parts []ir.Name, indices []ir.Atom) ir.Atom {
	first := b.Lookup(parts[0])
	here := func() ir.Atom { return b.At(first.Atom(), indices...) }
	if len(parts) == 1 {
		return here()
	}
	length := first.Type.Shape[0]
	return b.IfOne(b.Apply(prim.Lt, indices[0], length), here, func() ir.Atom {
		return ofParts(b, parts[1:], append([]ir.Atom{b.Apply(prim.Sub, indices[0], length)}, indices[1:]...))
	})
}

// UpdateOf returns what an Update or FlatUpdate writes to, what it writes, and where in the
// first each element of the second goes.
func UpdateOf(b *ir.Builder, update ir.Exp) (dest, value ir.Atom, destination func(from []ir.Atom) []ir.Atom) {
	if e, ok := update.(*ir.Update); ok {
		return ir.Var(e.Array), e.Value, func(from []ir.Atom) []ir.Atom { return b.InSlice(e.Slice, from) }
	}
	e := update.(*ir.FlatUpdate)
	return ir.Var(e.Array), ir.Var(e.Value), func(from []ir.Atom) []ir.Atom { return b.InFlatSlice(e, from) }
}

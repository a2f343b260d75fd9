package operators

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The sizes of a concatenation's parts may add up to more than an i64 holds. An
// absurd part would fail to be allocated, but it may be built straight in the result,
// whose size has then wrapped around to a small one. So the host checks. Lowering
// checks only the sizes of blocks, and the result may be a slice of one.

// harmless bounds the parts that cannot overflow, however many a program joins.
const harmless = 1 << 40

// CheckConcat asserts that no absurd part of a concatenation is larger than the whole,
// and returns the certificate. It leaves out the sizes for which skip holds.
func CheckConcat(b *ir.Builder, stm *ir.Stm, skip func(size ir.Atom) bool) []ir.Name {
	var sizes []ir.Atom
	for _, part := range stm.Exp.(*ir.Concat).Arrays {
		size := b.Lookup(part).Type.Shape[0]
		n, constant := size.Int()
		if (!constant || n > harmless) && !skip(size) && !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	largest := sizes[0]
	for _, size := range sizes[1:] {
		largest = b.Apply(prim.Max, largest, size)
	}
	fits := b.Apply(prim.Le, largest, b.Apply(prim.Max, stm.Results[0].Type.Shape[0], ir.Int(harmless)))
	return []ir.Name{b.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: fits, Message: "the size of an array overflows 64 bits"}).Name}
}

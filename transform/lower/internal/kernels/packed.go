package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// packing lays the parts of an operator's tuples side by side in one integer. A compare-and-swap then
// updates them together, where arrays of their own would need a lock.
type packing struct {
	op Operator
	// word is zero if the tuples are too wide, or their parts need not change together.
	word prim.Type
}

func packingOf(op Operator) packing {
	bytes := 0
	for _, v := range op.Neutral {
		bytes += v.Type.Size()
	}
	switch {
	case len(op.Neutral) < 2 || op.Primitives != nil || bytes > 8:
		return packing{}
	case bytes > 4:
		return packing{op, prim.U64}
	default:
		return packing{op, prim.U32}
	}
}

// isPossible returns whether the device can swap such a word.
func (p packing) isPossible() Value {
	return build.Bool(p.word == prim.U32).Or(build.Bool(p.word == prim.U64).And(build.Has(imp.HasAtomics64)))
}

func (p packing) pack(parts []Value) Value {
	word, shift := build.Zero(p.word), int64(0)
	for _, part := range parts {
		word = word.Or(part.Bits().To(p.word).Shl(build.Int(shift)))
		shift += 8 * int64(part.Type.Size())
	}
	return word
}

func (p packing) unpack(word Value) (parts []Value) {
	shift := int64(0)
	for _, v := range p.op.Neutral {
		parts = append(parts, word.Shr(build.Int(shift)).To(v.Type.Unsigned()).FromBits(v.Type))
		shift += 8 * int64(v.Type.Size())
	}
	return parts
}

// combineAtomically combines operands into a word of device memory.
func (p packing) combineAtomically(b *Builder, at build.Element, operands []Value) {
	at.Index = b.Let("element", at.Index)
	atomicUpdate{Operator: p.op}.compareAndSwap(b, at, operands, p.unpack, func(_ Value, bin []Value) Value { return p.pack(bin) })
}

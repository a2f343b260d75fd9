package ir

import "github.com/futhgo/futhgo/ir/pack"

// FirstOffset is the index of the first part's offset among an Arena's results.
const FirstOffset = 3

// Pack lays out the arena, given the values of its sizes.
func (a *Arena) Pack(value func(Name) int64) pack.Layout {
	sizes := make([]int64, len(a.Parts))
	for i, part := range a.Parts {
		sizes[i] = pack.Bytes(part.Elem.Size(), part.Count.Eval(value))
	}
	return pack.Parts(sizes, a.Live)
}

package futhark

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/driver/internal/marshal"
)

// A sizeBinding is the value of a size that the types of parameters name, and the
// argument that gave it.
type sizeBinding struct {
	label int
	size  int64
	from  *port
}

// settleSizes checks the sizes of arguments against each other and their types. It also
// gives an empty slice or an absent payload the sizes that those call for, or else zeros.
func settleSizes(inputs []input) error {
	bound := make([]sizeBinding, 0, 8)
	find := func(label int) sizeBinding {
		if i := slices.IndexFunc(bound, func(b sizeBinding) bool { return b.label == label }); i >= 0 {
			return bound[i]
		}
		return sizeBinding{size: max(int64(label), marshal.Unknown)}
	}
	unknowns := false
	for _, in := range inputs {
		for i, leaf := range in.Leaves {
			shape := in.shape(i)
			unknowns = unknowns || slices.Contains(shape, marshal.Unknown)
			for d, label := range leaf.Sizes {
				switch want := find(label); {
				case shape[d] == marshal.Unknown || shape[d] == want.size:
				case want.size == marshal.Unknown:
					bound = append(bound, sizeBinding{label, shape[d], in.port})
				case want.from == nil || want.from == in.port:
					return fmt.Errorf("%s: dimension %d has size %d, but its type calls for %d", in.label, d+1, shape[d], want.size)
				default:
					return fmt.Errorf("%s: dimension %d has size %d, but %s calls for %d", in.label, d+1, shape[d], want.from.label, want.size)
				}
			}
		}
	}
	if !unknowns {
		return nil
	}
	for _, in := range inputs {
		for i, leaf := range in.encoded.Leaves {
			for d, size := range leaf.Shape {
				if labels := in.Leaves[i].Sizes; size == marshal.Unknown && d < len(labels) {
					size = find(labels[d]).size
				}
				leaf.Shape[d] = max(size, 0)
			}
		}
	}
	return nil
}

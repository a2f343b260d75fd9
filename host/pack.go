package host

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/pack"
)

// pack keeps its last layout, since the sizes seldom change between launches.
func (k compiler) pack(s *imp.Pack) statement {
	counts := each(s.Parts, func(part imp.Part) func(*frame) int64 { return k.integer(part.Count) })
	results := each(s.Results, k.variable)
	var sizes, packed, numbers []int64
	return func(f *frame) {
		sizes = evaluate(f, sizes, counts)
		for i, part := range s.Parts {
			sizes[i] = pack.Bytes(part.Type.Size(), sizes[i])
		}
		if numbers == nil || !slices.Equal(sizes, packed) {
			packed, numbers = slices.Clone(sizes), pack.Parts(sizes, s.Live).Numbers()
		}
		for i, result := range results {
			*result.scalar(f) = uint64(numbers[i])
		}
	}
}

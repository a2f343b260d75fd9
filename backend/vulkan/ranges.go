//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"cmp"
	"slices"
)

// span is a range of bytes in a block.
type span struct{ offset, bytes int64 }

func (s span) end() int64 { return s.offset + s.bytes }

// freeRanges are the unused parts of a block, in order and never adjacent.
type freeRanges []span

// take removes bytes from the first range that has so many.
func (r *freeRanges) take(bytes int64) (taken span, ok bool) {
	i := slices.IndexFunc(*r, func(s span) bool { return s.bytes >= bytes })
	if i < 0 {
		return span{}, false
	}
	from := &(*r)[i]
	taken = span{from.offset, bytes}
	if *from = (span{taken.end(), from.bytes - bytes}); from.bytes == 0 {
		*r = slices.Delete(*r, i, i+1)
	}
	return taken, true
}

// give returns a range, and joins it with its neighbours.
func (r *freeRanges) give(s span) {
	ranges := *r
	first, _ := slices.BinarySearchFunc(ranges, s.offset, func(free span, offset int64) int { return cmp.Compare(free.offset, offset) })
	last := first
	if last < len(ranges) && ranges[last].offset == s.end() {
		s.bytes += ranges[last].bytes
		last++
	}
	if first > 0 && ranges[first-1].end() == s.offset {
		first--
		s = span{ranges[first].offset, ranges[first].bytes + s.bytes}
	}
	*r = slices.Replace(ranges, first, last, s)
}

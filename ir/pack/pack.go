package pack

import (
	"cmp"
	"slices"
)

const (
	// alignment suits every element type, and atomics on the word around a narrow one.
	alignment = 8
	// mostElements fits no device, and keeps sums from overflowing.
	mostElements = 1 << 40
	// rounds bounds the orders that are tried after the colouring's.
	rounds = 64
)

// Bytes is the room that a part takes. A negative count is of an array that is
// never made.
func Bytes(elementSize int, count int64) int64 {
	return (min(max(count, 0), mostElements)*int64(elementSize) + alignment - 1) &^ (alignment - 1)
}

// Layout is a packed arena, in bytes.
type Layout struct {
	Total int64
	// Unmerged is the sum of all parts.
	Unmerged int64
	// Floor is the most that is live at once, which no packing can beat.
	Floor   int64
	Offsets []int64
}

// Numbers lists the layout in the order of an arena node's results.
func (l Layout) Numbers() []int64 { return append([]int64{l.Total, l.Unmerged, l.Floor}, l.Offsets...) }

// Moment is a set of parts, by index, as either IR holds it.
type Moment interface{ ~struct{ Parts []int } }

// Parts packs parts whose sizes Bytes gave. One that is never live takes no room.
func Parts[M Moment](sizes []int64, live []M) Layout {
	p := &packer{sizes: sizes, neighbours: make([][]int, len(sizes))}
	best := Layout{Offsets: make([]int64, len(sizes))}
	for _, moment := range live {
		var sum int64
		parts := struct{ Parts []int }(moment).Parts
		for _, part := range parts {
			sum += sizes[part]
			p.neighbours[part] = append(p.neighbours[part], parts...)
		}
		best.Floor = max(best.Floor, sum)
	}
	var order []int
	for part, size := range sizes {
		best.Unmerged += size
		slices.Sort(p.neighbours[part])
		if p.neighbours[part] = slices.Compact(p.neighbours[part]); len(p.neighbours[part]) > 0 {
			order = append(order, part)
		}
	}
	best.Total, _ = p.place(p.byColour(order), best.Offsets)

	// Large parts go first. Then the part that sticks out most moves to the front.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	offsets := make([]int64, len(sizes))
	for round := 0; round < rounds && best.Total > best.Floor; round++ {
		total, top := p.place(order, offsets)
		if total < best.Total {
			best.Total = total
			copy(best.Offsets, offsets)
		}
		part := order[top]
		order = slices.Insert(slices.Delete(order, top, top+1), 0, part)
	}
	return best
}

type packer struct {
	sizes []int64
	// neighbours lists, for each part, those that are ever live with it, itself included.
	neighbours [][]int
}

// byColour colours greedily, and sorts by colour. Placed in that order, no part
// lies higher than if each colour had a stretch as long as its largest member.
func (p *packer) byColour(parts []int) []int {
	colours := make([]int, len(p.sizes))
	for _, part := range parts {
		colour := 1
		for slices.ContainsFunc(p.neighbours[part], func(other int) bool { return colours[other] == colour }) {
			colour++
		}
		colours[part] = colour
	}
	return slices.SortedStableFunc(slices.Values(parts), func(a, b int) int { return colours[a] - colours[b] })
}

// place sets the offsets of the parts in order, and returns where the highest ends
// and its position in the order.
func (p *packer) place(order []int, offsets []int64) (total int64, top int) {
	placed := make([]bool, len(p.sizes))
	var obstacles []int
	for position, part := range order {
		obstacles = obstacles[:0]
		for _, other := range p.neighbours[part] {
			if placed[other] {
				obstacles = append(obstacles, other)
			}
		}
		slices.SortFunc(obstacles, func(a, b int) int { return cmp.Compare(offsets[a], offsets[b]) })
		var offset int64
		for _, other := range obstacles {
			if offset+p.sizes[part] <= offsets[other] {
				break
			}
			offset = max(offset, offsets[other]+p.sizes[other])
		}
		offsets[part], placed[part] = offset, true
		if end := offset + p.sizes[part]; end > total {
			total, top = end, position
		}
	}
	return total, top
}

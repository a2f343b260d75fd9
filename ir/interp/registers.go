package interp

// wholeGroup stands for the running point where a group works as one.
const wholeGroup = -1

// homeOf returns the memory in which a device would look for an element. Each
// point has its own of a group's private block, so one that reads another's
// element finds something else there, and traps. The group as a whole gives the
// elements of an array to the points in order.
func (f *frame) homeOf(a *array, s spot) *store {
	block, point := a.home.store, f.point
	if block.owned == nil {
		return block
	}
	if point == wholeGroup {
		point = s.plain
	}
	if block.owned[point] == nil {
		block.owned[point] = &store{data: make([]byte, len(block.data))}
		block.owned[point].poison()
	}
	return block.owned[point]
}

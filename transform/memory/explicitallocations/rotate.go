package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A group cannot pass shared blocks on. So the arrays that its loop updates in place and then
// exchanges lie in the slots of one block, and the loop passes their offsets.

// findRotations marks the buffered state whose next value is always in the place of other such state,
// of the same type. Sizes that are only equal at run time would give them different blocks.
func (a *allocator) findRotations(state []ir.Param, body *ir.Body, carriages []carriage) {
	from := make([]int, len(state))
	for i, p := range state {
		if carriages[i] == buffered && a.spaceFor(p.Type) == ir.Shared {
			carriages[i], from[i] = rotated, ir.Position(state, a.origins.Of(body.Results[i].Name))
		}
	}
	for again := true; again; {
		again = false
		for i, c := range carriages {
			if c == rotated && (from[i] < 0 || carriages[from[i]] != rotated || !state[from[i]].Type.Same(state[i].Type)) {
				carriages[i], again = buffered, true
			}
		}
	}
}

// slots hands out those of a loop. The arrays of one type share a block.
type slots struct {
	waiting []ir.Param
	// blocks has the array of all slots for each type.
	blocks []ir.Param
}

func slotsFor(state []ir.Param, carriages []carriage) (s slots) {
	for i, p := range state {
		if carriages[i] == rotated {
			s.waiting = append(s.waiting, p)
		}
	}
	return s
}

// take returns the place of the next state variable that rotates, which is p.
func (s *slots) take(a *allocator, p ir.Param) *ir.Place {
	s.waiting = s.waiting[1:]
	later := int64(len(slices.DeleteFunc(slices.Clone(s.waiting), func(other ir.Param) bool { return !other.Type.Same(p.Type) })))
	at := slices.IndexFunc(s.blocks, func(all ir.Param) bool { return all.Type.Row().Same(p.Type) })
	if at < 0 {
		all := ir.Param{Type: ir.ArrayOf(p.Type, ir.Int(later+1)), Hint: p.Hint}
		all.Home = a.fresh(all, nil)
		at, s.blocks = len(s.blocks), append(s.blocks, all)
	}
	return s.blocks[at].Home.Slice([]ir.DimIndex{ir.At(ir.Int(later))})
}

// receiveSlot returns the binders for an array that is in some slot of the same block as first.
func (a *allocator) receiveSlot(p ir.Param, first ir.Atom) []ir.Param {
	offset := a.b.Param("offset", ir.Scalar(prim.I64))
	p.Home = ir.RowMajor(a.home(first).Block, p.Type.Shape)
	p.Home.Offset = ir.PolyOf(offset.Atom())
	a.b.Declare(p)
	return []ir.Param{offset, p}
}

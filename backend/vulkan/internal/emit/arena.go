package emit

import (
	"math/bits"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
)

// arena is the shared memory in which blocks of different types overlap. It is one array
// if all its elements have one size. Otherwise it is an array for each size, and these are laid
// over each other by VK_KHR_workgroup_memory_explicit_layout.
type arena struct {
	// views has the array for each element size in bytes, where there is one.
	views [9]spirv.Pointer
	// laidOut is set for the second form, in which every shared variable must have an
	// offset. Those outside the arena start at end.
	laidOut bool
	end     uint32
}

func (e *emitter) declareArena(kernel *backend.Specialised) {
	used := kernel.Needs.ArenaSizes
	e.arena = arena{laidOut: bits.OnesCount(uint(used)) > 1, end: uint32(kernel.ArenaBytes())}
	for size := 1; size <= 8; size *= 2 {
		if used&size == 0 {
			continue
		}
		if count := e.arena.end / uint32(size); e.arena.laidOut {
			e.arena.views[size] = e.module.SharedAt(0, 8*size, count)
		} else {
			e.arena.views[size] = e.module.Shared(e.module.Array(e.module.Int(8*size), count))
		}
		e.name(e.arena.views[size].ID, "arena")
	}
}

// sharedBlock declares a shared block that is outside the arena.
func (e *emitter) sharedBlock(decl imp.Decl) spirv.Pointer {
	if !e.arena.laidOut {
		return e.module.Shared(e.arrayType(decl))
	}
	size, count := uint32(decl.Type.Size()), countOf(decl)
	offset := (e.arena.end + size - 1) &^ (size - 1)
	e.arena.end = offset + size*count
	return e.module.SharedAt(offset, decl.Type.Bits(), count)
}

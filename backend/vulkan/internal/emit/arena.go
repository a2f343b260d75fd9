package emit

import (
	"math/bits"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// arena is the shared memory in which blocks of different types overlap. Plain
// SPIR-V cannot view one variable as two types, so it takes one of three forms,
// all of the same size:
//
//   - one array, if all accesses have the same width;
//   - an array of each width, laid over each other, given Options.SharedLayout;
//   - else an array of 32-bit words. A 64-bit element is two words, and a narrow
//     one is stored by compare-and-swap, since its neighbours are other threads'.
type arena struct {
	// views has the array for each element size in bytes, where there is one.
	views [9]spirv.Pointer
	// laidOut is set for the second form, in which every shared variable must have an
	// offset. Those outside the arena start at end.
	laidOut bool
	end     uint32
}

func (e *emitter) declareArena(kernel *backend.Specialised) {
	if kernel.Kernel.ArenaBytes == nil {
		return
	}
	var used int // a bit for each element size
	w := imp.Walker{OnAddress: func(a imp.Address) bool {
		if a.Block == backend.Arena {
			used |= a.Type.Size()
		}
		return true
	}}
	w.StmtList(kernel.Kernel.Body)
	w.FunList(kernel.Funs)

	mixed := bits.OnesCount(uint(used)) > 1
	if mixed && !e.options.SharedLayout {
		used = 4
	}
	e.arena = arena{laidOut: mixed && e.options.SharedLayout, end: uint32(kernel.ArenaBytes())}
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

// inWords reports whether an element must be reached through the arena's words.
func (e *emitter) inWords(a imp.Address) bool {
	return a.Block == backend.Arena && e.arena.views[a.Type.Size()].ID == 0
}

func (f *function) word(index spirv.ID) spirv.Pointer {
	return f.code.Element(f.arena.views[4], f.module.Int(32), index)
}

// halves points at the words of a 64-bit element.
func (f *function) halves(a imp.Address) (low, high spirv.Pointer) {
	one := f.module.Word(1)
	first := f.apply(prim.Shl, prim.U32, f.expr(a.Index), one)
	return f.word(first), f.word(f.apply(prim.Add, prim.U32, first, one))
}

// field points at the word around a narrow element, which starts at bit shift.
func (f *function) field(a imp.Address) (word spirv.Pointer, shift spirv.ID) {
	m := f.module.Word
	bit := f.apply(prim.Mul, prim.U32, f.expr(a.Index), m(uint32(a.Type.Bits())))
	return f.word(f.apply(prim.Shr, prim.U32, bit, m(5))), f.apply(prim.And, prim.U32, bit, m(31))
}

// loadFromWords returns an element's bits.
func (f *function) loadFromWords(a imp.Address) spirv.ID {
	if a.Type.Size() == 8 {
		low, high := f.halves(a)
		widened := func(half spirv.Pointer) spirv.ID { return f.convert(prim.U32, prim.U64, f.code.Load(half)) }
		return f.apply(prim.Or, prim.U64, widened(low), f.apply(prim.Shl, prim.U64, widened(high), f.module.Word(32)))
	}
	word, shift := f.field(a)
	return f.convert(prim.U32, a.Type.Unsigned(), f.apply(prim.Shr, prim.U32, f.code.Atomic(spirv.AtomicLoad, word), shift))
}

// storeInWords takes an element's bits.
func (f *function) storeInWords(a imp.Address, value spirv.ID) {
	const t = prim.U32
	if a.Type.Size() == 8 {
		low, high := f.halves(a)
		f.code.Store(low, f.convert(prim.U64, t, value))
		f.code.Store(high, f.convert(prim.U64, t, f.apply(prim.Shr, prim.U64, value, f.module.Word(32))))
		return
	}
	word, shift := f.field(a)
	others := f.apply(prim.Not, t, f.apply(prim.Shl, t, f.module.Word(1<<a.Type.Bits()-1), shift))
	mine := f.apply(prim.Shl, t, f.convert(a.Type.Unsigned(), t, value), shift)
	f.code.Loop(nil, func() {
		old := f.code.Atomic(spirv.AtomicLoad, word)
		found := f.code.Atomic(spirv.AtomicCompareExchange, word, f.apply(prim.Or, t, f.apply(prim.And, t, old, others), mine), old)
		f.code.If(f.apply(prim.Eq, t, found, old), f.code.Break, nil)
	}, nil)
}

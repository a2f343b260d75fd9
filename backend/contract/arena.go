package contract

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// carve declares a block of the arena.
func (k *kernel) carve(t prim.Type, offset value) value {
	return k.declare(&k.locals, imp.Decl{Type: t, Space: imp.Shared, Offset: offset.expr})
}

func mirrorID() value { return i32(groupSize-1).op(prim.Sub, localID()) }

// testArenaOfMixedTypes has a block of each type take the same place in turn,
// between a block that must survive and one outside the arena. At the end it reads
// bytes as words, which works only if the blocks do overlap.
func testArenaOfMixedTypes(s session) {
	const groups, keptBytes, arenaBytes = 3, 2 * groupSize, 10 * groupSize
	types := s.types(allTypes)
	k := &kernel{name: "mixed_arena"}
	out, offset := k.block(prim.I64), k.param(prim.I64)
	k.arenaBytes = k.static(arenaBytes - 3).expr
	id := k.let(localID())
	kept, outside := k.carve(prim.I16, i32(0)), k.scratch(imp.Shared, prim.I32, i32(groupSize))
	k.store(kept, id, id.op(prim.Sub, i32(30)).as(prim.I16))
	k.store(outside, id, id)
	sum := k.let(i32(0).as(prim.I64))
	for _, t := range types {
		block := k.carve(t, offset)
		k.store(block, id, id.plus(where(imp.GroupID)).op(prim.Sub, i32(20)).as(t))
		k.barrier()
		k.set(sum, sum.plus(block.load(mirrorID().as(prim.I64)).as(prim.I64)))
		k.barrier()
	}
	bytes, words := k.carve(prim.U8, offset), k.carve(prim.U32, offset)
	k.store(bytes, id, id.as(prim.U8))
	k.barrier()
	k.atomic(imp.AtomicAdd, bytes.viewed(prim.U32).at(id.op(prim.Div, i32(4))), i32(1).as(prim.U32))
	k.barrier()
	for _, part := range []value{words.load(id.op(prim.Div, i32(4))), kept.load(mirrorID()), outside.load(mirrorID())} {
		k.set(sum, sum.plus(part.as(prim.I64)))
	}
	k.store(out, threadID(), sum)

	prepared, result := s.prepare(k), s.zeros(prim.I64, groups*groupSize)
	if want := int64(arenaBytes + 4*groupSize); prepared.SharedBytes() != want {
		s.Errorf("the kernel has %d bytes of shared memory, want %d", prepared.SharedBytes(), want)
	}
	s.launch(prepared, groups, blockArg(result), intArg(prim.I64, keptBytes))
	s.expect(result, prim.I64, groups*groupSize, func(i int64) int64 {
		id := i % groupSize
		mirror := groupSize - 1 - id
		sum := (id&^3)*0x01010101 + 0x03020100 + 4 + mirror - 30 + mirror
		for _, t := range types {
			sum += prim.Convert(prim.I64, prim.Convert(t, prim.IntValue(prim.I32, mirror+i/groupSize-20))).Int()
		}
		return sum
	})
}

// swappingKernel double-buffers in the arena, through a device function.
func swappingKernel() *kernel {
	k := &kernel{name: "swapping_arena"}
	k.define("step", func(f *kernel) {
		to := f.declare(&f.params, imp.Decl{Type: prim.I64, Space: imp.Shared})
		from := f.declare(&f.params, imp.Decl{Type: prim.I64, Space: imp.Shared})
		f.store(to, localID(), from.load(mirrorID()).times(i32(1000).as(prim.I64)))
	})
	out, offset, trips := k.block(prim.I64), k.param(prim.I32), k.param(prim.I32)
	k.arenaBytes = where(imp.GroupSize).times(i32(16)).as(prim.I64).expr
	from, to, old := k.carve(prim.I64, offset), k.carve(prim.I64, i32(0)), k.carve(prim.I64, value{})
	k.store(from, localID(), localID().as(prim.I64))
	k.count(i32(0), trips, i32(1), func(value) {
		k.barrier()
		k.call("step", []value{to, from})
		k.set(old, from)
		k.set(from, to)
		k.set(to, old)
	})
	k.store(out, localID(), from.load(localID()))
	return k
}

func testArenaPointers(s session) {
	out := s.zeros(prim.I64, groupSize)
	s.launch(s.prepare(swappingKernel()), 1, blockArg(out), intArg(prim.I32, 8*groupSize), intArg(prim.I32, 5))
	s.expect(out, prim.I64, groupSize, func(i int64) int64 { return (groupSize - 1 - i) * 1e15 })
}

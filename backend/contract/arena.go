package contract

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

func mirrorID() value { return i32(groupSize - 1).Sub(build.LocalID()) }

// testArenaOfMixedTypes has a block of each type take the same place in turn,
// between a block that must survive and one outside the arena. At the end it reads
// bytes as words, which works only if the blocks do overlap.
func testArenaOfMixedTypes(s session) {
	const groups, keptBytes, arenaBytes = 3, 2 * groupSize, 10 * groupSize
	types := s.types(allTypes)
	k := &kernel{name: "mixed_arena"}
	out, offset := k.block(prim.I64), k.param(prim.I64)
	k.ArenaBytes = k.StaticParam("", arenaBytes-3)
	id := k.Var("", build.LocalID())
	kept, outside := k.Carve("", prim.I16, i32(0)), k.Shared("", prim.I32, i32(groupSize))
	k.Store(kept.At(id), id.Sub(i32(30)).To(prim.I16))
	k.Store(outside.At(id), id)
	sum := k.Var("", build.Int(0))
	for _, t := range types {
		block := k.Carve("", t, offset)
		k.Store(block.At(id), id.Add(build.Where(imp.GroupID)).Sub(i32(20)).To(t))
		k.Barrier()
		k.Set(sum, sum.Add(block.At(mirrorID().To(prim.I64)).Value().To(prim.I64)))
		k.Barrier()
	}
	bytes, words := k.Carve("", prim.U8, offset), k.Carve("", prim.U32, offset)
	k.Store(bytes.At(id), id.To(prim.U8))
	k.Barrier()
	k.AtomicFetch(imp.AtomicAdd, bytes.As(prim.U32).At(id.Div(i32(4))), i32(1).To(prim.U32))
	k.Barrier()
	for _, part := range []value{words.At(id.Div(i32(4))).Value(), kept.At(mirrorID()).Value(), outside.At(mirrorID()).Value()} {
		k.Set(sum, sum.Add(part.To(prim.I64)))
	}
	k.Store(out.At(threadID()), sum)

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
		to := f.Param("", prim.I64, imp.Shared)
		from := f.Param("", prim.I64, imp.Shared)
		f.Store(to.At(build.LocalID()), from.At(mirrorID()).Value().Mul(build.Int(1000)))
	})
	out, offset, trips := k.block(prim.I64), k.param(prim.I32), k.param(prim.I32)
	k.ArenaBytes = build.GroupSize().Mul(i32(16)).To(prim.I64)
	from, to, old := k.Carve("", prim.I64, offset), k.Carve("", prim.I64, i32(0)), k.Carve("", prim.I64, value{})
	k.Store(from.At(build.LocalID()), build.LocalID().To(prim.I64))
	k.For("", i32(0), trips, i32(1), func(value) {
		k.Barrier()
		k.Call("step", []value{to, from}, nil)
		k.Set(old, from)
		k.Set(from, to)
		k.Set(to, old)
	})

	k.Store(out.At(build.LocalID()), from.At(build.LocalID()).Value())
	return k
}

func testArenaPointers(s session) {
	out := s.zeros(prim.I64, groupSize)
	s.launch(s.prepare(swappingKernel()), 1, blockArg(out), intArg(prim.I32, 8*groupSize), intArg(prim.I32, 5))
	s.expect(out, prim.I64, groupSize, func(i int64) int64 { return (groupSize - 1 - i) * 1e15 })
}

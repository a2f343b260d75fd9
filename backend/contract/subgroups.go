package contract

import (
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// testShuffles scans each subgroup, and reverses it in a branch that only some
// groups take. A device without subgroups runs it on runs of one thread.
func testShuffles(s session) {
	const groups = 3
	info := s.device.Info()
	width, size := info.Query(imp.SubgroupSize), max(groupSize, info.Query(imp.LockStep))
	if width&(width-1) != 0 || info.Query(imp.LockStep)%width != 0 {
		s.Fatalf("subgroups of %d do not suit a lock step of %d", width, info.LockStep)
	}
	k := &kernel{name: "shuffles", size: size}
	out := k.block(prim.U32)
	shuffle := func(v, from value) value {
		if width == 1 && info.Query(imp.LockStep) > 1 {
			return v // They are turned off, so the device was opened without them.
		}
		return k.Shuffle(v, from)
	}
	lane, sum := k.Var("", build.LocalID().And(i32(width-1))), k.Var("", threadID().To(prim.U32))
	for distance := int64(1); distance < width; distance *= 2 {
		before := shuffle(sum, build.LocalID().Sub(lane.Min(i32(distance))))
		k.If(i32(distance-1).Lt(lane), func() { k.Set(sum, sum.Add(before)) })
	}
	k.If(build.Where(imp.GroupID).Eq(i32(1)), func() { k.Set(sum, shuffle(sum, build.LocalID().Xor(i32(width-1)))) })
	k.Store(out.At(threadID()), sum)

	result := s.zeros(prim.U32, int(groups*size))
	s.launch(s.prepare(k), groups, blockArg(result))
	s.expect(result, prim.U32, int(groups*size), func(i int64) int64 {
		if i/size == 1 {
			i ^= width - 1
		}
		first := i &^ (width - 1)
		return (first + i) * (i - first + 1) / 2
	})
}

// testAtomicLoadsAndStores has each thread store a word, and load it and one that
// the others are storing, which must be whole.
func testAtomicLoadsAndStores(s session) {
	const threads, pattern = 3 * groupSize, 0x01010101
	k := &kernel{name: "atomic_loads_and_stores"}
	out, words := k.block(prim.I32), k.block(prim.I32)
	k.Atomic(imp.AtomicStore, words.At(threadID()), threadID().Mul(i32(pattern)))
	own := k.AtomicFetch(imp.AtomicLoad, words.At(threadID()), i32(0))
	other := k.AtomicFetch(imp.AtomicLoad, words.At(i32(100)), i32(0))
	k.If(other.Eq(i32(0)).Or(other.Eq(i32(100*pattern))), func() { k.Store(out.At(threadID()), own) })

	result := s.zeros(prim.I32, threads)
	s.launch(s.prepare(k), threads/groupSize, blockArg(result), blockArg(s.zeros(prim.I32, threads)))
	s.expect(result, prim.I32, threads, func(i int64) int64 { return i * pattern })
}

// testAtomicFloatSums adds small integers, whose sum is the same in any order, in
// each type that the device says it can.
func testAtomicFloatSums(s session) {
	const threads = 5 * groupSize
	features := s.device.Info().Features
	for _, kind := range []struct {
		t       prim.Type
		present bool
	}{{prim.F32, features.AtomicAddF32}, {prim.F64, features.AtomicAddF64 && features.Float64}} {
		if !kind.present {
			continue
		}
		k := &kernel{name: "atomic_float_sums"}
		sums := k.block(kind.t)
		k.AtomicFetch(imp.AtomicAdd, sums.At(i32(1)), threadID().To(kind.t))
		result := s.zeros(kind.t, 2)
		s.launch(s.prepare(k), threads/groupSize, blockArg(result))
		s.expect(result, kind.t.Unsigned(), 2, func(i int64) int64 {
			return int64(prim.FloatValue(kind.t, float64(i*threads*(threads-1)/2)).Bits)
		})
	}
}

// RunExtensions runs the part of the suite that depends on what a device claims.
func RunExtensions(t *testing.T, api backend.API) {
	s := session{T: t, device: Open(t, api)}
	testShuffles(s)
	testAtomicFloatSums(s)
}

// RunAtomics runs the part of the suite that has atomics on integers.
func RunAtomics(t *testing.T, api backend.API) {
	s := session{T: t, device: Open(t, api)}
	testAtomics(s)
	testAtomicLoadsAndStores(s)
	testLocks(s)
}

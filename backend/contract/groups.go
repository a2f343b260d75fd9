package contract

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// testSharedMemory reverses each group's values through a shared block of every
// type, and then through device memory.
func testSharedMemory(s session) {
	const groups = 3
	types := s.types(allTypes)
	k := &kernel{name: "shared_memory"}
	out, relay, rows := k.block(prim.I32), k.block(prim.I32), k.StaticParam("", 2)
	size := build.GroupSize()
	mirror := k.Var("", size.Add(i32(-1)).Sub(build.LocalID()))
	sum, wantBytes := k.Var("", i32(0)), int64(0)
	for _, t := range types {
		block := k.Shared("", t, rows.Mul(size.To(prim.I64)))
		k.Store(block.At(size.Add(build.LocalID())), build.LocalID().Add(build.Where(imp.GroupID)).To(t))
		k.Barrier()
		k.Set(sum, sum.Add(block.At(size.Add(mirror)).Value().To(prim.I32)))
		wantBytes += 2 * groupSize * int64(t.Size())
	}
	k.Store(relay.At(threadID()), sum)
	k.Emit(&imp.Barrier{Global: true})
	k.Store(out.At(threadID()), relay.At(build.Where(imp.GroupID).Mul(size).Add(mirror)).Value())

	prepared, result := s.prepare(k), s.zeros(prim.I32, groups*groupSize)
	if prepared.SharedBytes() != wantBytes {
		s.Errorf("the kernel has %d bytes of shared memory, want %d", prepared.SharedBytes(), wantBytes)
	}
	s.launch(prepared, groups, blockArg(result), blockArg(s.zeros(prim.I32, groups*groupSize)))
	s.expect(result, prim.I32, groups*groupSize, func(i int64) int64 {
		stored := i%groupSize + i/groupSize
		return stored*int64(len(types)-1) + min(stored, 1)
	})
}

// branchedSumKernel sums the inputs of each group below a limit. The others
// yield their last input.
func branchedSumKernel() *kernel {
	k := &kernel{name: "branched_sum"}
	out, in, limit := k.block(prim.I32), k.block(prim.I32), k.param(prim.I32)
	shared := k.Shared("", prim.I32, build.GroupSize().To(prim.I64))
	id, result := k.Var("", build.LocalID()), k.Declare("", prim.I32, imp.NoSpace)
	k.Store(shared.At(id), in.At(threadID()).Value())
	k.IfElse(build.Where(imp.GroupID).Lt(limit), func() {
		k.For("", i32(1), i32(4), i32(1), func(step value) {
			k.Barrier()
			stride := k.Var("", i32(groupSize).Shr(step))
			k.If(id.Lt(stride), func() { k.Store(shared.At(id), shared.At(id).Value().Add(shared.At(id.Add(stride)).Value())) })
		})

		stride := k.Var("", i32(groupSize>>4))
		k.Loop(func() {
			k.Barrier()
			k.If(stride.Eq(i32(0)), k.Break)
			k.If(id.Lt(stride), func() { k.Store(shared.At(id), shared.At(id).Value().Add(shared.At(id.Add(stride)).Value())) })
			k.Set(stride, stride.Shr(i32(1)))
		})
		k.Set(result, shared.At(i32(0)).Value())
	}, func() {
		k.Barrier()
		k.Set(result, shared.At(i32(groupSize-1)).Value())
	})
	k.Store(out.At(threadID()), result)
	return k
}

func testBarriersInBranches(s session) {
	const groups = 6
	prepared := s.prepare(branchedSumKernel())
	in, out := s.array(prim.I32, groups*groupSize, func(i int64) int64 { return i }), s.zeros(prim.I32, groups*groupSize)
	for _, limit := range []int64{3, 0, groups, 1} {
		s.launch(prepared, groups, blockArg(out), blockArg(in), intArg(prim.I32, limit))
		s.expect(out, prim.I32, groups*groupSize, func(i int64) int64 {
			first := i - i%groupSize
			if i/groupSize < limit {
				return first*groupSize + groupSize*(groupSize-1)/2
			}
			return first + groupSize - 1
		})
	}
}

// atomicOps pairs each atomic whose order does not matter with its meaning.
var atomicOps = []struct {
	atomic imp.AtomicOp
	op     prim.Op
	start  int64
}{
	{imp.AtomicAdd, prim.Add, 5}, {imp.AtomicMin, prim.Min, 1 << 30}, {imp.AtomicMax, prim.Max, 3},
	{imp.AtomicAnd, prim.And, -1}, {imp.AtomicOr, prim.Or, 0}, {imp.AtomicXor, prim.Xor, 9},
}

func testAtomics(s session) {
	const groups, threads = 8, 8 * groupSize
	types := []prim.Type{prim.I32, prim.U32}
	if s.device.Info().Features.Atomics64 {
		types = append(types, prim.I64, prim.U64)
	}
	// Bit 2 is always set and bit 0 never, so that And and Or have something to show.
	operand := func(i int64) int64 { return (i-200)*0x1_0000_0f38&^1 | 4 }

	k := &kernel{name: "atomics"}
	cells, in := k.block(prim.U64), k.block(prim.I64)
	var start, want []prim.Value
	cell := func(first, last prim.Value) build.Element {
		start, want = append(start, first), append(want, last)
		return cells.As(first.Type).At(slot(i32(int64(len(want)-1)), first.Type))
	}
	for _, t := range types {
		mine := k.Var("", in.At(threadID()).Value().To(t))
		fold := func(op prim.Op, total prim.Value) prim.Value {
			for i := range int64(threads) {
				total = prim.Eval(op, t, total, prim.IntValue(t, operand(i)))
			}
			return total
		}
		for _, a := range atomicOps {
			first := prim.IntValue(t, a.start)
			k.AtomicFetch(a.atomic, cell(first, fold(a.op, first)), mine)
		}
		zero := prim.IntValue(t, 0)
		sum := fold(prim.Add, zero)
		k.addBySwapping(cell(zero, sum), mine)
		// Whatever the order, exactly one thread takes out the value that was there.
		old := k.AtomicFetch(imp.AtomicExchange, cell(prim.IntValue(t, 7), zero), build.Const(zero))
		k.AtomicFetch(imp.AtomicAdd, cell(zero, prim.IntValue(t, 7)), old)

		if t.Bits() == 32 {
			shared := k.Shared("", t, build.Int(2))
			k.If(build.LocalID().Lt(i32(2)), func() { k.Store(shared.At(build.LocalID()), build.Const(zero)) })
			k.Barrier()
			k.AtomicFetch(imp.AtomicAdd, shared.At(i32(0)), mine)
			k.addBySwapping(shared.At(i32(1)), mine)
			k.Barrier()
			total := cell(zero, prim.Eval(prim.Add, t, sum, sum))
			k.If(build.LocalID().Lt(i32(2)), func() { k.AtomicFetch(imp.AtomicAdd, total, shared.At(build.LocalID()).Value()) })
		}
	}
	out := s.array(prim.U64, len(start), func(i int64) int64 { return int64(start[i].Bits) })
	s.launch(s.prepare(k), groups, blockArg(out), blockArg(s.array(prim.I64, threads, operand)))
	s.expect(out, prim.U64, len(want), func(i int64) int64 { return int64(want[i].Bits) })
}

func (k *kernel) addBySwapping(at build.Element, addend value) {
	guess := k.Var("", build.Zero(at.Block.Type))
	k.Loop(func() {
		old := k.CompareExchange(at, guess, guess.Add(addend))
		k.If(old.Eq(guess), k.Break)
		k.Set(guess, old)
	})
}

const lockedBins = 4

// lockKernel adds each thread's number to a bin under a lock. The critical section
// is inside the retry loop, or threads that run in lockstep would never leave it.
func lockKernel() *kernel {
	k := &kernel{name: "locks"}
	bins, locks := k.block(prim.I32), k.block(prim.I32)
	bin := k.Var("", threadID().Mod(i32(lockedBins)))
	k.Locked(locks.At(bin), func(zero value) value {
		old := k.AtomicFetch(imp.AtomicLoad, bins.At(bin.Add(zero)), i32(0))
		return k.AtomicFetch(imp.AtomicExchange, bins.At(bin), old.Add(threadID()))
	})
	return k
}

func testLocks(s session) {
	const groups, each = 200, 200 * groupSize / lockedBins
	bins := s.zeros(prim.I32, lockedBins)
	s.launch(s.prepare(lockKernel()), groups, blockArg(bins), blockArg(s.zeros(prim.I32, lockedBins)))
	s.expect(bins, prim.I32, lockedBins, func(bin int64) int64 { return bin*each + lockedBins*each*(each-1)/2 })
}

package contract

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// testSharedMemory reverses each group's values through a shared block of every
// type, and then through device memory.
func testSharedMemory(s session) {
	const groups = 3
	types := s.types(allTypes)
	k := &kernel{name: "shared_memory"}
	out, relay, rows := k.block(prim.I32), k.block(prim.I32), k.static(2)
	size := where(imp.GroupSize)
	mirror := k.let(size.plus(i32(-1)).op(prim.Sub, localID()))
	sum, wantBytes := k.let(i32(0)), int64(0)
	for _, t := range types {
		block := k.scratch(imp.Shared, t, rows.times(size.as(prim.I64)))
		k.store(block, size.plus(localID()), localID().plus(where(imp.GroupID)).as(t))
		k.barrier()
		k.set(sum, sum.plus(block.load(size.plus(mirror)).as(prim.I32)))
		wantBytes += 2 * groupSize * int64(t.Size())
	}
	k.store(relay, threadID(), sum)
	k.emit(&imp.Barrier{Global: true})
	k.store(out, threadID(), relay.load(where(imp.GroupID).times(size).plus(mirror)))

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
	shared := k.scratch(imp.Shared, prim.I32, where(imp.GroupSize).as(prim.I64))
	id, result := k.let(localID()), k.local(prim.I32)
	k.store(shared, id, in.load(threadID()))
	k.choose(where(imp.GroupID).below(limit), func() {
		k.count(i32(1), i32(4), i32(1), func(step value) {
			k.barrier()
			stride := k.let(i32(groupSize).op(prim.Shr, step))
			k.when(id.below(stride), func() { k.store(shared, id, shared.load(id).plus(shared.load(id.plus(stride)))) })
		})
		stride := k.let(i32(groupSize >> 4))
		k.loop(func() {
			k.barrier()
			k.when(stride.equals(i32(0)), k.leaveLoop)
			k.when(id.below(stride), func() { k.store(shared, id, shared.load(id).plus(shared.load(id.plus(stride)))) })
			k.set(stride, stride.op(prim.Shr, i32(1)))
		})
		k.set(result, shared.load(i32(0)))
	}, func() {
		k.barrier()
		k.set(result, shared.load(i32(groupSize-1)))
	})
	k.store(out, threadID(), result)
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
	cell := func(first, last prim.Value) imp.Address {
		start, want = append(start, first), append(want, last)
		return cells.viewed(first.Type).at(slot(i32(int64(len(want)-1)), first.Type))
	}
	for _, t := range types {
		mine := k.let(in.load(threadID()).as(t))
		fold := func(op prim.Op, total prim.Value) prim.Value {
			for i := range int64(threads) {
				total = prim.Eval(op, t, total, prim.IntValue(t, operand(i)))
			}
			return total
		}
		for _, a := range atomicOps {
			first := prim.IntValue(t, a.start)
			k.atomic(a.atomic, cell(first, fold(a.op, first)), mine)
		}
		zero := prim.IntValue(t, 0)
		sum := fold(prim.Add, zero)
		k.addBySwapping(cell(zero, sum), mine)
		// Whatever the order, exactly one thread takes out the value that was there.
		old := k.atomic(imp.AtomicExchange, cell(prim.IntValue(t, 7), zero), constant(zero))
		k.atomic(imp.AtomicAdd, cell(zero, prim.IntValue(t, 7)), old)

		if t.Bits() == 32 {
			shared := k.scratch(imp.Shared, t, i32(2).as(prim.I64))
			k.when(localID().below(i32(2)), func() { k.store(shared, localID(), constant(zero)) })
			k.barrier()
			k.atomic(imp.AtomicAdd, shared.at(i32(0)), mine)
			k.addBySwapping(shared.at(i32(1)), mine)
			k.barrier()
			total := cell(zero, prim.Eval(prim.Add, t, sum, sum))
			k.when(localID().below(i32(2)), func() { k.atomic(imp.AtomicAdd, total, shared.load(localID())) })
		}
	}
	out := s.array(prim.U64, len(start), func(i int64) int64 { return int64(start[i].Bits) })
	s.launch(s.prepare(k), groups, blockArg(out), blockArg(s.array(prim.I64, threads, operand)))
	s.expect(out, prim.U64, len(want), func(i int64) int64 { return int64(want[i].Bits) })
}

func (k *kernel) addBySwapping(at imp.Address, addend value) {
	guess := k.let(constant(prim.IntValue(at.Type, 0)))
	k.loop(func() {
		old := k.atomic(imp.AtomicCompareExchange, at, guess.plus(addend), guess)
		k.when(old.equals(guess), k.leaveLoop)
		k.set(guess, old)
	})
}

const lockedBins = 4

// lockKernel adds each thread's number to a bin under a lock. The critical section
// is inside the retry loop, or threads that run in lockstep would never leave it.
func lockKernel() *kernel {
	k := &kernel{name: "locks"}
	bins, locks := k.block(prim.I64), k.block(prim.I32)
	bin, done := k.let(threadID().op(prim.Mod, i32(lockedBins))), k.let(constant(prim.BoolValue(false)))
	k.loop(func() {
		k.when(done, k.leaveLoop)
		k.set(done, k.atomic(imp.AtomicCompareExchange, locks.at(bin), i32(1), i32(0)).equals(i32(0)))
		k.when(done, func() {
			k.emit(&imp.Fence{})
			k.store(bins, bin, bins.load(bin).plus(threadID().as(prim.I64)))
			k.emit(&imp.Fence{})
			k.atomic(imp.AtomicExchange, locks.at(bin), i32(0))
		})
		k.emit(&imp.Fence{})
	})
	return k
}

func testLocks(s session) {
	const groups, each = 200, 200 * groupSize / lockedBins
	bins := s.zeros(prim.I64, lockedBins)
	s.launch(s.prepare(lockKernel()), groups, blockArg(bins), blockArg(s.zeros(prim.I32, lockedBins)))
	s.expect(bins, prim.I64, lockedBins, func(bin int64) int64 { return bin*each + lockedBins*each*(each-1)/2 })
}

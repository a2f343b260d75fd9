package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// inSharedMemory has each group fill sub-histograms in shared memory and then
// add them to the targets. Where the bins do not fit, or the points are too few,
// the same kernel is built without shared memory and updates the targets itself.
// A single group needs no atomics for the adding, and no fill before it.
func (h histogram) inSharedMemory(b *Builder, name Name) {
	var slotBytes int64
	blocks := 0
	for _, t := range h.plans {
		slotBytes += t.Op.sharedBytes()
		blocks += len(t.Bins)
	}
	// Each target has this many slots, for as many copies of its bins as are useful.
	capacity := b.Let("capacity", sharedBudget(blocks).Quot(build.Int(slotBytes)))
	largest := build.Int(1)
	for _, t := range h.plans {
		largest = largest.Max(t.space.total)
		t.copies = b.Let("copies", capacity.Quot(t.space.total.AtLeast(1)).Min(byDevice(1, coalescingLanes)).FloorPow2().To(prim.I32))
	}
	largest = b.Let("largest", largest)
	affordableGroups := b.Let("affordable", h.points.total.Quot(largest.Max(h.groupSize).Times(pointsPerBin)))
	cheap := build.Bool(h.source.Cost != Unbounded)
	savesFill := cheap.And(build.Bool(slices.ContainsFunc(h.targets, Target.needsFill))).And(largest.Le(h.groupSize))
	inShared := b.Let("in_shared", largest.Le(capacity).And(affordableGroups.Exceeds(0).Or(savesFill)))
	// Each further group must clear and flush its copies, so it takes more cheap points to pay.
	b.If(inShared.And(cheap), func() { b.Set(h.groups, h.groups.Min(affordableGroups.Quot(build.Int(gpuUnroll)).AtLeast(1))) })
	singleGroup := b.Let("single_group", inShared.And(h.groups.Equals(1)))
	b.If(singleGroup.Not(), h.fill)

	b.Launch(code.Grid{Name: name, Groups: h.groups, GroupSize: h.groupSize}, func() {
		slots := b.Static("slots", inShared.Select(capacity, build.Int(0)), 1024)
		shared := slots.Exceeds(0)
		locals := make([]sharedHistogram, len(h.plans))
		for i, t := range h.plans {
			locals[i] = newSharedHistogram(b, t, slots)
			b.If(shared, func() { locals[i].clear(b) })
		}
		b.Barrier()
		h.eachUpdate(b, shared, func(i int, bin, operands []Value) {
			s := locals[i]
			b.IfElse(shared, func() {
				slot := b.Let("slot", s.space.number(bin).To(prim.I32).Mul(s.copies).Add(s.mine))
				combineAtomically(b, s.Op, s.cells(slot), operands, nil)
			}, func() { combineAtomically(b, s.Op, s.Bins.cells(b, bin), operands, nil) })
		})
		b.Barrier()
		for _, s := range locals {
			b.If(shared, func() { s.flush(b, singleGroup) })
		}
	})
}

// sharedHistogram is a group's sub-histograms of one target, a power of two of them. The
// copies of a bin lie side by side, so that threads which contend for it use different banks.
type sharedHistogram struct {
	*targetPlan
	// blocks has the words of each part of the tuples.
	blocks []Value
	// bins is the size of a sub-histogram, and mine the number of the thread's own.
	bins, mine Value
}

func newSharedHistogram(b *Builder, t *targetPlan, slots Value) sharedHistogram {
	s := sharedHistogram{targetPlan: t, bins: t.space.total.To(prim.I32), mine: b.Let("mine", build.LocalID().And(t.copies.Plus(-1)))}
	for _, v := range t.Op.Neutral {
		s.blocks = append(s.blocks, b.Shared("bins", wordType(v.Type), slots.Times(wordCount(v.Type)).AtLeast(1)))
	}
	return s
}

// cells returns the parts of the tuple in a slot. Even a narrow one has a word to itself.
func (s sharedHistogram) cells(slot Value) (cells []cell) {
	for part, v := range s.Op.Neutral {
		cells = append(cells, cell{t: v.Type, first: s.blocks[part].At(slot.Times(wordCount(v.Type))), shift: build.Int32(0)})
	}
	return cells
}

func (s sharedHistogram) clear(b *Builder) {
	b.For("slot", build.LocalID(), s.copies.Mul(s.bins), build.GroupSize(), func(slot Value) {
		for part, c := range s.cells(slot) {
			for i, word := range c.split(s.Op.Neutral[part]) {
				b.Store(c.word(i), word.To(wordType(c.t)))
			}
		}
	})
}

// flush reduces each bin over the sub-histograms, and adds it to the target.
func (s sharedHistogram) flush(b *Builder, singleGroup Value) {
	b.For("bin", build.LocalID(), s.bins, build.GroupSize(), func(bin Value) {
		total := s.Op.fold(b, contiguous(build.Int32(0), s.copies), func(nth Value) (values []Value) {
			// Neighbours start with different copies, again for the banks.
			for _, c := range s.cells(b.Let("slot", bin.Mul(s.copies).Add(nth.Add(s.mine).And(s.copies.Plus(-1))))) {
				values = append(values, b.Let("value", c.join(b.Load)))
			}
			return values
		})
		index := s.space.point(b, bin.To(prim.I64))
		b.IfElse(singleGroup, func() { s.mergeBin(b, index, total, build.Bool(false)) }, func() {
			b.If(s.differsFromNeutral(total), func() { combineAtomically(b, s.Op, s.Bins.cells(b, index), total, nil) })
		})
	})
}

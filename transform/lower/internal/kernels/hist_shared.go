package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// withSharedCopies has each group fill sub-histograms in shared memory and then
// add them to the targets. Where the bins do not fit, or the points are too few,
// the same kernel is built without shared memory and updates the targets itself.
// A lone group needs no atomics for the adding, and no fill before it.
func (h histogram) withSharedCopies(b *code.Builder, name string) {
	var slotBytes int64
	blocks := 0
	for _, t := range h.tallies {
		slotBytes += t.Op.sharedBytes()
		blocks += len(t.Bins)
	}
	// Each target has this many slots, for as many copies of its bins as are useful.
	room := b.Let("room", sharedBudget(blocks).Quot(build.Int(slotBytes)))
	largest, blank := build.Int(1), false
	for _, t := range h.tallies {
		largest, blank = largest.Max(t.space.total), blank || t.isBlank()
		useful := byDevice(1, coalescingLanes)
		t.copies = b.Let("copies", powerOfTwoIn(room.Quot(t.space.total.AtLeast(1)).Min(useful)).To(prim.I32))
	}
	largest = b.Let("largest", largest)
	affordable := b.Let("affordable", h.points.total.Quot(largest.Max(h.groupSize).Times(pointsPerBin)))
	cheap := build.Bool(h.source.Cost != Unbounded)
	savesFill := cheap.And(build.Bool(blank)).And(largest.Le(h.groupSize))
	inShared := b.Let("in_shared", largest.Le(room).And(affordable.Gt(build.Int(0)).Or(savesFill)))
	// Each further group must clear and flush its copies, so it takes more cheap points to pay.
	b.If(inShared.And(cheap), func() { b.Set(h.groups, h.groups.Min(affordable.Quot(build.Int(gpuBlock)).AtLeast(1))) })
	lone := b.Let("lone", inShared.And(h.groups.Eq(build.Int(1))))
	b.If(lone.Not(), h.fill)

	b.Launch(code.Grid{Name: name, Groups: h.groups, GroupSize: h.groupSize}, func() {
		slots := b.Static("slots", inShared.Select(room, build.Int(0)), 1024)
		shared := slots.Gt(build.Int(0))
		locals := make([]sharedTally, len(h.tallies))
		for i, t := range h.tallies {
			locals[i] = newSharedTally(b, t, slots)
			b.If(shared, func() { locals[i].clear(b) })
		}
		b.Barrier()
		h.eachUpdate(b, shared, func(i int, bin, operands []Value) {
			t := locals[i]
			b.IfElse(shared,
				func() { t.add(b, bin, operands) },
				func() { t.applyInDevice(b, t.Bins, bin, operands, build.Element{}) })
		})
		b.Barrier()
		for _, t := range locals {
			b.If(shared, func() { t.flush(b, lone) })
		}
	})
}

// sharedTally is a group's sub-histograms of one target, a power of two of them. The
// copies of a bin lie side by side, so that threads which meet at it use different banks.
type sharedTally struct {
	*tally
	// blocks has the words of each part of the tuples.
	blocks []Value
	// bins is the size of a sub-histogram, and mine the number of the thread's own.
	bins, mine Value
}

func newSharedTally(b *code.Builder, t *tally, slots Value) sharedTally {
	s := sharedTally{tally: t, bins: t.space.total.To(prim.I32)}
	for _, v := range t.Op.Neutral {
		s.blocks = append(s.blocks, b.Shared("bins", wordType(v.Type), slots.Times(wordCount(v.Type)).AtLeast(1)))
	}
	s.mine = b.Let("mine", build.LocalID().And(t.copies.Plus(-1)))
	return s
}

func (s sharedTally) cell(part int, slot Value) cell {
	return sharedCell(s.blocks[part], s.Op.Neutral[part].Type, slot)
}

func (s sharedTally) clear(b *code.Builder) {
	b.For("slot", build.LocalID(), s.copies.Mul(s.bins), build.GroupSize(), func(slot Value) {
		for part, neutral := range s.Op.Neutral {
			c := s.cell(part, slot)
			for i, word := range c.split(neutral) {
				b.Store(c.word(i), word.To(wordType(c.t)))
			}
		}
	})
}

func (s sharedTally) add(b *code.Builder, bin, operands []Value) {
	slot := b.Let("slot", s.space.number(bin).To(prim.I32).Mul(s.copies).Add(s.mine))
	s.apply(b, func(part int) cell { return s.cell(part, slot) }, operands, build.Element{})
}

// flush reduces each bin over the sub-histograms, and adds it to the target.
func (s sharedTally) flush(b *code.Builder, lone Value) {
	b.For("bin", build.LocalID(), s.bins, build.GroupSize(), func(bin Value) {
		total := b.Vars("total", s.Op.Neutral)
		b.Repeat("turn", s.copies, func(turn Value) {
			// Neighbours start with different copies, again for the banks.
			slot := b.Let("slot", bin.Mul(s.copies).Add(turn.Add(s.mine).And(s.copies.Plus(-1))))
			values := make([]Value, len(total))
			for part := range values {
				values[part] = b.Let("value", s.cell(part, slot).join(b.Load))
			}
			s.Op.combine(b, total, total, values)
		})
		index := s.space.point(b, bin.To(prim.I64))
		b.IfElse(lone, func() { s.settle(b, index, total, build.Bool(false)) }, func() {
			b.If(s.differsFromNeutral(total), func() { s.applyInDevice(b, s.Bins, index, total, build.Element{}) })
		})
	})
}

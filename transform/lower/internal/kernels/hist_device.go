package kernels

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// leastPointsForCopies is how many points pay for the launches that clear and
	// merge sub-histograms in device memory.
	leastPointsForCopies = 4096
	// mostLocks bounds the locks of a target; bins beyond share them.
	mostLocks = 1 << 20
)

// withDeviceCopies updates sub-histograms in device memory and then reduces
// them, or else updates the target itself, all with the same kernel.
func (h histogram) withDeviceCopies(b *code.Builder, name string) {
	type state struct {
		// copies has the number of a sub-histogram as its first index.
		copies          Tuples
		locks, lockMask Value
	}
	states := make([]state, len(h.tallies))
	threads := h.groups.Mul(h.groupSize)
	for i, t := range h.tallies {
		room := threads.Times(2).Min(h.points.total.Quot(build.Int(pointsPerBin)))
		copies := room.Quot(t.space.total.AtLeast(1)).Min(threads).AtLeast(1)
		t.copies = b.Let("copies", h.points.total.Ge(build.Int(leastPointsForCopies)).Select(copies, build.Int(1)))
		b.If(t.copies.Eq(build.Int(1)), t.fill)
		states[i].copies = t.makeDeviceCopies(b)
		states[i].locks, states[i].lockMask = t.makeLocks(b)
	}
	b.Launch(code.Grid{Name: name, Groups: h.groups, GroupSize: h.groupSize}, func() {
		mine := make([]Value, len(h.tallies))
		for i, t := range h.tallies {
			mine[i] = b.Let("copy", build.GlobalID().To(prim.U32).Rem(t.copies.To(prim.U32)).To(prim.I64))
		}
		h.eachUpdate(b, build.Bool(false), func(i int, bin, operands []Value) {
			t, s := h.tallies[i], states[i]
			lock := s.locks.At(mine[i].Mul(t.space.total).Add(t.space.number(bin)).And(s.lockMask))
			t.applyInDevice(b, s.copies, append([]Value{mine[i]}, bin...), operands, lock)
		})
	})
	for i, t := range h.tallies {
		b.Release(states[i].locks)
		b.If(t.copies.Gt(build.Int(1)), func() {
			t.mergeDeviceCopies(b, fmt.Sprintf("%s_merge%d", name, i+1), states[i].copies)
		})
		for _, view := range states[i].copies {
			b.Release(view.Block)
		}
	}
}

// makeDeviceCopies returns cleared sub-histograms, or the target as the only one.
func (t *tally) makeDeviceCopies(b *code.Builder) Tuples {
	copies := make(Tuples, len(t.Bins))
	for i, view := range t.Bins {
		strides := append([]Value{t.space.total}, b.Vars("stride", view.Strides)...)
		copies[i] = build.View{Block: b.Var("bins", view.Block), Offset: b.Var("offset", view.Offset), Strides: strides}
	}
	b.If(t.copies.Gt(build.Int(1)), func() {
		count := b.Let("count", t.copies.Mul(t.space.total))
		for i, view := range copies {
			block := b.Alloc("copies", view.Block.Type, count)
			fillBlock(b, block, count, t.Op.Neutral[i])
			b.Set(view.Block, block)
			b.Release(block)
			b.Set(view.Offset, build.Int(0))
			for d, stride := range view.Strides[1:] {
				b.Set(stride, build.Product(t.space.sizes[d+1:]...))
			}
		}
	})
	return copies
}

// makeLocks returns a power of two of open locks, where any are needed, and one
// less than their number.
func (t *tally) makeLocks(b *code.Builder) (locks, mask Value) {
	needed := build.Bool(false)
	for _, u := range t.updates {
		needed = needed.Or(u.needsLock())
	}
	count := b.Let("lock_count", needed.Select(powerOfTwoAround(t.copies.Mul(t.space.total).AtMost(mostLocks)), build.Int(0)))
	locks = b.Alloc("locks", prim.I32, count)
	b.If(needed, func() { fillBlock(b, locks, count, build.Int32(0)) })
	return locks, count.Plus(-1)
}

// mergeDeviceCopies reduces each bin over the sub-histograms, and settles it.
func (t *tally) mergeDeviceCopies(b *code.Builder, name string, copies Tuples) {
	last := len(t.Sizes)
	load := func(index []Value) []Value { return copies.load(b, append([]Value{index[last]}, index[:last]...)...) }
	reduce(b, name, with(t.space.sizes, t.copies), t.Op, Source{Body: load, Cost: Bounded}, func(bin, total []Value) { t.settle(b, bin, total, build.Bool(false)) })
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// minPointsForCopies is how many points pay for the launches that clear and
	// merge sub-histograms in device memory.
	minPointsForCopies = 4096
	// maxLocks bounds the locks of a target; bins beyond share them.
	maxLocks = 1 << 20
)

// inDeviceMemory updates sub-histograms in device memory and then reduces
// them, or else updates the target itself, all with the same kernel.
func (h histogram) inDeviceMemory(b *Builder, name Name) {
	// The first index of copies is the number of a sub-histogram.
	copies, locks, lockCounts := make([]Tuples, len(h.plans)), make([]Value, len(h.plans)), make([]Value, len(h.plans))
	threads := h.groups.Mul(h.groupSize)
	for i, t := range h.plans {
		affordableBins := threads.Times(2).Min(h.points.total.Quot(build.Int(pointsPerBin)))
		wanted := affordableBins.Quot(t.space.total.AtLeast(1)).Min(threads).AtLeast(1)
		t.copies = b.Let("copies", h.points.total.Ge(build.Int(minPointsForCopies)).Select(wanted, build.Int(1)))
		b.If(t.copies.Equals(1), t.fill)
		copies[i] = t.allocateInDevice(b)
		lockCounts[i] = b.Let("lock_count", t.copies.Mul(t.space.total).AtMost(maxLocks).CeilPow2())
		locks[i] = zeroedIf(b, needsLocks(t.Op), "locks", prim.I32, lockCounts[i])
	}
	b.Launch(code.Grid{Name: name, Groups: h.groups, GroupSize: h.groupSize}, func() {
		mine := make([]Value, len(h.plans))
		for i, t := range h.plans {
			mine[i] = b.Let("copy", build.GlobalID().To(prim.U32).Rem(t.copies.To(prim.U32)).To(prim.I64))
		}
		h.eachUpdate(b, build.Bool(false), func(i int, bin, operands []Value) {
			t := h.plans[i]
			lock := locks[i].At(mine[i].Mul(t.space.total).Add(t.space.number(bin)).And(lockCounts[i].Plus(-1)))
			combineAtomically(b, t.Op, copies[i].cells(b, prepend(mine[i], bin)), operands, func(cell) build.Element { return lock })
		})
	})
	for i, t := range h.plans {
		b.Release(locks[i])
		b.If(t.copies.Exceeds(1), func() {
			last := len(t.Sizes)
			load := func(index []Value) []Value { return copies[i].load(b, prepend(index[last], index[:last])...) }
			Reduce(b, mergeName(name, i), with(t.space.sizes, t.copies), t.Op, Source{Body: load, Cost: Bounded}, func(bin, total []Value) {
				t.mergeBin(b, bin, total, build.Bool(false))
			})
		})
		for _, view := range copies[i] {
			b.Release(view.Block)
		}
	}
}

// allocateInDevice returns cleared sub-histograms, or the target as the only one.
func (t *targetPlan) allocateInDevice(b *Builder) Tuples {
	copies := make(Tuples, len(t.Bins))
	for i, view := range t.Bins {
		strides := prepend(t.space.total, b.Vars("stride", view.Strides))
		copies[i] = build.View{Block: b.Var("bins", view.Block), Offset: b.Var("offset", view.Offset), Strides: strides}
	}
	b.If(t.copies.Exceeds(1), func() {
		count := b.Let("count", t.copies.Mul(t.space.total))
		for i, view := range copies {
			b.Emit(&imp.Alloc{Var: view.Block.Name(), Type: view.Block.Type, Count: []imp.Expr{count.Expr}, Pos: b.Pos})
			fillBlock(b, view.Block, count, t.Op.Neutral[i])
			b.Set(view.Offset, build.Int(0))
			b.SetAll(view.Strides[1:], t.space.strides(b))
		}
	})
	return copies
}

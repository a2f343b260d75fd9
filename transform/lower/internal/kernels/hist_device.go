package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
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
	all := list.Map(h.plans, func(t *targetPlan) *deviceHistogram { return h.newDeviceHistogram(b, t) })
	b.Launch(code.Grid{Name: name, Groups: h.groups, GroupSize: h.groupSize}, func() {
		updates := list.Map(all, func(d *deviceHistogram) func(bin, operands []Value) { return d.updater(b) })
		h.eachUpdate(b, build.Bool(false), func(i int, bin, operands []Value) { updates[i](bin, operands) })
	})
	for i, d := range all {
		b.Release(d.locks)
		b.If(d.apart, func() { d.merge(b, mergeName(name, i)) })
		for _, view := range d.parts {
			b.Release(view.Block)
		}
		if d.words.Exists() {
			b.Release(d.words)
		}
	}
}

// deviceHistogram is where in device memory the updates of one target go.
type deviceHistogram struct {
	*targetPlan
	// apart says that they go to sub-histograms, and packed that those are in words.
	apart, packed Value
	// parts has the bins unless they are packed. Its first index is the number of a sub-histogram.
	parts            Tuples
	locks, lockCount Value
	packing          packing
	words            Value
}

func (h histogram) newDeviceHistogram(b *Builder, t *targetPlan) *deviceHistogram {
	d := &deviceHistogram{targetPlan: t, packing: packingOf(t.Op)}
	threads, paidBins := h.groups.Mul(h.groupSize), h.points.total.Quot(build.Int(pointsPerBin))
	manyPoints := h.points.total.Ge(build.Int(minPointsForCopies))
	wanted := threads.Times(2).Min(paidBins).Quot(t.space.total.AtLeast(1)).Min(threads).AtLeast(1)
	t.copies = b.Let("copies", manyPoints.Select(wanted, build.Int(1)))
	d.packed = b.Let("packed", d.packing.isPossible().And(manyPoints).And(t.space.total.Le(paidBins)))
	d.apart = b.Let("apart", t.copies.Exceeds(1).Or(d.packed))
	b.If(d.apart.Not(), t.fill)
	count := b.Let("count", t.copies.Mul(t.space.total))
	d.parts = t.allocateInDevice(b, d.apart.And(d.packed.Not()), count)
	d.lockCount = b.Let("lock_count", count.AtMost(maxLocks).CeilPow2())
	d.locks = zeroedIf(b, needsLocks(t.Op).And(d.packed.Not()), "locks", prim.I32, d.lockCount)
	if !d.packed.Is(0) {
		d.words = b.Alloc("words", d.packing.word, d.packed.Select(count, build.Int(0)))
		b.If(d.packed, func() { fillBlock(b, d.words, count, b.Let("neutral", d.packing.pack(t.Op.Neutral))) })
	}
	return d
}

// number is the place of a bin among those of all the sub-histograms.
func (d *deviceHistogram) number(copy Value, bin []Value) Value {
	return copy.Mul(d.space.total).Add(d.space.number(bin))
}

// updater starts a thread's work, and returns what writes an update.
func (d *deviceHistogram) updater(b *Builder) func(bin, operands []Value) {
	mine, packed := b.Let("copy", build.GlobalID().To(prim.U32).Rem(d.copies.To(prim.U32)).To(prim.I64)), d.packed
	if !packed.Is(0) {
		packed = b.Static("packed", packed.To(prim.I64), 1).NonZero().And(d.packing.isPossible())
	}
	return func(bin, operands []Value) {
		number := d.number(mine, bin)
		b.IfElse(packed, func() { d.packing.combineAtomically(b, d.words.At(number), operands) }, func() {
			lock := d.locks.At(number.And(d.lockCount.Plus(-1)))
			combineAtomically(b, d.Op, d.parts.cells(b, prepend(mine, bin)), operands, func(cell) build.Element { return lock })
		})
	}
}

// merge reduces the sub-histograms into the target.
func (d *deviceHistogram) merge(b *Builder, name Name) {
	last := len(d.Sizes)
	load := func(index []Value) []Value {
		inParts := func() []Value { return d.parts.load(b, prepend(index[last], index[:last])...) }
		if d.packed.Is(0) {
			return inParts()
		}
		bin := b.Vars("bin", d.Op.Neutral)
		b.IfElse(d.packed,
			func() { b.SetAll(bin, d.packing.unpack(b.Load(d.words.At(d.number(index[last], index[:last]))))) },
			func() { b.SetAll(bin, inParts()) })
		return bin
	}
	Reduce(b, name, with(d.space.sizes, d.copies), d.Op, Source{Body: load, Cost: Bounded}, func(bin, total []Value) {
		d.mergeBin(b, bin, total, build.Bool(false))
	})
}

// allocateInDevice returns sub-histograms of count cleared bins if they are wanted, or else the target as the only one.
func (t *targetPlan) allocateInDevice(b *Builder, wanted, count Value) Tuples {
	copies := make(Tuples, len(t.Bins))
	for i, view := range t.Bins {
		strides := prepend(t.space.total, b.Vars("stride", view.Strides))
		copies[i] = build.View{Block: b.Var("bins", view.Block), Offset: b.Var("offset", view.Offset), Strides: strides}
	}
	b.If(wanted, func() {
		for i, view := range copies {
			b.Emit(&imp.Alloc{Var: view.Block.Name(), Type: view.Block.Type, Count: []imp.Expr{count.Expr}, Pos: b.Pos})
			fillBlock(b, view.Block, count, t.Op.Neutral[i])
			b.Set(view.Offset, build.Int(0))
			b.SetAll(view.Strides[1:], t.space.strides(b))
		}
	})
	return copies
}

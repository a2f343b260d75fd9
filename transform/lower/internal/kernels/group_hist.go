package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// HistogramByAtomics is the group's histogram into arrays of i32 or u32, one for
// each target.
func (g *Group) HistogramByAtomics(sizes []Value, targets []Target, body Body) {
	b := g.b
	g.each(g.start(sizes), false, func(index []Value) {
		inputs := newHistInputs(b, targets)
		b.Guard(func() { b.SetAll(inputs.flat, body(index)) })
		inputs.update(b, func(i int, bin, operands []Value) {
			b.If(b.Running(), func() { combineAtomically(b, targets[i].Op, targets[i].Bins.cells(b, bin), operands, nil) })
		})
	})
}

// HistogramByLocks is the group's histogram into any arrays, given count i32 words
// of scratch.
//
// It goes in rounds. Each thread with an update pending writes its number in the
// bin's lock; after a barrier, the one whose number stayed makes its update. So no
// thread spins, the bins need no atomics, and the locks need no clearing. The last
// word tells whether any thread had work in this round.
func (g *Group) HistogramByLocks(sizes []Value, targets []Target, body Body, words build.View, count Value) {
	b, points := g.b, g.start(sizes)
	regions := regionsOf(Tuples{words})
	pending, locks := make([]Value, len(targets)), make([]Value, len(targets))
	anyPending := build.Bool(false)
	for i, t := range targets {
		regions |= regionsOf(t.Bins)
		pending[i], locks[i] = b.Var("pending", build.Bool(false)), b.Var("lock", build.Int32(0))
		anyPending = anyPending.Or(pending[i])
	}
	inputs, round, lockCount := newHistInputs(b, targets), b.Var("round", build.Int32(0)), count.Plus(-1)
	g.Slot, g.Slots = b.Var("slot", build.Int(0)), points.total.CeilDiv(g.size).AtLeast(1)
	flat := g.Slot.Mul(build.GroupSize().To(prim.I64)).Add(localID())
	more := b.Running().And(flat.Lt(points.total))

	fetch := func() {
		b.Guard(func() {
			b.SetAll(inputs.flat, body(points.point(b, flat)))
			for i, t := range targets {
				b.Set(pending[i], InBounds(inputs.bins[i], t.Sizes))
				b.Set(locks[i], space{sizes: t.Sizes}.number(inputs.bins[i]).To(prim.U32).Rem(lockCount.To(prim.U32)).To(prim.I32))
			}
		})
		b.Set(g.Slot, g.Slot.Plus(1))
	}
	g.diverge(func() {
		b.Loop(func() {
			b.If(more.And(anyPending.Not()), fetch)
			b.Set(round, round.Plus(1))
			b.If(more.Or(anyPending), func() { b.Atomic(imp.AtomicExchange, words.At(lockCount), round) })
			for i := range targets {
				b.If(pending[i], func() { b.Atomic(imp.AtomicExchange, words.At(locks[i]), build.LocalID()) })
			}
			barrierOn(b, regions)
			busy := b.Let("busy", b.Load(words.At(lockCount)).Eq(round))
			for i, t := range targets {
				b.If(pending[i], func() {
					b.If(b.Load(words.At(locks[i])).Eq(build.LocalID()), func() {
						t.Bins.update(b, t.Op, inputs.operands[i], inputs.bins[i]...)
						b.Set(pending[i], build.Bool(false))
					})
				})
			}
			barrierOn(b, regions)
			b.BreakIf(busy.Not())
		})
	})
}

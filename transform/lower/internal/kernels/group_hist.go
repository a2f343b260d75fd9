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
		hits := misses(b, targets)
		b.Guard(func() { b.SetAll(hits.flat(), body(index)) })
		for i, t := range targets {
			b.If(b.Running().And(InBounds(hits[i].bin, t.Sizes)), func() {
				updatesOf(t.Op)[0].apply(b, []cell{deviceCell(b, t.Bins[0].At(hits[i].bin...))}, hits[i].operands, build.Element{})
			})
		}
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
	memory := memoryOf(Tuples{words})
	pending, locks := make([]Value, len(targets)), make([]Value, len(targets))
	anyPending := build.Bool(false)
	for i, t := range targets {
		memory |= memoryOf(t.Bins)
		pending[i], locks[i] = b.Var("pending", build.Bool(false)), b.Var("lock", build.Int32(0))
		anyPending = anyPending.Or(pending[i])
	}
	hits, round, lockCount := misses(b, targets), b.Var("round", build.Int32(0)), count.Plus(-1)
	g.Slot, g.Slots = b.Var("slot", build.Int(0)), points.total.CeilDiv(g.size).AtLeast(1)
	flat := g.Slot.Mul(build.GroupSize().To(prim.I64)).Add(me())
	more := b.Running().And(flat.Lt(points.total))

	fetch := func() {
		b.Guard(func() {
			b.SetAll(hits.flat(), body(points.point(b, flat)))
			for i, t := range targets {
				b.Set(pending[i], InBounds(hits[i].bin, t.Sizes))
				b.Set(locks[i], space{sizes: t.Sizes}.number(hits[i].bin).To(prim.U32).Rem(lockCount.To(prim.U32)).To(prim.I32))
			}
		})
		b.Set(g.Slot, g.Slot.Plus(1))
	}
	g.apart(func() {
		b.Loop(func() {
			b.If(more.And(anyPending.Not()), fetch)
			b.Set(round, round.Plus(1))
			b.If(more.Or(anyPending), func() { b.Atomic(imp.AtomicExchange, words.At(lockCount), round) })
			for i := range targets {
				b.If(pending[i], func() { b.Atomic(imp.AtomicExchange, words.At(locks[i]), build.LocalID()) })
			}
			b.Emit(barrierOn(memory))
			busy := b.Let("busy", b.Load(words.At(lockCount)).Eq(round))
			for i, t := range targets {
				b.If(pending[i], func() {
					b.If(b.Load(words.At(locks[i])).Eq(build.LocalID()), func() {
						value := t.Bins.load(b, hits[i].bin...)
						t.Op.combine(b, value, value, hits[i].operands)
						t.Bins.store(b, value, hits[i].bin...)
						b.Set(pending[i], build.Bool(false))
					})
				})
			}
			b.Emit(barrierOn(memory))
			b.BreakIf(busy.Not())
		})
	})
}

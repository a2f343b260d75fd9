package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// pointsPerPrivateBin is pointsPerBin for a sub-histogram that needs no atomics.
	pointsPerPrivateBin = 2
	// atomicCost is about how many plain updates a CPU does in the time of an atomic one.
	atomicCost = 4
	// paddingBins is at least a line of the cache, which two threads should not share.
	paddingBins = 64
	// From uncachedBins on, updates miss the cache, and come in batches of updatesPerBatch.
	uncachedBins    = 1 << 14
	updatesPerBatch = 128
	// unrolledUpdates pay for an iteration of a loop whose updates find their bins in the cache.
	unrolledUpdates = 4
)

// bins returns the number of bins in all targets.
func (h histogram) bins() Value {
	bins := build.Int(0)
	for _, t := range h.plans {
		bins = bins.Add(t.space.total)
	}
	return bins
}

// planOnCPU returns how many threads can each have their own sub-histograms, and whether
// they would be faster than all threads with atomics.
func (h histogram) planOnCPU(b *Builder) (threads, faster Value) {
	groups := b.Let("groups", h.points.total.CeilDiv(build.Int(minGrainFor(h.source.Cost))).Min(cpuGroups()))
	wanted := groups.Equals(1).Select(build.Int(1), groups.Mul(lockStep()))
	threads = b.Let("threads", h.points.total.Quot(h.bins().AtLeast(1).Times(pointsPerPrivateBin)).Min(wanted).AtLeast(1))
	busyCores := threads.CeilDiv(lockStep())
	if h.source.Cost != Unbounded {
		// Where threads run in lock step, the update is the smaller part of the work.
		busyCores = busyCores.Mul(isScalarCPU().Select(build.Int(atomicCost), build.Int(1)))
	}
	return threads, busyCores.Ge(groups.Min(Cores()))
}

// missesCache returns whether the device is a scalar CPU, and the bins are too many for its cache.
func (h histogram) missesCache() Value {
	return isScalarCPU().And(h.bins().Ge(build.Int(uncachedBins)))
}

// privatisedOnCPU gives each thread a run of the points and its own sub-histograms,
// which it clears and then updates with plain loads and stores. The first thread updates
// the targets directly if it is the only one, or if that saves a large copy.
func (h histogram) privatisedOnCPU(b *Builder, name Name, threads Value) {
	several := b.Let("several", threads.Exceeds(1))
	direct := b.Let("direct", several.Not().Or(h.missesCache()))
	// The first index of copies is the number of a sub-histogram.
	copies, blocks := make([]Tuples, len(h.plans)), make([]Value, len(h.plans))
	for i, t := range h.plans {
		t.copies = b.Let("copies", threads.Sub(direct.To(prim.I64)))
		strides := prepend(b.Let("stride", t.space.total.Plus(paddingBins)), t.space.strides(b))
		copies[i], blocks[i] = scratchTuples(b, "copies", t.Op, t.copies.Mul(strides[0]))
		for part := range copies[i] {
			copies[i][part].Strides = strides
		}
	}
	size, chunk := groupSize(b, name, lockStep()), b.Let("chunk", h.points.total.CeilDiv(threads))

	b.Launch(code.Grid{Name: name, Groups: threads.CeilDiv(size), GroupSize: size}, func() {
		me, direct, several := b.Let("thread", build.GlobalID()), specialiseOn(b, "direct", direct, true), specialiseOn(b, "several", several, true)
		private := several.And(direct.Not().Or(me.Exceeds(0)))
		mine := b.Let("copy", me.Sub(direct.To(prim.I64)).AtLeast(0))
		b.If(me.Lt(threads), func() {
			for i, t := range h.plans {
				eachBin := func(visit func(bin []Value)) {
					b.If(t.space.total.Exceeds(0), func() { EachInOrder(b, t.space.sizes, visit) })
				}
				b.IfElse(private, func() { eachBin(func(bin []Value) { copies[i].store(b, t.Op.Neutral, prepend(mine, bin)...) }) }, func() {
					if t.needsFill() {
						eachBin(func(bin []Value) { t.Bins.store(b, t.Initial, bin...) })
					}
				})
			}
			from := b.Let("from", me.Mul(chunk))
			h.eachUpdateOnCPU(b, from, b.Let("to", from.Add(chunk).Min(h.points.total)), several, func(i int, bin, operands []Value) {
				t := h.plans[i]
				b.IfElse(private,
					func() { copies[i].update(b, t.Op, operands, prepend(mine, bin)...) },
					func() { t.Bins.update(b, t.Op, operands, bin...) })
			})
		})
	})
	for i, t := range h.plans {
		// The sub-histograms are few, so a map will do, whose points a CPU can run side by side.
		b.If(several, func() {
			Map(b, mergeName(name, i), t.space.sizes, func(bin []Value) {
				total := t.Op.fold(b, contiguous(build.Int(0), t.copies), func(nth Value) []Value { return copies[i].load(b, prepend(nth, bin)...) })
				t.mergeBin(b, bin, total, direct)
			})
		})
		b.Release(blocks[i])
	}
}

// eachUpdateOnCPU runs the source for a range of points, and updates each bin that it
// names. Where the bins are many, a scalar CPU finds a batch before it updates any. The
// first loop can then be vectorised, and in the second the misses of the cache overlap.
// Long, a constant of the kernel, says whether there are points enough to unroll for.
func (h histogram) eachUpdateOnCPU(b *Builder, from, to, long Value, update updateBin) {
	inputs := newHistInputs(b, h.targets)
	apply := func(values []Value) {
		b.SetAll(inputs.flat, values)
		inputs.update(b, update)
	}
	if h.source.Cost != Light {
		h.eachUpdateInLanes(b, from, to, inputs.flat, apply)
		return
	}
	batched := specialiseOn(b, "batched", h.missesCache(), true)
	h.eachRow(b, from, to, func(r indexRange, at func(i Value) []Value) {
		b.IfElse(batched, func() { inBatches(b, r, build.Int(updatesPerBatch), build.Bool(false), inputs.flat, at, apply) }, func() {
			// An unrolled loop would keep the specialiser from narrowing the kernel, so the copies are written out.
			r.blocks(b, long.And(build.Bool(h.worthUnrolling())), build.Int(unrolledUpdates), func(first Value) {
				for nth := range int64(unrolledUpdates) {
					apply(at(first.Plus(nth)))
				}
			}).each(b, func(i Value) { apply(at(i)) })
		})
	})
}

// eachUpdateInLanes is for a source that is more work than the update. A device with vector lanes runs it for a batch of
// points side by side. On any other a batch is one point, which leaves a plain loop.
func (h histogram) eachUpdateInLanes(b *Builder, from, to Value, like []Value, apply func(values []Value)) {
	long := h.points.total.Exceeds(minGrainFor(h.source.Cost)).And(h.points.sizes[len(h.points.sizes)-1].Ge(build.Int(vectorLanes)))
	inLanes := specialiseOn(b, "in_lanes", hasLanes().And(long), false)
	h.eachRow(b, from, to, func(r indexRange, at func(i Value) []Value) {
		inBatches(b, r, inLanes.Select(build.Int(updatesPerBatch), build.Int(1)), inLanes, like, at, apply)
	})
}

// eachRow visits, in a guarded region, the part of each row that is among some points. At computes the source in that row.
func (h histogram) eachRow(b *Builder, from, to Value, visit func(r indexRange, at func(i Value) []Value)) {
	b.Guard(func() {
		h.points.eachRow(b, from, to, func(row []Value, r indexRange) {
			visit(r, func(i Value) []Value { return h.source.Body(with(row, b.Let("i", i))) })
		})
	})
}

// inBatches computes the values for a batch of a contiguous range, side by side where inLanes holds, before it applies any.
func inBatches(b *Builder, r indexRange, size, inLanes Value, like []Value, at func(i Value) []Value, apply func(values []Value)) {
	batch, one := vectorsLike(like, "batch", size, b.Private), build.Int(1)
	b.For("first", r.from, r.to, size, func(first Value) {
		count := b.Let("count", size.Equals(1).Select(one, r.to.Sub(first).Min(size)))
		b.ForEach("nth", inLanes, build.Int(0), count, one, func(nth Value) { batch.store(b, at(first.Add(nth)), nth) })
		b.Repeat("nth", count, func(nth Value) { apply(batch.load(b, nth)) })
	})
}

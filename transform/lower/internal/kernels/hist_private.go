package kernels

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// pointsPerPrivateBin is pointsPerBin for a sub-histogram that needs no atomics.
	pointsPerPrivateBin = 2
	// atomicCost is about how many plain updates a CPU does in the time of an atomic one.
	atomicCost = 4
	// lineBins is at least a line of the cache, which two threads should not share.
	lineBins = 64
	// From uncachedBins on, updates miss the cache, and come in batches of hitsInBatch.
	uncachedBins = 1 << 14
	hitsInBatch  = 128
	// unrolledHits pay for a trip of a loop whose updates find their bins in the cache.
	unrolledHits = 4
)

// bins returns the number of bins in all targets.
func (h histogram) bins() Value {
	bins := build.Int(0)
	for _, t := range h.tallies {
		bins = bins.Add(t.space.total)
	}
	return bins
}

// privateThreads returns how many threads can each have their own sub-histograms on
// a CPU, and whether they would be done sooner than all threads with atomics.
func (h histogram) privateThreads(b *code.Builder) (threads, sooner Value) {
	groups := b.Let("groups", h.points.total.CeilDiv(build.Int(h.source.leastGrain())).Min(cpuGroups()))
	wanted := groups.Eq(build.Int(1)).Select(build.Int(1), groups.Mul(lockStep()))
	threads = b.Let("threads", h.points.total.Quot(h.bins().AtLeast(1).Times(pointsPerPrivateBin)).Min(wanted).AtLeast(1))
	busy := threads.CeilDiv(lockStep())
	if h.source.Cost != Unbounded {
		// Where threads run in lock step, the update is the smaller part of the work.
		busy = busy.Mul(runsPlainCode().Select(build.Int(atomicCost), build.Int(1)))
	}
	return threads, isCPU().And(busy.Ge(groups.Min(cores())))
}

// missesCache returns whether the device runs plain code, and the bins are too many for its cache.
func (h histogram) missesCache() Value {
	return runsPlainCode().And(h.bins().Ge(build.Int(uncachedBins)))
}

// withPrivateCopies gives each thread a run of the points and its own sub-histograms,
// which it clears and then updates with plain loads and stores. The first thread takes
// the targets themselves if it is alone, or if that saves a large copy.
func (h histogram) withPrivateCopies(b *code.Builder, name string, threads Value) {
	several := b.Let("several", threads.Gt(build.Int(1)))
	direct := b.Let("direct", several.Not().Or(h.missesCache()))
	copies, blocks := make([]Tuples, len(h.tallies)), make([]Value, len(h.tallies))
	for i, t := range h.tallies {
		t.copies = b.Let("copies", threads.Sub(direct.To(prim.I64)))
		copies[i], blocks[i] = t.makePrivateCopies(b)
	}
	size, chunk := groupSize(b, name, lockStep()), b.Let("chunk", h.points.total.CeilDiv(threads))

	b.Launch(code.Grid{Name: name, Groups: threads.CeilDiv(size), GroupSize: size}, func() {
		me, direct, several := b.Let("thread", build.GlobalID()), decided(b, "direct", direct), decided(b, "several", several)
		private := several.And(direct.Not().Or(me.Gt(build.Int(0))))
		mine := []Value{b.Let("copy", me.Sub(direct.To(prim.I64)).AtLeast(0))}
		b.If(me.Lt(threads), func() {
			for i, t := range h.tallies {
				b.IfElse(private, func() { t.setAll(b, copies[i], mine, t.Op.Neutral) }, func() {
					if t.isBlank() {
						t.setAll(b, t.Bins, nil, t.Start)
					}
				})
			}
			from := b.Let("from", me.Mul(chunk))
			h.eachHit(b, from, b.Let("to", from.Add(chunk).Min(h.points.total)), several, func(i int, bin, operands []Value) {
				t := h.tallies[i]
				b.IfElse(private,
					func() { t.applyAlone(b, copies[i], slices.Concat(mine, bin), operands) },
					func() { t.applyAlone(b, t.Bins, bin, operands) })
			})
		})
	})
	for i, t := range h.tallies {
		b.If(several, func() { t.mergePrivateCopies(b, fmt.Sprintf("%s_merge%d", name, i+1), copies[i], direct) })
		b.Release(blocks[i])
	}
}

// makePrivateCopies allocates sub-histograms, whose number is the first index.
func (t *tally) makePrivateCopies(b *code.Builder) (copies Tuples, block Value) {
	strides := []Value{b.Let("stride", t.space.total.Plus(lineBins))}
	copies, block = scratchTuples(b, "copies", t.Op, t.copies.Mul(strides[0]))
	for d := range t.Sizes {
		strides = append(strides, b.Let("stride", build.Product(t.space.sizes[d+1:]...)))
	}
	for part := range copies {
		copies[part].Strides = strides
	}
	return copies, block
}

// mergePrivateCopies folds each bin over the sub-histograms, and settles it. They are few,
// so a map will do, whose points a CPU can run side by side.
func (t *tally) mergePrivateCopies(b *code.Builder, name string, copies Tuples, filled Value) {
	Map(b, name, t.space.sizes, func(bin []Value) {
		total := b.Vars("total", t.Op.Neutral)
		b.Repeat("copy", t.copies, func(nth Value) {
			t.Op.combine(b, total, total, copies.load(b, append([]Value{nth}, bin...)...))
		})
		t.settle(b, bin, total, filled)
	})
}

// setAll has one thread store values in every bin that follows some leading indices.
func (t *tally) setAll(b *code.Builder, bins Tuples, leading, values []Value) {
	t.space.walk(b, build.Int(0), t.space.total, func(row []Value, r stretch) {
		r.each(b, func(bin Value) { bins.store(b, values, slices.Concat(leading, row, []Value{bin})...) })
	})
}

// eachHit runs the source for a range of points, and calls visit for each bin that it
// names. Where the bins are many, plain code finds a batch before it updates any. The
// first loop can then be vectorised, and in the second the misses of the cache overlap.
// Long, a constant of the kernel, says whether there are points enough to unroll for.
func (h histogram) eachHit(b *code.Builder, from, to, long Value, visit func(target int, bin, operands []Value)) {
	hits := misses(b, h.targets)
	batched := decided(b, "batched", build.Bool(h.source.Cost == Light).And(h.missesCache()))
	b.Guard(func() {
		h.points.walk(b, from, to, func(row []Value, r stretch) {
			b.IfElse(batched, func() {
				batch := privateTuples(b, "hits", hits.flat(), build.Int(hitsInBatch))
				b.For("first", r.from, r.to, build.Int(hitsInBatch), func(first Value) {
					count := b.Let("count", r.to.Sub(first).AtMost(hitsInBatch))
					b.Repeat("place", count, func(place Value) { batch.store(b, h.source.Body(with(row, b.Let("i", first.Add(place)))), place) })
					b.Repeat("place", count, func(place Value) {
						b.SetAll(hits.flat(), batch.load(b, place))
						hits.each(b, h.targets, visit)
					})
				})
			}, func() {
				update := func(i Value) {
					b.SetAll(hits.flat(), h.source.Body(with(row, i)))
					hits.each(b, h.targets, visit)
				}
				rest := b.Var("rest", r.from)
				b.If(long.And(build.Bool(h.unrolls())), func() {
					// Not by an unrolled loop, which would keep the specialiser from narrowing the kernel.
					b.Set(rest, r.blocks(b, build.Int(unrolledHits), func(first Value) {
						for place := range int64(unrolledHits) {
							update(b.Let("i", first.Plus(place)))
						}
					}).from)
				})
				contiguous(rest, r.to).each(b, update)
			})
		})
	})
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// maxScanGrain bounds the points of a group on a CPU, so that they stay in its cache.
	maxScanGrain = 1 << 14
	// cacheLineElements keeps the tiles of threads in lock step in different sets of a cache.
	cacheLineElements = 16
	pollsOnCPU        = 1024
)

// scanOnCPU gives each thread a tile to itself, with no barrier
// and no shared memory. It goes over a part of a segment twice: for its total, and
// then from the cache, once it knows what precedes it.
func (s scan) scanOnCPU(b *Builder, name Name) {
	size := groupSize(b, name, lockStep())
	grain := grainFor(b, s.source.Cost, s.segments.total.Mul(s.length), maxScanGrain)
	share := b.Let("share", grain.CeilDiv(size))
	// Whole segments take one pass and one launch. That is best if there are enough of
	// them, or if one is too little work to share.
	whole := s.segments.total.Ge(cpuGroups().Mul(size)).Or(s.length.Le(build.Int(minGrainFor(s.source.Cost))))
	t := s.cutIntoTiles(b, whole.Select(share.Max(s.length), share.Ge(build.Int(cacheLineElements)).Select(share.Or(build.Int(cacheLineElements)), share)))

	b.Launch(code.Grid{Name: name, Groups: t.tiles.total.CeilDiv(size), GroupSize: size}, func() {
		b.If(build.GlobalID().Lt(t.tiles.total), func() {
			b.IfElse(specialiseOn(b, "multi_part", t.multiPart, true), func() { s.scanPart(b, t) }, func() { s.scanSegments(b, t) })
		})
	})
	b.Release(t.status.block)
}

func (s scan) scanSegments(b *Builder, t tiling) {
	first := b.Let("first", build.GlobalID().Mul(t.perTile))
	b.Guard(func() {
		contiguous(first, first.Add(t.perTile).Min(s.segments.total)).each(b, func(flat Value) {
			s.scanRange(b, s.segments.point(b, flat), contiguous(build.Int(0), s.length), b.Vars("running", s.op.Neutral), s.source.Body, false)
		})
	})
}

// scanRange scans a range of a segment onward from the variables of running.
func (s scan) scanRange(b *Builder, segment []Value, r indexRange, running []Value, body Body, unroll bool) {
	r.eachUnrolled(b, build.Bool(unroll), s.op.unrollFactor(), func(i Value) {
		index := with(segment, i)
		s.op.combine(b, running, running, body(index))
		s.consume(index, running)
	})
}

// scanPart scans the next tile that no thread has taken. Drivers hand each core a
// long run of groups, so numbering tiles by an atomic counter is what keeps
// the cores side by side.
func (s scan) scanPart(b *Builder, t tiling) {
	op := s.op
	// The bound changes nothing, but tells the specialiser the range.
	mine := b.Let("mine", t.status.nextTile(b).Min(t.tiles.total))
	at := t.tiles.point(b, mine)
	segment, first := s.segments.point(b, at[0]), b.Let("first", mine.Sub(at[1]))
	points := func(tile Value) indexRange {
		start := b.Let("start", tile.Sub(first).Mul(t.size))
		return contiguous(start, b.Let("end", start.Add(t.size).Min(s.length)))
	}
	// Operands that are costly to compute wait in the results for the second pass.
	secondPass, cachesOperands := s.source.Body, s.source.Cost != Light && s.results != nil
	if cachesOperands {
		secondPass = func(index []Value) []Value { return s.results.load(b, index...) }
	}
	totalOf := func(tile Value) []Value {
		total := b.Vars("total", op.Neutral)
		b.Guard(func() {
			op.foldRange(b, op.usualFolding(s.source.Cost), total, points(tile), func(i Value) []Value {
				operands := s.source.Body(with(segment, i))
				b.If(build.Bool(cachesOperands).And(tile.Eq(mine)), func() { s.results.store(b, operands, with(segment, i)...) })
				return operands
			})
		})
		return total
	}

	// The thread totals its own tile, steps back to the nearest prefix, and comes forward
	// again. Combining from left to right makes floats round alike in every run.
	tile, own, before := b.Var("tile", mine), b.Vars("own", op.Neutral), b.Vars("before", op.Neutral)
	b.Loop(func() {
		total := totalOf(tile)
		b.IfElse(tile.Eq(mine), func() {
			b.SetAll(own, total)
			t.status.publish(b, mine, tileAggregate, own)
			b.While(func() Value { return tile.Ne(first) }, func() {
				b.Set(tile, tile.Plus(-1))
				state, _ := t.status.poll(b, tile, 1)
				b.BreakIf(state.Equals(inclusivePrefix))
			})
		}, func() {
			op.combine(b, before, before, total)
			b.Set(tile, tile.Plus(1))
		})
		b.While(func() Value { return tile.Ne(mine) }, func() {
			state, published := t.status.poll(b, tile, s.maxPolls(pollsOnCPU))
			b.BreakIf(state.Equals(pending))
			b.IfElse(state.Equals(inclusivePrefix), func() { b.SetAll(before, published) }, func() { op.combine(b, before, before, published) })
			b.Set(tile, tile.Plus(1))
		})
		b.BreakIf(tile.Eq(mine))
	})
	op.combine(b, own, before, own)
	t.status.publish(b, mine, inclusivePrefix, own)
	b.Guard(func() {
		s.scanRange(b, segment, points(mine), before, secondPass, op.worthUnrolling(s.source.Cost) && s.results != nil)
	})
}

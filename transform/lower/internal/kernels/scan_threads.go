package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// scanGrain bounds the points of a group on a CPU, so that they stay in its cache.
	scanGrain = 1 << 14
	// lineElements keeps the tiles of threads in lock step in different sets of a cache.
	lineElements = 16
	cpuPatience  = 1024
)

// byThreads is the scan for a CPU. Each thread has a tile to itself, with no barrier
// and no shared memory. It goes over a part of a segment twice: for its total, and
// then from the cache, once it knows what precedes it.
func (s scan) byThreads(b *code.Builder, name string) {
	size := groupSize(b, name, lockStep())
	grain := s.source.grain(b, s.segments.total.Mul(s.length), scanGrain)
	share := b.Let("share", grain.CeilDiv(size))
	// Whole segments take one pass and one launch. That is best if there are enough of
	// them, or if one is too little work to share.
	whole := s.segments.total.Ge(cpuGroups().Mul(size)).Or(s.length.Le(build.Int(s.source.leastGrain())))
	t := s.cut(b, whole.Select(share.Max(s.length), share.Ge(build.Int(lineElements)).Select(share.Or(build.Int(lineElements)), share)))

	b.Launch(code.Grid{Name: name, Groups: t.tiles.total.CeilDiv(size), GroupSize: size}, func() {
		b.If(build.GlobalID().Lt(t.tiles.total), func() {
			b.IfElse(decided(b, "chained", t.chained), func() { s.scanPart(b, t) }, func() { s.scanSegments(b, t) })
		})
	})
	b.Release(t.ledger.block)
}

func (s scan) scanSegments(b *code.Builder, t tiling) {
	first := b.Let("first", build.GlobalID().Mul(t.perTile))
	b.Guard(func() {
		contiguous(first, first.Add(t.perTile).Min(s.segments.total)).each(b, func(flat Value) {
			s.sweep(b, s.segments.point(b, flat), contiguous(build.Int(0), s.length), b.Vars("running", s.op.Neutral), s.source.Body, false)
		})
	})
}

// sweep scans a stretch of a segment onward from the variables of running.
func (s scan) sweep(b *code.Builder, segment []Value, r stretch, running []Value, body Body, unroll bool) {
	step := func(i Value) {
		index := with(segment, i)
		s.op.combine(b, running, running, body(index))
		s.consume(index, running)
	}
	if unroll {
		r = r.unrolled(b, blockSize(s.op), step)
	}
	r.each(b, step)
}

// scanPart scans the next tile that no thread has taken. Drivers hand each core a
// long run of groups, so taking tiles by ticket is what keeps the cores side by side.
func (s scan) scanPart(b *code.Builder, t tiling) {
	op := s.op
	// The bound changes nothing, but tells the specialiser the range.
	mine := b.Let("mine", t.ledger.ticket(b).Min(t.tiles.total))
	at := t.tiles.point(b, mine)
	segment, first := s.segments.point(b, at[0]), b.Let("first", mine.Sub(at[1]))
	points := func(tile Value) stretch {
		start := b.Let("start", tile.Sub(first).Mul(t.size))
		return contiguous(start, b.Let("end", start.Add(t.size).Min(s.length)))
	}
	// Operands that are dear to compute wait in the results for the second pass.
	again, keeps := s.source.Body, s.source.Cost != Light && s.results != nil
	if keeps {
		again = func(index []Value) []Value { return s.results.load(b, index...) }
	}
	totalOf := func(tile Value) []Value {
		total := b.Vars("total", op.Neutral)
		b.Guard(func() {
			fold(b, op, build.Bool(unrolls(op, s.source.Cost)), total, points(tile), func(i Value) []Value {
				operands := s.source.Body(with(segment, i))
				b.If(build.Bool(keeps).And(tile.Eq(mine)), func() { s.results.store(b, operands, with(segment, i)...) })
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
			t.ledger.publish(b, mine, ofTile, own)
			b.Loop(func() {
				b.BreakIf(tile.Eq(first))
				b.Set(tile, tile.Plus(-1))
				state, _ := t.ledger.await(b, tile, 1)
				b.BreakIf(state.Eq(build.Int32(ofPrefix)))
			})
		}, func() {
			op.combine(b, before, before, total)
			b.Set(tile, tile.Plus(1))
		})
		b.Loop(func() {
			b.BreakIf(tile.Eq(mine))
			state, published := t.ledger.await(b, tile, s.patience(cpuPatience))
			b.BreakIf(state.Eq(build.Int32(pending)))
			b.IfElse(state.Eq(build.Int32(ofPrefix)), func() { b.SetAll(before, published) }, func() { op.combine(b, before, before, published) })
			b.Set(tile, tile.Plus(1))
		})
		b.BreakIf(tile.Eq(mine))
	})
	op.combine(b, own, before, own)
	t.ledger.publish(b, mine, ofPrefix, own)
	b.Guard(func() {
		s.sweep(b, segment, points(mine), before, again, unrolls(op, s.source.Cost) && s.results != nil)
	})
}

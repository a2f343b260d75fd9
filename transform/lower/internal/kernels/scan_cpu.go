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
	// scanBlock is how many operands a thread with vector lanes computes before it scans them.
	scanBlock = 256
	// keptBytes and maxKeptOperands bound what it keeps of a part.
	keptBytes, maxKeptOperands = 64 << 10, 4096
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
	part := share.Ge(build.Int(cacheLineElements)).Select(share.Or(build.Int(cacheLineElements)), share)
	if s.keepsOperands() {
		part = s.inLanes().Select(part.AtMost(s.keptOperands()), part)
	}
	t := s.cutIntoTiles(b, whole.Select(share.Max(s.length), part))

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
			segment, all, running := s.segments.point(b, flat), contiguous(build.Int(0), s.length), b.Vars("running", s.op.Neutral)
			s.scanOnward(b, segment, all, running, false)
		})
	})
}

// scanOnward scans a range of a segment onward from the variables of running. A plain loop may be unrolled.
func (s scan) scanOnward(b *Builder, segment []Value, r indexRange, running []Value, unroll bool) {
	byBlocks := build.Bool(!s.isPlain()).Or(build.Bool(s.op.isSlowInChains()).And(hasLanes()))
	b.IfElse(byBlocks, func() { s.scanInLanes(b, segment, r, running) }, func() {
		r.eachUnrolled(b, build.Bool(unroll), s.op.unrollFactor(), func(i Value) {
			index := with(segment, i)
			s.op.combine(b, running, running, s.source.Body(index))
			s.consume(index, running)
		})
	})
}

// isPlain reports whether a scan does little but apply its operator, and so gains nothing from vector lanes.
func (s scan) isPlain() bool { return s.source.Cost == Light && s.results != nil }

// keepsOperands reports whether a part's first pass would be dear to repeat. It is not if lanes fold light operands.
func (s scan) keepsOperands() bool {
	return !s.isPlain() && (s.source.Cost != Light || !s.op.Commutative)
}

// keptOperands is the most points of a part whose operands a thread keeps.
func (s scan) keptOperands() int64 {
	return min(max(keptBytes/s.op.sharedBytes()/scanBlock, 1)*scanBlock, maxKeptOperands)
}

// inLanes returns whether a thread is to compute and consume operands in loops that can be vectorised.
func (s scan) inLanes() Value {
	long := s.length.Ge(build.Int(minLaneFold)).And(s.segments.total.Mul(s.length).Exceeds(minGrainFor(s.source.Cost)))
	return hasLanes().And(long)
}

// scanBlocks scans a range onward from the variables of running. Where inLanes holds, it computes a block of operands side
// by side, and scans those in buffer, at the place that slot gives for the block's first index. Elsewhere a block is one
// operand, which leaves a plain loop. After each block it calls then, unless that is nil.
func (s scan) scanBlocks(b *Builder, inLanes Value, r indexRange, running []Value, operands func(i Value) []Value,
	buffer Tuples, slot func(first Value) Value, then func(first, count Value)) {
	zero, one := build.Int(0), build.Int(1)
	size := inLanes.Select(build.Int(scanBlock), one)
	b.For("first", r.from, r.to, size, func(first Value) {
		count, at := b.Let("count", inLanes.Select(r.to.Sub(first).Min(size), one)), b.Let("slot", inLanes.Select(slot(first), zero))
		b.ForEach("place", inLanes, zero, count, one, func(place Value) { buffer.store(b, operands(b.Let("i", first.Add(place))), at.Add(place)) })
		s.op.scanInPlace(b, inLanes, buffer, nil, contiguous(at, at.Add(count)), running)
		if then != nil {
			then(first, count)
		}
	})
}

// scanInLanes is scanOnward for where the operator is the least of the work.
func (s scan) scanInLanes(b *Builder, segment []Value, r indexRange, running []Value) {
	inLanes := specialiseOn(b, "in_lanes", s.inLanes(), false)
	buffer := vectorsLike(running, "buffer", inLanes.Select(build.Int(scanBlock), build.Int(1)), b.Private)
	operands := func(i Value) []Value { return s.source.Body(with(segment, i)) }
	s.scanBlocks(b, inLanes, r, running, operands, buffer, func(Value) Value { return build.Int(0) }, func(first, count Value) {
		b.ForEach("place", inLanes, build.Int(0), count, build.Int(1), func(place Value) {
			s.consume(with(segment, b.Let("i", first.Add(place))), buffer.load(b, place))
		})
	})
}

// passes are the two that a thread makes over its part of a segment. The first gives the total of a
// range, which is its own or one that it has waited for too long. The second knows all before its own.
type passes struct {
	first  func(total []Value, r indexRange, isOwn Value)
	second func(before []Value, r indexRange)
}

// repeatingPasses fold the operands, and then compute them again, from the cache, and scan them.
func (s scan) repeatingPasses(b *Builder, segment []Value) passes {
	return passes{
		first: func(total []Value, r indexRange, _ Value) {
			s.op.foldRange(b, s.op.usualFolding(s.source.Cost), total, r, func(i Value) []Value { return s.source.Body(with(segment, i)) })
		},
		second: func(before []Value, r indexRange) {
			s.scanOnward(b, segment, r, before, s.op.worthUnrolling(s.source.Cost))
		},
	}
}

// keepingPasses keep the part's own scan in private memory, so that the second needs no order and no operand. A device
// without lanes scans in its second pass instead, and its operands wait in the results if there are any.
func (s scan) keepingPasses(b *Builder, segment []Value) passes {
	inLanes, room := specialiseOn(b, "in_lanes", s.inLanes(), false), build.Int(s.keptOperands())
	// The block after the part's is for the totals of others.
	kept := vectorsLike(s.op.Neutral, "kept", inLanes.Select(room.Plus(scanBlock), build.Int(1)), b.Private)
	operandsAgain := s.source.Body
	if s.results != nil {
		operandsAgain = func(index []Value) []Value { return s.results.load(b, index...) }
	}
	first := func(total []Value, r indexRange, isOwn Value) {
		s.scanBlocks(b, inLanes, r, total, func(i Value) []Value {
			operands := s.source.Body(with(segment, i))
			if s.results != nil {
				b.If(inLanes.Not().And(isOwn), func() { s.results.store(b, operands, with(segment, i)...) })
			}
			return operands
		}, kept, func(first Value) Value { return isOwn.Select(first.Sub(r.from), room) }, nil)
	}
	return passes{first, func(before []Value, r indexRange) {
		b.ForEach("i", inLanes, r.from, r.to, r.step, func(i Value) {
			index, scanned := with(segment, i), b.Vars("scanned", before)
			b.IfElse(inLanes, func() { s.op.combine(b, scanned, before, kept.load(b, i.Sub(r.from))) }, func() {
				s.op.combine(b, scanned, before, operandsAgain(index))
				b.SetAll(before, scanned)
			})
			s.consume(index, scanned)
		})
	}}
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
		start := b.Let("start", within(tile.Sub(first).Mul(t.size), s.length))
		return contiguous(start, b.Let("end", start.Add(t.size).Min(s.length)))
	}
	passesOver := s.repeatingPasses
	if s.keepsOperands() {
		passesOver = s.keepingPasses
	}
	pass := passesOver(b, segment)

	// The thread totals its own tile, steps back to the nearest prefix, and comes forward
	// again. Combining from left to right makes floats round alike in every run.
	tile, own, before := b.Var("tile", mine), b.Vars("own", op.Neutral), b.Vars("before", op.Neutral)
	b.Loop(func() {
		total := b.Vars("total", op.Neutral)
		b.Guard(func() { pass.first(total, points(tile), b.Let("is_own", tile.Eq(mine))) })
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
	b.Guard(func() { pass.second(before, points(mine)) })
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// maxScanChunk is the most elements that a thread has in a tile. A chunk is odd, so
	// that those of neighbours start in different banks.
	maxScanChunk = 15
	// A group reads up to 2^windowBits entries of the status table at once. That must cover
	// the tiles that a large GPU finishes while one such read is under way.
	windowBits   = 7
	pollsOnGPU   = 128
	outcomeBytes = 4
)

// gpuScan is the scan for a GPU. A group evaluates a tile into shared memory with
// coalesced loads, scans it there with a chunk for each thread, and writes it out.
type gpuScan struct {
	scan
	tiling
	groupBits Value
	// segmentLength is the length of the segments in a tile that has whole segments.
	segmentLength Value

	// The rest are values of the kernel, and chunk and manySegments are constants there.
	chunk, manySegments Value
	elements            Tuples
	// first is the number of the tile's first segment.
	first Value
}

func (s scan) scanOnGPU(b *Builder, name Name) {
	// Beside the chunks, each subgroup has three totals in shared memory, and the group one.
	bytes, budget := s.op.sharedBytes(), sharedBudget(4*len(s.op.Neutral)+3)
	size, bits := pow2GroupSize(b, name, build.Int(defaultGroupSize), budget.Plus(-bytes-outcomeBytes), 4*bytes+outcomeBytes+shuffleBytes)
	g := gpuScan{scan: s, groupBits: bits}
	totals := size.Shr(subgroupBits(size)).Times(3*bytes + outcomeBytes).Plus(bytes + outcomeBytes)
	fits := budget.Sub(totals).Sub(size.Times(shuffleBytes)).Quot(size.Times(bytes))
	chunk := b.Let("chunk", fits.AtLeast(1).AtMost(maxScanChunk).Plus(-1).Or(build.Int(1)))
	g.tiling = s.cutIntoTiles(b, chunk.Mul(size))
	g.segmentLength = b.Let("segment_length", s.length.Min(g.size).To(prim.I32))

	b.Launch(code.Grid{Name: name, Groups: g.tiles.total, GroupSize: size}, func() {
		static := b.Static("chunk", chunk, typicalChunk(bytes)).To(prim.I32)
		g.chunk, g.elements = static, vectorsLike(s.op.Neutral, "elements", static.Mul(build.GroupSize()), b.Shared)
		g.kernel(b)
	})
	b.Release(g.status.block)
}

// typicalChunk is the chunk for operands of some size, in a default group on a GPU without subgroups.
func typicalChunk(bytes int64) int64 {
	fits := (maxSharedBytes/defaultGroupSize - 3*bytes - outcomeBytes - shuffleBytes - 1) / max(bytes, 1)
	return (min(max(fits, 1), maxScanChunk) - 1) | 1
}

// The outcomes of reading a window of entries in the status table. Any other outcome is the
// part whose entry is the last to be pending.
const (
	reachesPrefix  = -1
	onlyAggregates = -2
)

// kernel is the code of a group. Its loop makes one iteration, unless the group gives up waiting
// for an earlier part. It then evaluates that one in place of its own, and its own
// again at the end, so the source is written once.
func (g gpuScan) kernel(b *Builder) {
	op, isFirstThread := g.op, build.LocalID().Equals(0)
	multiPart := specialiseOn(b, "multi_part", g.multiPart, true)
	g.manySegments = multiPart.Not().And(build.Bool(!g.segments.total.Is(1)))
	at := g.tiles.point(b, build.GroupID())
	g.first = b.Let("first", at[0].Mul(g.perTile))
	mine := b.Let("mine", at[1].To(prim.I32))

	// carry is the total of the parts from known up to the group's own.
	part, known, carry := b.Var("part", mine), b.Var("known", mine), b.Vars("carry", op.Neutral)
	var before, whole []Value
	b.Loop(func() {
		g.evaluate(b, part)
		b.Barrier()
		total := b.Vars("total", op.Neutral)
		g.scanChunk(b, part, total, func(Value) {})
		before, whole = scanGroup(b, op, total, g.groupBits, g.chunk, g.position)
		b.BreakIf(multiPart.Not())

		b.IfElse(part.Eq(mine), func() {
			b.If(isFirstThread.And(known.Eq(mine)), func() { g.status.publish(b, build.GroupID(), tileAggregate, whole) })
		}, func() {
			op.combine(b, carry, whole, carry)
			b.Set(known, part)
		})
		outcome := g.lookBack(b, build.GroupID().Sub(at[1]), known, carry)
		done := b.Let("done", outcome.Equals(reachesPrefix).And(part.Eq(mine)))
		b.Set(part, outcome.Equals(reachesPrefix).Select(mine, outcome))
		b.BreakIf(done)
	})
	b.If(multiPart, func() {
		b.IfElse(isFirstThread, func() {
			op.combine(b, whole, carry, whole)
			g.status.publish(b, build.GroupID(), inclusivePrefix, whole)
			b.SetAll(before, carry)
		}, func() { op.combine(b, before, carry, before) })
	})

	g.scanChunk(b, mine, before, func(i Value) { g.elements.store(b, before, i) })
	b.Barrier()
	g.eachPoint(b, mine, false, func(i Value, index []Value) { g.consume(index, g.elements.load(b, i)) })
}

// lookBack moves known back over the published entries before it, and combines them
// into carry. It returns the outcome that stopped it. The segment's entries start at first.
func (g gpuScan) lookBack(b *Builder, first, known Value, carry []Value) Value {
	op, me := g.op, build.LocalID()
	// The window is reduced to an outcome, and the total of the entries after the one that decided it.
	windows := Operator{Neutral: prepend(build.Int32(onlyAggregates), op.Neutral), Speculatable: true}
	windows.Apply = func(left, right []Value) []Value {
		joined := b.Vars("joined", right)
		b.If(right[0].Equals(onlyAggregates), func() {
			b.Set(joined[0], left[0])
			op.combine(b, joined[1:], left[1:], right[1:])
		})
		return joined
	}
	bits := b.Let("window_bits", g.groupBits.AtMost(windowBits).To(prim.I32))
	subgroup := build.Int32(1).Shl(subgroupBits(build.GroupSize()))
	readers := alignedTeam(bits, build.Bool(true), build.GroupSize().AtMost(1<<windowBits).Gt(subgroup))
	width, found := b.Let("width", build.Int32(1).Shl(bits)), vectorsLike(windows.Neutral, "found", build.Int(1), b.Shared)

	var outcome Value
	b.Loop(func() {
		part := b.Let("part", known.Sub(width).Add(me))
		window := b.Vars("window", prepend(build.Int32(reachesPrefix), op.Neutral))
		b.If(part.Below(known), func() {
			state, total := g.status.poll(b, first.Add(part.To(prim.I64)), g.maxPolls(pollsOnGPU))
			// The two outcomes lie as far apart as the two states.
			b.Set(window[0], state.Equals(pending).Select(part, state.Plus(reachesPrefix-inclusivePrefix)))
			b.SetAll(window[1:], total)
		})
		readers.reduce(b, windows, window)
		b.If(me.Equals(0), func() { found.store(b, window, build.Int32(0)) })
		b.Barrier()
		window = found.load(b, build.Int32(0))
		b.Barrier()
		outcome = window[0]
		op.combine(b, carry, window[1:], carry)
		// After a prefix, whose outcome is -1, nothing is left to know.
		b.Set(known, outcome.Equals(onlyAggregates).Select(known.Sub(width), outcome.Plus(1)))
		b.BreakIf(outcome.Ne(build.Int32(onlyAggregates)))
	})
	return outcome
}

// count returns the i32 number of points in a part of the group's segments.
func (g gpuScan) count(b *Builder, part Value) Value {
	held := g.segments.total.Sub(g.first).Min(g.perTile).Mul(g.length)
	return b.Let("count", held.Sub(part.To(prim.I64).Mul(g.size)).Min(g.size).To(prim.I32))
}

// position returns how many elements of its segment precede one in the tile.
func (g gpuScan) position(i Value) Value {
	return g.manySegments.Select(i.Bits().Rem(g.segmentLength.Bits()).To(prim.I32), i)
}

// eachPoint visits the points of a part, neighbours by neighbouring threads.
func (g gpuScan) eachPoint(b *Builder, part Value, unroll bool, visit func(i Value, index []Value)) {
	start := b.Let("start", part.To(prim.I64).Mul(g.size))
	at := func(i Value) {
		segment := b.Let("segment", g.manySegments.Select(i.Bits().Quot(g.segmentLength.Bits()).To(prim.I32), build.Int32(0)))
		index := g.segments.point(b, g.first.Add(segment.To(prim.I64)))
		visit(i, with(index, b.Let("inner", start.Add(i.Sub(segment.Mul(g.segmentLength)).To(prim.I64)))))
	}
	// A chunk of wide operands is slow to build, and tiles of whole segments are seldom full.
	factor := g.manySegments.Or(build.Bool(len(g.elements) > 1)).Select(build.Int32(gpuUnroll), g.chunk)
	indexRange{build.LocalID(), g.count(b, part), build.GroupSize()}.eachUnrolled(b, build.Bool(unroll), factor, at)
}

// evaluate fills the elements with the operands of a part.
func (g gpuScan) evaluate(b *Builder, part Value) {
	if g.source.Cost == Light {
		// Only an earlier kernel can have failed, and then no thread runs the operator.
		b.Guard(func() {
			g.eachPoint(b, part, len(g.elements) <= maxUnrolledScalars, func(i Value, index []Value) { g.elements.store(b, g.source.Body(index), i) })
		})
		return
	}
	g.eachPoint(b, part, false, func(i Value, index []Value) { g.elements.store(b, g.op.operandsOrNeutral(b, g.source.Body, index), i) })
}

// scanChunk combines the thread's chunk into the variables of running, starting afresh
// with each segment, and calls visit after each element.
func (g gpuScan) scanChunk(b *Builder, part Value, running []Value, visit func(i Value)) {
	from, count := b.Let("from", build.LocalID().Mul(g.chunk)), g.count(b, part)
	position := b.Var("position", g.position(from))
	contiguous(from, b.Let("to", from.Add(g.chunk).Min(count))).each(b, func(i Value) {
		b.If(g.manySegments, func() {
			b.If(position.Equals(0), func() { b.SetAll(running, g.op.Neutral) })
			b.Set(position, position.Plus(1).Eq(g.segmentLength).Select(build.Int32(0), position.Plus(1)))
		})
		g.op.combine(b, running, running, g.elements.load(b, i))
		visit(i)
	})
}

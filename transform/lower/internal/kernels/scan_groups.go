package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// scanChunk is the most elements that a thread has in a tile. A chunk is odd, so
	// that those of neighbours start in different banks.
	scanChunk = 15
	// A group reads up to 2^windowBits entries of the ledger at once. That must cover
	// the tiles that a large GPU finishes while one such read is under way.
	windowBits  = 7
	gpuPatience = 128
	markBytes   = 4
)

// groupScan is the scan for a GPU. A group evaluates a tile into shared memory with
// coalesced loads, scans it there with a chunk for each thread, and writes it out.
type groupScan struct {
	scan
	tiling
	groupBits Value
	// period is the length of the segments in a tile that is not chained.
	period Value

	// The rest are values of the kernel, and chunk and periodic are constants there.
	chunk, periodic Value
	elements        Tuples
	// first is the number of the tile's first segment.
	first Value
}

func (s scan) byGroups(b *code.Builder, name string) {
	// Beside the chunks, each subgroup has three totals in shared memory, and the group one.
	bytes, budget := s.op.sharedBytes(), sharedBudget(4*len(s.op.Neutral)+3)
	g := groupScan{scan: s, groupBits: groupBits(b, name, build.Int(defaultGroupSize), budget.Plus(-bytes-markBytes), 4*bytes+markBytes+relayBytes)}
	size := b.Let("group_size", build.Int(1).Shl(g.groupBits))
	totals := size.Shr(subgroupBits(size)).Times(3*bytes + markBytes).Plus(bytes + markBytes)
	fits := budget.Sub(totals).Sub(size.Times(relayBytes)).Quot(size.Times(bytes))
	chunk := b.Let("chunk", fits.AtLeast(1).AtMost(scanChunk).Plus(-1).Or(build.Int(1)))
	g.tiling = s.cut(b, chunk.Mul(size))
	g.period = b.Let("period", s.length.Min(g.size).To(prim.I32))

	b.Launch(code.Grid{Name: name, Groups: g.tiles.total, GroupSize: size}, func() {
		static := b.Static("chunk", chunk, typicalChunk(bytes)).To(prim.I32)
		g.chunk, g.elements = static, sharedTuples(b, "elements", s.op, static.Mul(build.GroupSize()))
		g.run(b)
	})
	b.Release(g.ledger.block)
}

// typicalChunk is the chunk for operands of some size, in a default group on a GPU without subgroups.
func typicalChunk(bytes int64) int64 {
	fits := (sharedCeiling/defaultGroupSize - 3*bytes - markBytes - relayBytes - 1) / max(bytes, 1)
	return (min(max(fits, 1), scanChunk) - 1) | 1
}

// The marks of a run of entries in the ledger. Any other mark is the part whose entry
// is the last to be pending.
const (
	reachesPrefix = -1
	onlyTiles     = -2
)

// run writes the kernel. Its loop makes one trip, unless the group gives up waiting
// for an earlier part. It then evaluates that one in place of its own, and its own
// again at the end, so the source is written once.
func (g groupScan) run(b *code.Builder) {
	op, leads := g.op, build.LocalID().Eq(build.Int32(0))
	chained := b.Static("chained", g.chained.To(prim.I64), 1).Ne(build.Int(0))
	g.periodic = chained.Not().And(build.Bool(!g.segments.total.Is(1)))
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
		g.sweep(b, part, total, func(Value) {})
		before, whole = scanGroup(b, op, total, g.groupBits, g.chunk, g.position)
		b.BreakIf(chained.Not())

		b.IfElse(part.Eq(mine), func() {
			b.If(leads.And(known.Eq(mine)), func() { g.ledger.publish(b, build.GroupID(), ofTile, whole) })
		}, func() {
			op.combine(b, carry, whole, carry)
			b.Set(known, part)
		})
		mark := g.lookBack(b, build.GroupID().Sub(at[1]), known, carry)
		done := b.Let("done", mark.Eq(build.Int32(reachesPrefix)).And(part.Eq(mine)))
		b.Set(part, mark.Eq(build.Int32(reachesPrefix)).Select(mine, mark))
		b.BreakIf(done)
	})
	b.If(chained, func() {
		b.IfElse(leads, func() {
			op.combine(b, whole, carry, whole)
			g.ledger.publish(b, build.GroupID(), ofPrefix, whole)
			b.SetAll(before, carry)
		}, func() { op.combine(b, before, carry, before) })
	})

	g.sweep(b, mine, before, func(i Value) { g.elements.store(b, before, i) })
	b.Barrier()
	g.eachPoint(b, mine, false, func(i Value, index []Value) { g.consume(index, g.elements.load(b, i)) })
}

// lookBack moves known back over the published entries before it, and combines them
// into carry. It returns the mark that stopped it. The segment's entries start at first.
func (g groupScan) lookBack(b *code.Builder, first, known Value, carry []Value) Value {
	op, me := g.op, build.LocalID()
	// A run of entries is a mark, and the total from that mark on.
	runs := Operator{Neutral: append([]Value{build.Int32(onlyTiles)}, op.Neutral...), Harmless: true}
	runs.Apply = func(left, right []Value) []Value {
		joined := b.Vars("joined", right)
		b.If(right[0].Eq(build.Int32(onlyTiles)), func() {
			b.Set(joined[0], left[0])
			op.combine(b, joined[1:], left[1:], right[1:])
		})
		return joined
	}
	bits := b.Let("window_bits", g.groupBits.AtMost(windowBits).To(prim.I32))
	subgroup := build.Int32(1).Shl(subgroupBits(build.GroupSize()))
	window := team{bits: bits, several: build.Bool(true), wide: build.GroupSize().AtMost(1 << windowBits).Gt(subgroup)}
	width, found := b.Let("width", build.Int32(1).Shl(bits)), sharedTuples(b, "found", runs, build.Int(1))

	var mark Value
	b.Loop(func() {
		part := b.Let("part", known.Sub(width).Add(me))
		run := b.Vars("run", append([]Value{build.Int32(reachesPrefix)}, op.Neutral...))
		b.If(part.Below(known), func() {
			state, total := g.ledger.await(b, first.Add(part.To(prim.I64)), g.patience(gpuPatience))
			// The marks lie as far apart as the states. LLVM would make a choice of three
			// a switch on two bits, which Oclgrind gets wrong.
			b.Set(run[0], state.Eq(build.Int32(pending)).Select(part, state.Plus(reachesPrefix-ofPrefix)))
			b.SetAll(run[1:], total)
		})
		window.reduce(b, runs, run)
		b.If(me.Eq(build.Int32(0)), func() { found.store(b, run, build.Int32(0)) })
		b.Barrier()
		run = found.load(b, build.Int32(0))
		b.Barrier()
		mark = run[0]
		op.combine(b, carry, run[1:], carry)
		// After a prefix, whose mark is -1, nothing is left to know.
		b.Set(known, mark.Eq(build.Int32(onlyTiles)).Select(known.Sub(width), mark.Plus(1)))
		b.BreakIf(mark.Ne(build.Int32(onlyTiles)))
	})
	return mark
}

// count returns the i32 number of points in a part of the group's segments.
func (g groupScan) count(b *code.Builder, part Value) Value {
	held := g.segments.total.Sub(g.first).Min(g.perTile).Mul(g.length)
	return b.Let("count", held.Sub(part.To(prim.I64).Mul(g.size)).Min(g.size).To(prim.I32))
}

// position returns how many elements of its segment precede one in the tile.
func (g groupScan) position(i Value) Value {
	return g.periodic.Select(i.Bits().Rem(g.period.Bits()).To(prim.I32), i)
}

// eachPoint visits the points of a part, neighbours by neighbouring threads.
func (g groupScan) eachPoint(b *code.Builder, part Value, unroll bool, visit func(i Value, index []Value)) {
	start := b.Let("start", part.To(prim.I64).Mul(g.size))
	at := func(i Value) {
		segment := b.Let("segment", g.periodic.Select(i.Bits().Quot(g.period.Bits()).To(prim.I32), build.Int32(0)))
		index := g.segments.point(b, g.first.Add(segment.To(prim.I64)))
		visit(i, with(index, b.Let("inner", start.Add(i.Sub(segment.Mul(g.period)).To(prim.I64)))))
	}
	r := stretch{build.LocalID(), g.count(b, part), build.GroupSize()}
	if unroll {
		// A chunk of wide operands is slow to build, and tiles of whole segments are seldom full.
		size := g.periodic.Or(build.Bool(len(g.elements) > 1)).Select(build.Int32(gpuBlock), g.chunk)
		r = r.unrolled(b, size, at)
	}
	r.each(b, at)
}

// evaluate fills the elements with the operands of a part.
func (g groupScan) evaluate(b *code.Builder, part Value) {
	if g.source.Cost == Light {
		// Only an earlier kernel can have failed, and then no thread runs the operator.
		b.Guard(func() {
			g.eachPoint(b, part, len(g.elements) <= widestUnrolled, func(i Value, index []Value) { g.elements.store(b, g.source.Body(index), i) })
		})
		return
	}
	g.eachPoint(b, part, false, func(i Value, index []Value) {
		operands := b.Vars("operand", g.op.Neutral)
		b.Guard(func() { b.SetAll(operands, g.source.Body(index)) })
		g.elements.store(b, operands, i)
	})
}

// sweep combines the thread's chunk into the variables of running, starting afresh
// with each segment, and calls visit after each element.
func (g groupScan) sweep(b *code.Builder, part Value, running []Value, visit func(i Value)) {
	from, count := b.Let("from", build.LocalID().Mul(g.chunk)), g.count(b, part)
	position := b.Var("position", g.position(from))
	contiguous(from, b.Let("to", from.Add(g.chunk).Min(count))).each(b, func(i Value) {
		b.If(g.periodic, func() {
			b.If(position.Eq(build.Int32(0)), func() { b.SetAll(running, g.op.Neutral) })
			b.Set(position, position.Plus(1).Eq(g.period).Select(build.Int32(0), position.Plus(1)))
		})
		g.op.combine(b, running, running, g.elements.load(b, i))
		visit(i)
	})
}

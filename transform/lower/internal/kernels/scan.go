package kernels

import (
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// The most elements that a thread scans in a tile. A CPU pays for each barrier
// with a pass over the group, so it gets small groups with long chunks. The
// numbers are odd so that the chunks of neighbours start in different banks.
const (
	gpuScanChunk     = 15
	cpuScanChunk     = 127
	cpuScanGroupSize = 32
)

// Scan writes the inclusive scan along the last axis of a space to results.
//
// A group evaluates body for a tile of points, and scans the tile in shared
// memory. A tile holds either several whole segments, and then one launch does
// it all, or a part of one. In that case a second launch scans the totals of the
// parts, and a third combines each element with what came before its tile.
func Scan(b *code.Builder, name string, sizes []Value, op Operator, body Body, results Tuples) {
	last := len(sizes) - 1
	s := scan{op: op, results: results, segments: newSpace(b, sizes[:last]...), length: b.Let("length", sizes[last])}
	b.If(s.segments.total.Gt(code.Int(0)).And(s.length.Gt(code.Int(0))), func() {
		// Beside its chunk, each thread has two totals in shared memory.
		budget, bytes := sharedBudget(2*len(op.Neutral)), op.sharedBytes()
		s.groupBits = groupBits(b, name, byDevice(cpuScanGroupSize, defaultGroupSize), budget, 3*bytes)
		s.groupSize = b.Let("group_size", code.Int(1).Shl(s.groupBits))
		fits := budget.Quot(s.groupSize.Times(bytes)).Plus(-2).AtLeast(1)
		s.chunk = b.Let("chunk", fits.Min(byDevice(cpuScanChunk, gpuScanChunk)).Plus(-1).Or(code.Int(1)))
		s.tile = b.Let("tile", s.chunk.Mul(s.groupSize))
		s.parts = b.Let("parts", s.length.CeilDiv(s.tile))
		split := s.parts.Gt(code.Int(1))

		var block Value
		s.totals, block = scratchTuples(b, "totals", op, split.Select(s.segments.total.Mul(s.parts), code.Int(0)))
		s.scanTiles(b, name, body)
		b.If(split, func() {
			s.scanTotals(b, name+"_totals")
			s.carry(b, name+"_carry")
		})
		b.Release(block)
	})
}

// scan holds the host values that the launches of a scan share.
type scan struct {
	op                   Operator
	results              Tuples
	segments             space
	length               Value
	groupBits, groupSize Value
	// A tile is a chunk for each thread of a group, and a segment takes parts tiles.
	chunk, tile, parts Value
	// totals has an element for each part of each segment.
	totals Tuples
}

func (s scan) scanTiles(b *code.Builder, name string, body Body) {
	segmented := !s.segments.total.Is(1)
	perTile := code.Int(1)
	var period Value
	if segmented {
		perTile = b.Let("per_tile", s.tile.Quot(s.length).AtLeast(1))
		period = b.Let("period", s.length.Min(s.tile).To(prim.I32))
	}
	tiles := newSpace(b, s.segments.total.CeilDiv(perTile), s.parts)

	b.Launch(code.Grid{Name: name, Groups: tiles.total, GroupSize: s.groupSize}, func() {
		static := b.Static("chunk", s.chunk, gpuScanChunk).To(prim.I32)
		elements := sharedTuples(b, "elements", s.op, static.Mul(code.GroupSize()))
		at := tiles.point(b, code.GroupID())
		first, start := b.Let("first", at[0].Mul(perTile)), b.Let("start", at[1].Mul(s.tile))
		held := s.segments.total.Sub(first).Min(perTile).Mul(s.length)
		count := b.Let("count", held.Sub(start).Min(s.tile).To(prim.I32))

		eachPoint := func(visit func(i Value, index []Value)) {
			share(b, isCPU().Not(), code.Int32(0), count, code.LocalID(), code.GroupSize(), static, func(i Value) {
				segment, inner := code.Int32(0), i
				if segmented {
					segment = b.Let("segment", i.Bits().Quot(period.Bits()).To(prim.I32))
					inner = i.Sub(segment.Mul(period))
				}
				index := s.segments.point(b, first.Add(segment.To(prim.I64)))
				visit(i, with(index, b.Let("inner", start.Add(inner.To(prim.I64)))))
			})
		}
		eachPoint(func(i Value, index []Value) {
			operands := b.Vars("operand", s.op.Neutral)
			b.Guard(func() { b.SetAll(operands, body(index)) })
			elements.store(b, operands, i)
		})
		b.Barrier()
		s.scanInGroup(b, elements, count, static, period)
		b.Barrier()
		eachPoint(func(i Value, index []Value) { s.results.store(b, elements.load(b, i), index...) })
		b.If(s.parts.Gt(code.Int(1)).And(code.LocalID().Eq(code.Int32(0))), func() {
			s.totals.store(b, elements.load(b, count.Plus(-1)), code.GroupID())
		})
	})
}

// scanTotals scans the totals of each segment in place, with a group for each.
func (s scan) scanTotals(b *code.Builder, name string) {
	chunk := b.Let("chunk", s.parts.CeilDiv(s.groupSize).To(prim.I32))
	b.Launch(code.Grid{Name: name, Groups: s.segments.total, GroupSize: s.groupSize}, func() {
		row := make(Tuples, len(s.totals))
		for i, view := range s.totals {
			view.Offset = view.Offset.Add(code.GroupID().Mul(s.parts))
			row[i] = view
		}
		s.scanInGroup(b, row, s.parts.To(prim.I32), chunk, Value{})
	})
}

// carry combines the elements after each segment's first tile with the total of
// the tiles before their own.
func (s scan) carry(b *code.Builder, name string) {
	last := len(s.segments.sizes)
	Map(b, name, with(s.segments.sizes, s.length.Sub(s.tile)), func(index []Value) {
		segment := index[:last]
		tile := b.Static("tile", s.tile, gpuScanChunk*defaultGroupSize)
		previous := divide(b, index[last], tile, fits32(b, s.length))
		before := s.totals.load(b, s.segments.number(segment).Mul(s.parts).Add(previous))
		at := with(segment, b.Let("inner", index[last].Add(tile)))
		element := s.results.load(b, at...)
		s.op.combine(b, element, before, element)
		s.results.store(b, element, at...)
	})
}

// scanInGroup scans count elements in place, starting afresh at each multiple of
// period if there is one. All three numbers are i32. A thread touches only its own
// chunk: it reduces it, the group scans those totals, and it then scans the chunk
// from the total of the threads before it.
func (s scan) scanInGroup(b *code.Builder, elements Tuples, count, chunk, period Value) {
	op, me := s.op, code.LocalID()
	from := b.Let("from", me.Mul(chunk))
	to := b.Let("to", from.Add(chunk).Min(count))
	position := func(i Value) Value { return i.Bits().Rem(period.Bits()).To(prim.I32) }
	running := b.Vars("running", op.Neutral)
	sweep := func(visit func(i Value)) {
		var boundary Value
		if period.Exists() {
			boundary = b.Var("boundary", from.Add(period).Plus(-1).Sub(position(from.Add(period).Plus(-1))))
		}
		b.For("i", from, to, code.Int32(1), func(i Value) {
			if period.Exists() {
				b.If(i.Eq(boundary), func() {
					b.SetAll(running, op.Neutral)
					b.Set(boundary, boundary.Add(period))
				})
			}
			op.combine(b, running, running, elements.load(b, i))
			visit(i)
		})
	}
	sweep(func(Value) {})

	// reach is how many elements of its segment precede the last of the chunk.
	reach := from.Add(chunk).Plus(-1)
	if period.Exists() {
		reach = position(reach)
	}
	reach = b.Let("reach", reach)
	// The rounds read one half of totals and write the other in turn, which saves
	// a barrier in each.
	totals := sharedTuples(b, "totals", op, code.GroupSize().Times(2))
	slot := func(round Value) Value { return round.And(code.Int32(1)).Mul(code.GroupSize()).Add(me) }
	rounds := roundsFor(s.groupBits)
	totals.store(b, running, me)
	b.Barrier()
	b.Repeat("round", rounds, func(round Value) {
		distance := b.Let("distance", code.Int32(1).Shl(round))
		b.If(from.Lt(count).And(reach.Ge(distance.Mul(chunk))), func() {
			op.combine(b, running, totals.load(b, slot(round).Sub(distance)), running)
		})
		totals.store(b, running, slot(round.Plus(1)))
		b.Barrier()
	})

	b.IfElse(me.Eq(code.Int32(0)),
		func() { b.SetAll(running, op.Neutral) },
		func() { b.SetAll(running, totals.load(b, slot(rounds).Plus(-1))) })
	sweep(func(i Value) { elements.store(b, running, i) })
}

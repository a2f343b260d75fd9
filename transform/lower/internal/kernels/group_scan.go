package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// maxScalarsPerPhase is the most scalars in an operand for which a CPU gets the code of each
// phase of a scan. Its driver takes long to build each access to shared memory.
const maxScalarsPerPhase = 8

// Scan is the group's inclusive scan along the last axis of a space. It works in
// place in results, with no scratch.
func (g *Group) Scan(sizes []Value, op Operator, body Body, results Tuples) {
	b, points := g.b, g.start(sizes)
	running := b.Let("running", b.Running())
	g.each(points, true, func(index []Value) {
		operands := op.operandsOrNeutral(b, body, index)
		b.If(running, func() { results.store(b, operands, index...) })
	})
	g.diverge(func() {
		b.IfElse(isSingleThread(),
			func() { b.If(running, func() { g.scanSequentially(points, op, results) }) },
			func() { g.scanInParallel(points, op, running, results) })
	})
}

// scanSequentially scans the operands that are in results, with one thread.
func (g *Group) scanSequentially(points space, op Operator, results Tuples) {
	b, inner := g.b, len(points.sizes)-1
	segments := g.space(points.sizes[:inner])
	b.If(points.total.Exceeds(0), func() {
		b.Repeat("segment", segments.total, func(flat Value) {
			segment := segments.point(b, flat)
			total := results.load(b, with(segment, build.Int(0))...)
			op.scanInPlace(b, hasLanes(), results, segment, contiguous(build.Int(1), points.sizes[inner]), total)
		})
	})
}

// chunkedScan is a scan in place, in which each thread has a chunk of the points.
type chunkedScan struct {
	op      Operator
	points  space
	results Tuples
	// chunked, a constant of the kernel, holds if a chunk has several points.
	chunk, chunked Value
	// laneBits is the i32 logarithm of the number of chunks, rounded up.
	laneBits Value
	// The thread's chunk goes from first to last, if it is active.
	first, last, active Value
}

// scanInParallel has each thread scan a chunk of the operands. The chunks' last
// elements are then scanned by Sklansky's method, whose rounds read no element
// that they write and so need one barrier each, or only a shuffle within a subgroup.
// Last, each thread combines the rest of its chunk with the element before it.
func (g *Group) scanInParallel(points space, op Operator, running Value, results Tuples) {
	b, s := g.b, chunkedScan{op: op, points: points, results: results}
	chunk := g.onHost("chunk", points.total.CeilDiv(usefulLanes(g.size)).AtLeast(1))
	s.laneBits = g.onHost("lane_bits", points.total.CeilDiv(chunk).AtLeast(1).Log2Ceil().To(prim.I32))
	s.chunked = g.mayHold("chunked", chunk.Exceeds(1))
	s.chunk = s.chunked.Select(chunk, build.Int(1))
	s.first = b.Let("first", localID().Mul(s.chunk))
	s.last = b.Let("last", s.first.Add(s.chunk).Min(points.total).Plus(-1))
	s.active = b.Let("active", running.And(s.first.Le(s.last)))
	b.IfElse(isCPU().And(build.Bool(len(op.Neutral) > maxScalarsPerPhase)),
		func() { s.compactlyOnCPU(b) },
		func() { s.phaseByPhase(b, g.shuffleBits()) })
}

// extend combines an element with an earlier one, if that is in its segment.
func (s chunkedScan) extend(b *Builder, earlier, element Value) {
	index := s.points.point(b, element)
	distance := b.Let("distance", element.Sub(earlier))
	inner := len(index) - 1
	b.If(distance.Le(index[inner]), func() {
		value := s.results.load(b, index...)
		s.op.combine(b, value, s.results.load(b, with(index[:inner], index[inner].Sub(distance))...), value)
		s.results.store(b, value, index...)
	})
}

// receives returns whether the thread is in the upper half of its run in a round. It then
// reads from the end of the lower.
func (s chunkedScan) receives(round Value) Value {
	return s.active.And(build.LocalID().Shr(round).Mask(1).NonZero())
}

// halfStart returns the first thread of the half that this one is in.
func halfStart(round Value) Value { return build.LocalID().Shr(round).Shl(round) }

// lowerEnd returns the point before those of that half.
func (s chunkedScan) lowerEnd(round Value) Value {
	return halfStart(round).To(prim.I64).Mul(s.chunk).Plus(-1)
}

// phaseByPhase makes the first rounds, as many as shuffleBits, by shuffles.
func (s chunkedScan) phaseByPhase(b *Builder, shuffleBits Value) {
	regions := regionsOf(s.results)
	b.If(s.chunked, func() {
		barrierOn(b, regions)
		b.If(s.active, func() {
			contiguous(s.first.Plus(1), s.last.Plus(1)).each(b, func(i Value) { s.extend(b, i.Plus(-1), i) })
		})
	})
	b.If(shuffleBits.Exceeds(0), func() {
		index, value := s.points.point(b, s.last), b.Vars("value", s.op.Neutral)
		b.If(s.active, func() { b.SetAll(value, s.results.load(b, index...)) })
		b.Repeat("round", s.laneBits.Min(shuffleBits), func(round Value) {
			theirs := shuffle(b, value, s.receives(round).Select(halfStart(round).Plus(-1), build.LocalID()))
			b.If(s.receives(round).And(s.last.Sub(s.lowerEnd(round)).Le(index[len(index)-1])), func() { s.op.combine(b, value, theirs, value) })
		})
		b.If(s.active, func() { s.results.store(b, value, index...) })
	})
	b.For("round", shuffleBits, s.laneBits, build.Int32(1), func(round Value) {
		barrierOn(b, regions)
		b.If(s.receives(round), func() { s.extend(b, s.lowerEnd(round), s.last) })
	})
	b.If(s.chunked, func() {
		barrierOn(b, regions)
		b.If(s.active, func() { contiguous(s.first, s.last).each(b, func(i Value) { s.extend(b, s.first.Plus(-1), i) }) })
	})
}

// compactlyOnCPU makes the same steps without shuffles, and with the operator written once.
func (s chunkedScan) compactlyOnCPU(b *Builder) {
	b.Repeat("phase", s.laneBits.Plus(2), func(phase Value) {
		isFirst, isLast := b.Let("is_first", phase.Equals(0)), b.Let("is_last", phase.Gt(s.laneBits))
		round := b.Let("round", phase.Plus(-1).AtLeast(0))
		from := b.Let("from", isFirst.Select(s.first.Plus(1), isLast.Select(s.first, s.last)))
		to := b.Let("to", isLast.Select(s.last, s.last.Plus(1)))
		earlier := b.Let("earlier", isLast.Select(s.first.Plus(-1), s.lowerEnd(round)))
		barrierOn(b, regionsOf(s.results))
		b.If(isFirst.Or(isLast).Select(s.active, s.receives(round)), func() {
			contiguous(from, to).each(b, func(i Value) { s.extend(b, isFirst.Select(i.Plus(-1), earlier), i) })
		})
	})
}

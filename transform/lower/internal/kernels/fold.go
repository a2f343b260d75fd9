package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// gpuUnroll is how many loads a GPU thread should have under way at once.
	gpuUnroll = 4
	// cpuUnroll elements fill a few vector registers, or pay for an iteration in lock step.
	cpuUnroll = 16
	// laneUnroll vectors of operands hide the latency of an operator.
	laneUnroll = 4
	// maxUnrolledScalars is the most scalars in an operand that is worth unrolling.
	maxUnrolledScalars = 4
	// bufferedOperands is how many operands a CPU computes side by side before it combines them.
	bufferedOperands = 4 * vectorLanes
	// tripsPerBlock is how many operands a lane takes before the next has its turn. A block
	// stays in the cache even if the loop over lanes is left scalar.
	tripsPerBlock = 64
	// minLaneFold is the fewest operands that make up for combining the totals of the lanes.
	minLaneFold = 16
)

// unrollFactor is for a loop over a light body. A driver takes longer to build more copies,
// so an operator on tuples gets few.
func (op Operator) unrollFactor() Value {
	if len(op.Neutral) > 1 {
		return build.Int(gpuUnroll)
	}
	return byDevice(cpuUnroll, gpuUnroll)
}

// worthUnrolling is about a loop that feeds the operator from a body of some cost.
func (op Operator) worthUnrolling(cost Cost) bool {
	return cost == Light && op.Speculatable && len(op.Neutral) <= maxUnrolledScalars
}

// interleaves returns whether the threads that share a reduction take turns element by element.
func (op Operator) interleaves() Value { return build.Bool(op.Commutative).And(isScalarCPU().Not()) }

// fold combines the operands of a range, in order, starting from the neutral element.
func (op Operator) fold(b *Builder, r indexRange, operands func(i Value) []Value) []Value {
	total := b.Vars("total", op.Neutral)
	r.each(b, op.accumulator(b, total, operands))
	return total
}

// accumulator returns the body of a loop that combines operands into total.
func (op Operator) accumulator(b *Builder, total []Value, operands func(i Value) []Value) func(i Value) {
	return func(i Value) { op.combine(b, total, total, operands(i)) }
}

// folding says how a thread is to fold a range. Both are constants of the kernel.
type folding struct {
	// inLanes asks for vector code, and needs a contiguous range.
	inLanes, unrolled Value
}

// hasLanes returns whether the threads of the device have vectors of their own.
func hasLanes() Value { return isScalarCPU().And(build.Has(imp.VectorLanes)) }

// usualFolding is for long ranges.
func (op Operator) usualFolding(cost Cost) folding {
	return folding{inLanes: hasLanes().And(build.Bool(op.gainsByLanes(cost))), unrolled: build.Bool(op.worthUnrolling(cost))}
}

// gainsByLanes reports whether lanes can combine operands, or else compute costly ones.
func (op Operator) gainsByLanes(cost Cost) bool { return op.Commutative || cost != Light }

// foldRange combines the operands of a range into total, which starts as the neutral element. It
// keeps their order unless the operator commutes, and is for a guarded region.
func (op Operator) foldRange(b *Builder, how folding, total []Value, r indexRange, operands func(i Value) []Value) {
	factor := how.inLanes.Select(build.Int(laneUnroll), op.unrollFactor())
	// A lane takes the indices that are so much more than those of the range. Blocks are whole for all lanes.
	inOrder := func(r indexRange, lane, lastLane Value) {
		rest := indexRange{r.from, r.to.Sub(lastLane), r.step}.blocks(b, how.unrolled, factor, func(first Value) {
			op.foldBlock(b, total, first.Add(lane), r.step, factor, operands)
		})
		indexRange{rest.from.Add(lane), r.to, r.step}.each(b, op.accumulator(b, total, operands))
	}
	switch zero := build.Zero(r.from.Type); {
	case how.inLanes.Is(0):
		inOrder(r, zero, zero)
	case op.Commutative:
		foldInLanes(b, op, how.inLanes, total, r, inOrder)
	default:
		foldBuffered(b, op, how.inLanes, total, r, operands)
	}
}

// foldBlock combines a constant number of operands with each other, and only then with total. So a
// processor can work on several blocks at once, and with no test between them it starts all their loads.
func (op Operator) foldBlock(b *Builder, total []Value, first, step, count Value, operands func(i Value) []Value) {
	block := b.Vars("block", op.Neutral)
	b.RepeatUnrolled("nth", count.To(first.Type), true, func(nth Value) {
		next := operands(b.Let("i", first.Add(nth.Mul(step))))
		b.IfElse(nth.Equals(0), func() { b.SetAll(block, next) }, func() { op.combine(b, block, block, next) })
	})
	op.combine(b, total, total, block)
}

// foldInLanes deals the elements of a range out to vector lanes, where wanted holds, and then
// combines their totals. Share folds one lane's part of a block into total.
func foldInLanes(b *Builder, op Operator, wanted Value, total []Value, r indexRange, share func(r indexRange, lane, lastLane Value)) {
	zero, one := build.Zero(r.from.Type), build.IntOf(r.from.Type, 1)
	// More lanes than a vector has would go over each block twice, and skip half of its cache lines each time.
	width := build.Query(imp.VectorLanes)
	if slices.ContainsFunc(total, func(v Value) bool { return v.Type == prim.F64 }) {
		width = width.AtMost(vectorLanes)
	}
	lanes := width.To(r.from.Type)
	totals, size := vectorsLike(total, "totals", width, b.Private), lanes.Times(tripsPerBlock)
	b.If(wanted, func() {
		b.ForEach("lane", wanted, zero, lanes, one, func(lane Value) { totals.store(b, op.Neutral, lane) })
	})
	b.For("first", wanted.Select(r.from, zero), wanted.Select(r.to, one), wanted.Select(size, one), func(first Value) {
		to := b.Let("to", wanted.Select(first.Add(size).Min(r.to), r.to))
		b.ForEach("lane", wanted, zero, wanted.Select(lanes, one), one, func(lane Value) {
			b.If(wanted, func() { b.SetAll(total, totals.load(b, lane)) })
			share(indexRange{wanted.Select(first, r.from), to, wanted.Select(lanes, r.step)}, wanted.Select(lane, zero), wanted.Select(lanes.Sub(one), zero))
			b.If(wanted, func() { totals.store(b, total, lane) })
		})
	})
	b.If(wanted, func() {
		unroll := op.Primitives != nil && len(total) <= maxUnrolledScalars
		b.RepeatUnrolled("round", width.Log2Floor(), unroll, func(round Value) {
			half := b.Let("half", width.Shr(round.Plus(1)))
			b.RepeatUnrolled("lane", half, unroll, func(lane Value) { totals.update(b, op, totals.load(b, lane.Add(half)), lane) })
		})
		b.SetAll(total, totals.load(b, zero))
	})
}

// foldBuffered is for costly operands that must be combined in order. Where buffered
// holds, which is a constant of the kernel, a loop that can be vectorised computes a block of
// them, and a second combines those in order. The range must then be contiguous. Elsewhere
// a block is one operand, which leaves a plain loop.
func foldBuffered(b *Builder, op Operator, buffered Value, total []Value, r indexRange, operands func(i Value) []Value) {
	buffer, one := vectorsLike(total, "buffer", build.Int(bufferedOperands), b.Private), build.Int(1)
	b.For("first", r.from, r.to, buffered.Select(build.Int(bufferedOperands), r.step), func(first Value) {
		count := b.Let("count", buffered.Select(r.to.Sub(first).AtMost(bufferedOperands), one))
		b.ForEach("place", buffered, build.Int(0), count, one, func(place Value) {
			values := operands(b.Let("i", first.Add(place)))
			b.IfElse(buffered, func() { buffer.store(b, values, place) }, func() { op.combine(b, total, total, values) })
		})
		b.If(buffered, func() {
			b.Repeat("place", count, func(place Value) { op.combine(b, total, total, buffer.load(b, place)) })
		})
	})
}

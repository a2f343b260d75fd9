package kernels

import "github.com/futhgo/futhgo/ir/imp/build"

const (
	// gpuUnroll is how many loads a GPU thread should have under way at once.
	gpuUnroll = 4
	// cpuUnroll elements fill a few vector registers, or pay for an iteration in lock step.
	cpuUnroll = 16
	// maxUnrolledScalars is the most scalars in an operand that is worth unrolling.
	maxUnrolledScalars = 4
	// bufferedOperands is how many operands a CPU computes side by side before it combines them.
	bufferedOperands = 4 * vectorLanes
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

// foldUnrolled combines the operands of a range into total, in order unless the operator
// commutes. It is for a guarded region, and unroll is a constant of the kernel.
func foldUnrolled(b *Builder, op Operator, unroll Value, total []Value, r indexRange, operands func(i Value) []Value) {
	vectorise := isScalarCPU().And(build.Bool(op.Commutative))
	r = foldVectorsOnCPU(b, op, unroll.And(vectorise), total, r, operands)
	r.eachUnrolled(b, unroll.And(vectorise.Not()), op.unrollFactor(), op.accumulator(b, total, operands))
}

// foldVectorsOnCPU folds the whole blocks of a contiguous range where wanted holds, and returns
// the rest. A compiler may not reorder a sum of floats, and vectorises only long loops of
// integers. So this keeps a total for each place in a block, which fit in vector registers.
func foldVectorsOnCPU(b *Builder, op Operator, wanted Value, total []Value, r indexRange, operands func(i Value) []Value) indexRange {
	if wanted.Is(0) {
		return r
	}
	size, rest := build.Int(cpuUnroll), r
	eachPlace := func(visit func(place Value)) { b.RepeatUnrolled("place", size, true, visit) }
	rest.from = b.Var("rest", r.from)
	b.If(wanted.And(r.from.Add(size).Le(r.to)), func() {
		totals := vectorsLike(total, "totals", size, b.Private)
		eachPlace(func(place Value) { totals.store(b, op.Neutral, place) })
		b.Set(rest.from, r.blocks(b, build.Bool(true), size, func(first Value) {
			eachPlace(func(place Value) { totals.update(b, op, operands(b.Let("i", first.Add(place))), place) })
		}).from)
		eachPlace(func(place Value) { op.combine(b, total, total, totals.load(b, place)) })
	})
	return rest
}

// foldBuffered is foldUnrolled for costly operands, whose code it writes once. Where buffered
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

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// gpuBlock is how many loads a GPU thread should have under way at once.
	gpuBlock = 4
	// cpuBlock elements fill a few vector registers, or pay for a trip of a loop in lock step.
	cpuBlock = 16
	// widestUnrolled is the most scalars in an operand that is worth unrolling.
	widestUnrolled = 4
	// stagedOperands is how many operands a CPU computes side by side before it combines them.
	stagedOperands = 4 * vectorLanes
)

// blockSize is how many trips of a loop over a light body to make one. A driver
// takes longer to build a longer block, so a wide operator has a short one.
func blockSize(op Operator) Value {
	if len(op.Neutral) > 1 {
		return build.Int(gpuBlock)
	}
	return byDevice(cpuBlock, gpuBlock)
}

// unrolls reports whether a loop that feeds a body to an operator is worth unrolling.
func unrolls(op Operator, cost Cost) bool {
	return cost == Light && op.Harmless && len(op.Neutral) <= widestUnrolled
}

// fold combines the operands of a stretch into total, in order unless the
// operator commutes. It is for a guarded region, and unroll is a constant of the kernel.
//
// A driver may not reorder a sum of floats, and vectorises only long loops of
// integers. So plain code keeps a total for each place in a block, which the driver
// can hold in vector registers once the block is unrolled.
func fold(b *code.Builder, op Operator, unroll Value, total []Value, r stretch, operands func(i Value) []Value) {
	rest := b.Var("rest", r.from)
	b.If(unroll, func() {
		spread := runsPlainCode().And(build.Bool(op.Commutative))
		b.IfElse(spread, func() {
			b.If(r.from.Plus(cpuBlock).Le(r.to), func() { b.Set(rest, foldSpread(b, op, total, r, operands).from) })
		}, func() {
			b.Set(rest, r.unrolled(b, blockSize(op), func(i Value) { op.combine(b, total, total, operands(i)) }).from)
		})
	})
	stretch{rest, r.to, r.step}.each(b, func(i Value) { op.combine(b, total, total, operands(i)) })
}

// foldSpread folds the whole blocks of a contiguous stretch, and returns the rest.
func foldSpread(b *code.Builder, op Operator, total []Value, r stretch, operands func(i Value) []Value) stretch {
	size := build.Int(cpuBlock)
	totals := privateTuples(b, "totals", total, size)
	b.RepeatUnrolled("place", size, true, func(place Value) { totals.store(b, op.Neutral, place) })
	rest := r.blocks(b, size, func(first Value) {
		b.RepeatUnrolled("place", size, true, func(place Value) {
			sum := totals.load(b, place)
			op.combine(b, sum, sum, operands(b.Let("i", first.Add(place))))
			totals.store(b, sum, place)
		})
	})
	b.RepeatUnrolled("place", size, true, func(place Value) { op.combine(b, total, total, totals.load(b, place)) })
	return rest
}

// foldStaged is fold for costly operands. Where staged holds, which is a constant of
// the kernel, a block of them is computed by independent trips, and then combined in
// order. The stretch must then be contiguous. Elsewhere a block is one operand.
func foldStaged(b *code.Builder, op Operator, staged Value, total []Value, r stretch, operands func(i Value) []Value) {
	t := r.from.Type
	zero, one := build.IntOf(t, 0), build.IntOf(t, 1)
	stage := privateTuples(b, "staged", total, build.Int(stagedOperands))
	b.For("first", r.from, r.to, staged.Select(build.IntOf(t, stagedOperands), r.step), func(first Value) {
		count := b.Let("count", staged.Select(r.to.Sub(first).AtMost(stagedOperands), one))
		b.ForEach("place", staged, zero, count, one, func(place Value) {
			values := operands(b.Let("i", first.Add(place)))
			b.IfElse(staged, func() { stage.store(b, values, place) }, func() { op.combine(b, total, total, values) })
		})
		b.If(staged, func() {
			b.Repeat("place", count, func(place Value) { op.combine(b, total, total, stage.load(b, place)) })
		})
	})
}

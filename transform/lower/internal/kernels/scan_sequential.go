package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
)

// scanRun is how many operands are scanned by themselves, so that only one in so many waits for all before it.
const scanRun = 4

// maxRepeatedOperator bounds the statements of an operator for that. A longer one has enough to do meanwhile.
const maxRepeatedOperator = 24

// isSlowInChains reports whether a sequential scan would mostly wait for the operator's floating-point results.
func (op Operator) isSlowInChains() bool {
	return op.Speculatable && op.Primitives == nil && op.Statements <= maxRepeatedOperator && len(op.Neutral) <= maxUnrolledScalars &&
		slices.ContainsFunc(op.Neutral, func(v Value) bool { return v.Type.IsFloat() })
}

// scanInPlace has one thread scan a range of a row, onward from the variables of running. It may go by
// runs where superscalar holds, which is a constant of the kernel.
func (op Operator) scanInPlace(b *Builder, superscalar Value, arrays Tuples, row []Value, r indexRange, running []Value) {
	if op.isSlowInChains() {
		r = r.blocks(b, superscalar, build.Int(scanRun), func(first Value) {
			before, run := b.Vars("before", running), b.Vars("run", op.Neutral)
			// The run is written out here, since PoCL leaves even so short a loop as it is.
			for nth := range int64(scanRun) {
				at := with(row, b.Let("i", first.Plus(nth)))
				if next := arrays.load(b, at...); nth == 0 {
					b.SetAll(run, next)
				} else {
					op.combine(b, run, run, next)
				}
				op.combine(b, running, before, run)
				arrays.store(b, running, at...)
			}
		})
	}
	r.each(b, func(i Value) {
		op.combine(b, running, running, arrays.load(b, with(row, i)...))
		arrays.store(b, running, with(row, i)...)
	})
}

package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// accumulatorLocks is how many locks the elements of a kernel's accumulators share.
const accumulatorLocks = 1 << 14

// Locks are those of one kernel's accumulators, allocated when first needed.
type Locks struct {
	// needed has the host's condition under which each of the blocks has any locks.
	needed, blocks []Value
}

// Release frees the locks after the launch.
func (l *Locks) Release(b *Builder) {
	for _, block := range l.blocks {
		b.Release(block)
	}
}

// Contribute combines operands into elements of device memory, atomically. If the
// operator needs a lock, it must not fail.
func Contribute(b *Builder, op Operator, elements []build.Element, operands []Value, locks *Locks) {
	combineAtomically(b, op, deviceCells(b, elements), operands, func(first cell) build.Element {
		return locks.blockFor(b, op).At(first.whole.Index.Mask(accumulatorLocks - 1))
	})
}

// blockFor returns the same block for every update with one operator, and so of one accumulator.
func (l *Locks) blockFor(b *Builder, op Operator) Value {
	needed := needsLocks(op)
	i := slices.IndexFunc(l.needed, func(v Value) bool { return imp.Equal(v.Expr, needed.Expr) })
	if i < 0 {
		i, l.needed = len(l.needed), append(l.needed, needed)
		b.BeforeLaunch(func() {
			l.blocks = append(l.blocks, zeroedIf(b, needed, "locks", prim.I32, build.Int(accumulatorLocks)))
		})
	}
	return l.blocks[i]
}

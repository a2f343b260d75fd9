package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// accumulatorLocks is how many locks the elements of a kernel's accumulators share.
const accumulatorLocks = 1 << 14

// Locks are those of one kernel's accumulators, made when first needed.
type Locks struct {
	block Value
	// made is the host's condition under which the block already has them.
	made Value
}

// Release frees the locks after the launch.
func (l *Locks) Release(b *code.Builder) {
	if l.block.Exists() {
		b.Release(l.block)
		*l = Locks{}
	}
}

// Contribute combines operands into elements of device memory, atomically. If the
// operator needs a lock, it must not fail.
func Contribute(b *code.Builder, op Operator, elements []build.Element, operands []Value, locks *Locks) {
	for _, u := range updatesOf(op) {
		cells := make([]cell, len(u.Neutral))
		for i := range cells {
			cells[i] = deviceCell(b, elements[u.first+i])
		}
		var lock build.Element
		if !u.byWords() {
			lock = locks.of(b, u).At(cells[0].whole.Index.And(build.Int(accumulatorLocks - 1)))
		}
		u.apply(b, cells, operands[u.first:][:len(cells)], lock)
	}
}

// of returns the block, which has the locks if the update needs them on this device.
func (l *Locks) of(b *code.Builder, u update) Value {
	b.BeforeLaunch(func() {
		if !l.block.Exists() {
			l.block, l.made = b.Alloc("locks", prim.I32, build.Int(0)), build.Bool(false)
		}
		b.If(u.needsLock().And(l.made.Not()), func() {
			open := b.Alloc("locks", prim.I32, build.Int(accumulatorLocks))
			fillBlock(b, open, build.Int(accumulatorLocks), build.Int32(0))
			b.Set(l.block, open)
			b.Release(open)
		})
		l.made = b.Let("has_locks", l.made.Or(u.needsLock()))
	})
	return l.block
}

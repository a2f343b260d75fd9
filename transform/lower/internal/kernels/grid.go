package kernels

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Value is short for build.Value, which nearly everything here is.
type Value = build.Value

const (
	defaultGroupSize = 256
	// maxGroups is the most groups that one launch may have.
	maxGroups = math.MaxInt32
	// sharedCeiling bounds a group's shared memory on a device that has more, to
	// leave room for several groups on a core.
	sharedCeiling = 32 << 10
	// sharedPadding allows for the alignment of one shared block.
	sharedPadding = 16
)

// preferredGroup is the default group size of a map or a reduction.
func preferredGroup() Value { return isCPU().Select(lockStep(), build.Int(defaultGroupSize)) }

// groupSize returns the tunable group size of a kernel, within the device's limit.
func groupSize(b *code.Builder, name string, preferred Value) Value {
	setting := b.Setting(name+".group_size", imp.GroupSizeOf, preferred)
	return b.Let("group_size", setting.Min(build.Query(imp.MaxGroupSize)).AtLeast(1))
}

// sharedBudget returns how many bytes a group may spend on this many blocks.
func sharedBudget(blocks int) Value {
	return build.Query(imp.MaxSharedBytes).AtMost(sharedCeiling).Plus(-sharedPadding * int64(blocks))
}

// groupBits returns the logarithm of the largest group, at most as large as
// groupSize says, in which each thread has threadBytes of the budget.
func groupBits(b *code.Builder, name string, preferred, budget Value, threadBytes int64) Value {
	fits := budget.Quot(build.Int(threadBytes)).AtLeast(1)
	return b.Let("group_bits", groupSize(b, name, preferred).Min(fits).Log2Floor())
}

// powerOfTwoIn returns the largest that is at most the i64 n, or else 1.
func powerOfTwoIn(n Value) Value { return build.Int(1).Shl(n.AtLeast(1).Log2Floor()) }

// powerOfTwoAround returns the smallest that is at least the i64 n.
func powerOfTwoAround(n Value) Value { return build.Int(1).Shl(n.AtLeast(1).Log2Ceil()) }

// roundsFor returns the i32 number of rounds that combine 2^bits threads, for a
// loop with barriers. It is visibly positive, so that no driver puts the loop
// under a condition. It is not a constant, since lavapipe would unroll the loop
// and take several times as long to build the kernel.
func roundsFor(bits Value) Value { return bits.To(prim.I32).AtLeast(1) }

// decided returns a condition as a constant of the kernel, if the host knows it.
func decided(b *code.Builder, hint string, cond Value) Value {
	if !b.HostKnows(cond) {
		return cond
	}
	return b.Static(hint, cond.To(prim.I64), 1).Ne(build.Int(0))
}

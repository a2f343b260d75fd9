package kernels

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// These are short for what nearly every function here takes.
type (
	Value   = build.Value
	Builder = code.Builder
	Name    = code.KernelName
)

const (
	defaultGroupSize = 256
	// maxGroups is the most groups that one launch may have.
	maxGroups = math.MaxInt32
	// maxSharedBytes bounds a group's shared memory on a device that has more, to
	// leave room for several groups on a core.
	maxSharedBytes = 32 << 10
	// sharedPadding allows for the alignment of one shared block.
	sharedPadding = 16
)

// localID is the thread's number in the group, as an i64.
func localID() Value { return build.LocalID().To(prim.I64) }

// preferredGroupSize is the default for a map or a reduction.
func preferredGroupSize() Value { return isCPU().Select(lockStep(), build.Int(defaultGroupSize)) }

// groupSize returns the tunable group size of a kernel, within the device's limit.
func groupSize(b *Builder, name Name, preferred Value) Value {
	setting := b.Setting(name.Setting("group_size", imp.GroupSizeOf), preferred)
	return b.Let("group_size", setting.Min(build.Query(imp.MaxGroupSize)).AtLeast(1))
}

// sharedBudget returns how many bytes a group may spend on this many blocks.
func sharedBudget(blocks int) Value {
	return build.Query(imp.MaxSharedBytes).AtMost(maxSharedBytes).Plus(-sharedPadding * int64(blocks))
}

// pow2GroupSize returns the largest power of two, up to what groupSize says, for which each
// thread has threadBytes of the budget. Bits is its logarithm.
func pow2GroupSize(b *Builder, name Name, preferred, budget Value, threadBytes int64) (size, bits Value) {
	fits := budget.Quot(build.Int(threadBytes)).AtLeast(1)
	bits = b.Let("group_bits", groupSize(b, name, preferred).Min(fits).Log2Floor())
	return b.Let("group_size", build.Int(1).Shl(bits)), bits
}

// launchAll launches a kernel over some items, of which each group takes perGroup. More than
// a grid can hold take several launches, so body is told the first item of the present one.
func launchAll(b *Builder, grid code.Grid, items, perGroup Value, body func(first Value)) {
	perLaunch := perGroup.Times(maxGroups)
	b.For("first", build.Int(0), items, perLaunch, func(first Value) {
		grid.Groups = items.Sub(first).Min(perLaunch).CeilDiv(perGroup)
		if grid.CopiedBytes.Exists() {
			grid.CopiedBytes = first.Equals(0).Select(grid.CopiedBytes, build.Int(0))
		}
		b.Launch(grid, func() { body(first) })
	})
}

// specialiseOn returns a condition as a constant of the kernel, if the host knows it. The
// kernel is then built once for each outcome. Typical is the one that `--emit kernels` shows.
func specialiseOn(b *Builder, hint string, cond Value, typical bool) Value {
	if !b.HostKnows(cond) {
		return cond
	}
	return b.Static(hint, cond.To(prim.I64), int64(prim.BoolValue(typical).Bits)).NonZero()
}

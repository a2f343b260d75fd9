package kernels

import (
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// pointsPerBin is how many points each bin of a sub-histogram must get, on average,
// to pay for being cleared and merged.
const pointsPerBin = 4

// Target is the arrays of one histogram.
type Target struct {
	Sizes []Value
	Bins  Tuples
	Op    Operator
	// Fill, unless nil, is host code that has yet to set all bins to the host values of
	// Initial. A strategy in which one thread has each bin to itself saves that launch.
	Fill    func()
	Initial []Value
}

func (t Target) needsFill() bool { return t.Fill != nil }

func (t Target) fill() {
	if t.needsFill() {
		t.Fill()
	}
}

// Histogram combines values from every point of a space into targets. For each
// target in turn, the source returns the indices of a bin and then the operands.
//
// Updates are atomic, and threads that contend for a bin wait for each other. So where the
// bins are few the threads are spread over sub-histograms: in shared memory if no operator
// needs more than 32-bit atomics, and else in device memory. On a CPU, whose threads are few,
// each has its own if there is work enough, and then needs no atomics.
func Histogram(b *Builder, name Name, sizes []Value, targets []Target, source Source) {
	h := histogram{points: newSpace(b, sizes...), source: source, targets: targets}
	b.IfElse(h.points.total.Le(build.Int(0)), h.fill, func() {
		lockFree := true
		for _, t := range targets {
			h.plans = append(h.plans, &targetPlan{Target: t, space: newSpace(b, t.Sizes...)})
			lockFree = lockFree && !slices.ContainsFunc(atomicUpdatesOf(t.Op), atomicUpdate.mayNeedLock)
		}
		threads, faster := h.planOnCPU(b)
		b.IfElse(isCPU().And(faster), func() { h.privatisedOnCPU(b, name.With("cpu"), threads) }, func() {
			h.groupSize = groupSize(b, name, build.Int(defaultGroupSize))
			h.groups = b.Var("groups", h.points.total.Min(build.Query(imp.Capacity)).CeilDiv(h.groupSize))
			if lockFree {
				h.inSharedMemory(b, name)
			} else {
				h.inDeviceMemory(b, name)
			}
		})
	})
}

type histogram struct {
	points            space
	source            Source
	targets           []Target
	plans             []*targetPlan
	groups, groupSize Value
}

// targetPlan is a target with the host values that a strategy needs.
type targetPlan struct {
	Target
	space space
	// copies is the number of sub-histograms.
	copies Value
}

func (h histogram) fill() {
	for _, t := range h.targets {
		t.fill()
	}
}

// worthUnrolling reports whether a point and its update are little enough code to repeat.
func (h histogram) worthUnrolling() bool {
	return len(h.targets) == 1 && len(h.targets[0].Bins) == 1 && h.targets[0].Op.worthUnrolling(h.source.Cost)
}

// mergeName names the kernel that merges the sub-histograms of a target.
func mergeName(histogram Name, target int) Name {
	name := histogram.With("merge")
	name.ID += strconv.Itoa(target + 1)
	return name
}

// updateBin writes the code that combines operands into a bin of a target.
type updateBin func(target int, bin, operands []Value)

// eachUpdate runs the body for the thread's share of the points, and updates each bin that
// it names. The updates are outside the body's guard, so that a failure in an operator does not
// jump out from under a lock. Where prefetch, a constant of the kernel, holds, a light body
// runs for several points before their updates, which its loads cannot otherwise overtake.
func (h histogram) eachUpdate(b *Builder, prefetch Value, update updateBin) {
	var threads, chunk Value
	b.BeforeLaunch(func() {
		threads = b.Let("threads", h.groups.Mul(h.groupSize))
		chunk = b.Let("chunk", h.points.total.CeilDiv(threads))
	})
	mine := shareOf(b, isCPU().Not(), build.Int(0), h.points.total, b.Let("thread", build.GlobalID()), threads, chunk)
	points := func(count int) func(first Value) {
		return func(first Value) {
			all := make([]histInputs, count)
			for i := range all {
				all[i] = newHistInputs(b, h.targets)
			}
			b.Guard(func() {
				for i, inputs := range all {
					b.SetAll(inputs.flat, h.source.Body(h.points.point(b, first.Add(mine.step.Times(int64(i))))))
				}
			})
			for _, inputs := range all {
				inputs.update(b, update)
			}
		}
	}
	mine.blocks(b, prefetch.And(build.Bool(h.worthUnrolling())), build.Int(gpuUnroll), points(gpuUnroll)).each(b, points(1))
}

// histInputs are variables for what one point yields: a bin and operands for each target.
type histInputs struct {
	targets        []Target
	bins, operands [][]Value
	// flat has them all, as a Body returns them.
	flat []Value
}

// newHistInputs starts each bin out of bounds, so a point that fails updates nothing.
func newHistInputs(b *Builder, targets []Target) histInputs {
	in := histInputs{targets: targets}
	for _, t := range targets {
		bin, operands := b.Vars("bin", slices.Repeat([]Value{build.Int(-1)}, len(t.Sizes))), b.Vars("operand", t.Op.Neutral)
		in.bins, in.operands, in.flat = append(in.bins, bin), append(in.operands, operands), slices.Concat(in.flat, bin, operands)
	}
	return in
}

// update visits the bins that are in bounds.
func (in histInputs) update(b *Builder, update updateBin) {
	for i, t := range in.targets {
		b.If(InBounds(in.bins[i], t.Sizes), func() { update(i, in.bins[i], in.operands[i]) })
	}
}

// InBounds returns whether an index names an element of an array.
func InBounds(index, sizes []Value) Value {
	inside := build.Bool(true)
	for d, i := range index {
		inside = inside.And(i.Below(sizes[d]))
	}
	return inside
}

// mergeBin combines the total of the sub-histograms into a bin of the target that no other
// thread touches. Filled says whether the target has been filled by now.
func (t *targetPlan) mergeBin(b *Builder, bin, total []Value, filled Value) {
	value := b.Vars("bin", t.Op.Neutral)
	b.IfElse(filled.Or(build.Bool(!t.needsFill())), func() { b.SetAll(value, t.Bins.load(b, bin...)) }, func() { b.SetAll(value, t.Initial) })
	differs := b.Let("differs", t.differsFromNeutral(total))
	if t.Op.Primitives == nil {
		b.If(differs, func() { t.Op.combine(b, value, value, total) })
	} else {
		// A CPU could not predict which bins are empty.
		for i, combined := range t.Op.Apply(value, total) {
			value[i] = differs.Select(combined, value[i])
		}
	}
	t.Bins.store(b, value, bin...)
}

// differsFromNeutral returns whether a bin of a sub-histogram needs merging.
func (t *targetPlan) differsFromNeutral(values []Value) Value {
	differs := build.Bool(false)
	for i, v := range values {
		differs = differs.Or(v.Bits().Ne(t.Op.Neutral[i].Bits()))
	}
	return differs
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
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
	// Start. A strategy in which one thread has each bin to itself saves that launch.
	Fill  func()
	Start []Value
}

func (t Target) isBlank() bool { return t.Fill != nil }

func (t Target) fill() {
	if t.isBlank() {
		t.Fill()
	}
}

// Histogram combines values from every point of a space into targets. For each
// target in turn, the source returns the indices of a bin and then the operands.
//
// Updates are atomic (see update.apply), and threads that meet at a bin wait for
// each other. So where the bins are few the threads are spread over
// sub-histograms: in shared memory if no operator needs more than 32-bit
// atomics, and else in device memory. On a CPU, whose threads are few, each has
// its own if there is work enough, and then needs no atomics.
func Histogram(b *code.Builder, name string, sizes []Value, targets []Target, source Source) {
	h := histogram{points: newSpace(b, sizes...), source: source, targets: targets}
	b.IfElse(h.points.total.Le(build.Int(0)), h.fill, func() {
		byWords := true
		for _, t := range targets {
			tally := &tally{Target: t, space: newSpace(b, t.Sizes...), updates: updatesOf(t.Op)}
			for _, u := range tally.updates {
				byWords = byWords && u.byWords()
			}
			h.tallies = append(h.tallies, tally)
		}
		threads, sooner := h.privateThreads(b)
		b.IfElse(sooner, func() { h.withPrivateCopies(b, name+"_cpu", threads) }, func() {
			h.groupSize = groupSize(b, name, build.Int(defaultGroupSize))
			h.groups = b.Var("groups", h.points.total.Min(build.Query(imp.Capacity)).CeilDiv(h.groupSize))
			if byWords {
				h.withSharedCopies(b, name)
			} else {
				h.withDeviceCopies(b, name)
			}
		})
	})
}

type histogram struct {
	points            space
	source            Source
	targets           []Target
	tallies           []*tally
	groups, groupSize Value
}

func (h histogram) fill() {
	for _, t := range h.targets {
		t.fill()
	}
}

// unrolls reports whether a point and its update are little enough code to repeat.
func (h histogram) unrolls() bool {
	return len(h.targets) == 1 && len(h.targets[0].Bins) == 1 && unrolls(h.targets[0].Op, h.source.Cost)
}

// tally is a target while it is being filled.
type tally struct {
	Target
	space   space
	updates []update
	// copies is the number of sub-histograms.
	copies Value
}

// eachUpdate runs the body for the thread's share of the points, and calls visit
// for each bin that it names. The updates are outside the body's guard, so that a
// failure in an operator does not jump out from under a lock. Where ahead, a
// constant of the kernel, holds, a light body runs for several points before their
// updates, which the loads cannot otherwise overtake.
func (h histogram) eachUpdate(b *code.Builder, ahead Value, visit func(target int, bin, operands []Value)) {
	var threads, chunk Value
	b.BeforeLaunch(func() {
		threads = b.Let("threads", h.groups.Mul(h.groupSize))
		chunk = b.Let("chunk", h.points.total.CeilDiv(threads))
	})
	mine := shareOf(b, isCPU().Not(), build.Int(0), h.points.total, b.Let("thread", build.GlobalID()), threads, chunk)
	update := func(first Value, count int) {
		all := make([]hits, count)
		for i := range all {
			all[i] = misses(b, h.targets)
		}
		b.Guard(func() {
			for i, hits := range all {
				b.SetAll(hits.flat(), h.source.Body(h.points.point(b, first.Add(mine.step.Times(int64(i))))))
			}
		})
		for _, hits := range all {
			hits.each(b, h.targets, visit)
		}
	}
	rest := b.Var("rest", mine.from)
	b.If(ahead.And(build.Bool(h.unrolls())), func() {
		b.Set(rest, mine.blocks(b, build.Int(gpuBlock), func(first Value) { update(first, gpuBlock) }).from)
	})
	stretch{rest, mine.to, mine.step}.each(b, func(flat Value) { update(flat, 1) })
}

// hit is what a point yields for a target.
type hit struct{ bin, operands []Value }

// hits has a hit for each target.
type hits []hit

// misses returns variables for what a point yields, which start out of bounds.
func misses(b *code.Builder, targets []Target) hits {
	all := make(hits, len(targets))
	for i, t := range targets {
		for range t.Sizes {
			all[i].bin = append(all[i].bin, b.Var("bin", build.Int(-1)))
		}
		all[i].operands = b.Vars("operand", t.Op.Neutral)
	}
	return all
}

// flat returns the hits as a Body does.
func (all hits) flat() (values []Value) {
	for _, hit := range all {
		values = append(append(values, hit.bin...), hit.operands...)
	}
	return values
}

// each visits the hits that are in bounds.
func (all hits) each(b *code.Builder, targets []Target, visit func(target int, bin, operands []Value)) {
	for i, hit := range all {
		b.If(InBounds(hit.bin, targets[i].Sizes), func() { visit(i, hit.bin, hit.operands) })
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

// apply combines operands into the bin whose parts cellOf gives.
func (t *tally) apply(b *code.Builder, cellOf func(part int) cell, operands []Value, lock build.Element) {
	for _, u := range t.updates {
		cells := make([]cell, len(u.Neutral))
		for i := range cells {
			cells[i] = cellOf(u.first + i)
		}
		u.apply(b, cells, operands[u.first:][:len(cells)], lock)
	}
}

// applyInDevice combines operands into a bin in device memory.
func (t *tally) applyInDevice(b *code.Builder, bins Tuples, index, operands []Value, lock build.Element) {
	t.apply(b, func(part int) cell { return deviceCell(b, bins[part].At(index...)) }, operands, lock)
}

// applyAlone combines operands into a bin that no other thread touches.
func (t *tally) applyAlone(b *code.Builder, bins Tuples, index, operands []Value) {
	value := bins.load(b, index...)
	t.Op.combine(b, value, value, operands)
	bins.store(b, value, index...)
}

// settle combines a total into a bin of the target that no other thread touches. Filled
// says whether a blank target has been filled by now.
func (t *tally) settle(b *code.Builder, bin, total []Value, filled Value) {
	value := b.Vars("bin", t.Op.Neutral)
	b.IfElse(filled.Or(build.Bool(!t.isBlank())), func() { b.SetAll(value, t.Bins.load(b, bin...)) }, func() { b.SetAll(value, t.Start) })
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
func (t *tally) differsFromNeutral(values []Value) Value {
	differs := build.Bool(false)
	for i, v := range values {
		differs = differs.Or(v.Bits().Ne(t.Op.Neutral[i].Bits()))
	}
	return differs
}

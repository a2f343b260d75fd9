package interp

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// groupLimits are the least that Vulkan guarantees.
var groupLimits = [...]int64{ir.Threads: 128, ir.SharedBytes: 16 << 10}

func (f *frame) kernel(run func()) {
	f.chargeLaunch()
	f.kernels++
	run()
	f.kernels--
}

// points visits each point of a space, which it leaves in index and in the axes'
// variables.
func (f *frame) points(space []ir.Axis, workers *ir.Workers, index []int64, visit func()) {
	sizes := make([]int64, len(space))
	for d := range space {
		sizes[d] = f.int(space[d].Size)
	}
	count, ok := elementCount(sizes)
	if !ok {
		panic(f.failuref("Cannot run over an index space of shape %s.", shapeText(sizes)))
	}
	if workers != nil && count > 0 && f.int(workers.Count) < 1 {
		panic(f.trapf("%d points have %d workers", count, f.int(workers.Count)))
	}
	outer := f.point
	defer func() { f.point = outer }()
	finish := func() {}
	counted := visit
	if f.meter != nil {
		counted, finish = f.together(count, visit)
	}
	for point := range count {
		if f.options.Backwards {
			point = count - 1 - point
		}
		f.point = max(outer, 0)*count + point
		if workers != nil {
			f.slots[workers.ID.Name].scalar = prim.IntValue(prim.I64, point%f.int(workers.Count))
		}
		for d := len(space) - 1; d >= 0; d-- {
			if index[d] = point; d > 0 {
				index[d], point = point%sizes[d], point/sizes[d]
			}
			f.slots[space[d].Index.Name].scalar = prim.Value{Bits: uint64(index[d]), Type: prim.I64}
		}
		counted()
	}
	finish()
}

func (f *frame) freshArrays(results []ir.Param) []*array {
	arrays := make([]*array, len(results))
	for i := range results {
		if len(results[i].Type.Shape) > 0 {
			arrays[i] = f.fresh(&results[i])
		}
	}
	return arrays
}

func (f *frame) segMap(e *ir.SegMap, results []ir.Param) {
	arrays, index := f.freshArrays(results), make([]int64, len(e.Space))
	replaced := f.hide(arrays)
	f.points(e.Space, e.Workers, index, func() {
		f.reveal(replaced, index)
		if e.Group != nil {
			f.point = wholeGroup
		}
		if e.Group != nil && e.Group.Room != nil {
			f.startGroup(e.Group.Room)
		}
		f.run(e.Body)
		for i, a := range e.Body.Results {
			f.write(arrays[i], index, f.value(a))
		}
	})
}

// sweep maps over a space, and scans and reduces along its last axis.
func (f *frame) sweep(space []ir.Axis, scans, reduces []*ir.Operator, body *ir.Body, results []ir.Param) {
	arrays, index := f.freshArrays(results), make([]int64, len(space))
	last := len(space) - 1
	scanned := ir.OperandCount(scans)
	mapped := scanned + ir.OperandCount(reduces)
	totals, operands := make([]value, mapped-scanned), make([]value, mapped-scanned)
	replaced := f.hide(arrays)
	f.points(space[:last], nil, index, func() {
		f.neutral(reduces, totals)
		f.points(space[last:], nil, index[last:], func() {
			f.reveal(replaced, index)
			f.run(body)
			for i, a := range body.Results {
				if scanned <= i && i < mapped {
					operands[i-scanned] = f.value(a)
				} else {
					f.write(arrays[i], index, f.value(a))
				}
			}
			if f.options.Backwards {
				f.combine(reduces, operands, totals, totals)
			} else {
				f.combine(reduces, totals, operands, totals)
			}
		})
		for i, total := range totals {
			if to := arrays[scanned+i]; to != nil {
				f.write(to, index[:last], total)
			} else {
				f.bind(&results[scanned+i], total)
			}
		}
		if scanned > 0 {
			f.scanInPlace(scans, arrays[:scanned], index)
		}
	})
}

// scanInPlace scans the segment that all but the last of index select.
func (f *frame) scanInPlace(ops []*ir.Operator, arrays []*array, index []int64) {
	last := len(index) - 1
	totals, operands := make([]value, len(arrays)), make([]value, len(arrays))
	f.neutral(ops, totals)
	for index[last] = range arrays[0].shape[last] {
		f.readAll(arrays, index, operands)
		f.combine(ops, totals, operands, totals)
		f.writeAll(arrays, index, totals)
	}
}

func (f *frame) neutral(ops []*ir.Operator, to []value) {
	for _, op := range ops {
		for _, a := range op.Neutral {
			to[0], to = f.value(a), to[1:]
		}
	}
}

// combine applies each operator to its share of left and right. Either may be to.
func (f *frame) combine(ops []*ir.Operator, left, right, to []value) {
	for _, op := range ops {
		n := len(op.Left)
		for i := range n {
			f.bind(&op.Left[i], left[i])
			f.bind(&op.Right[i], right[i])
		}
		f.runOperator(op.Body)
		for i, a := range op.Body.Results {
			to[i] = f.value(a)
		}
		left, right, to = left[n:], right[n:], to[n:]
	}
}

func (f *frame) readAll(arrays []*array, index []int64, to []value) {
	for i, a := range arrays {
		to[i] = f.read(a, index)
	}
}

// writeAll writes an operator's results. Those may be views of the very rows
// that they replace, so it first turns them into copies.
func (f *frame) writeAll(arrays []*array, index []int64, values []value) {
	for i, v := range values {
		if v.array != nil && slices.ContainsFunc(arrays, func(a *array) bool { return a.store == v.array.store }) {
			values[i].array = f.clone(v.array)
		}
	}
	for i, a := range arrays {
		f.write(a, index, values[i])
	}
}

// target is an ir.Target at work, with room for one write.
type target struct {
	dests       []*array
	combine     []*ir.Operator
	index       []int64
	values, old []value
}

func (f *frame) target(t ir.Target) target {
	working := target{index: make([]int64, t.Rank), values: make([]value, len(t.Dests)), old: make([]value, len(t.Dests))}
	for _, name := range t.Dests {
		working.dests = append(working.dests, f.array(name))
	}
	if t.Combine != nil {
		working.combine = []*ir.Operator{t.Combine}
	}
	return working
}

func (f *frame) contribute(e *ir.Contribute) {
	t := f.target(ir.Target{Dests: e.Dests, Rank: len(e.Indices), Combine: e.Combine})
	f.scatterOne(&t, slices.Concat(e.Indices, e.Values))
	f.yield(prim.Value{Type: prim.Unit})
}

func (f *frame) scatter(space []ir.Axis, workers *ir.Workers, targets []ir.Target, body *ir.Body, results []ir.Param) {
	working := make([]target, len(targets))
	for i, t := range targets {
		working[i] = f.target(t)
		for k := range t.Current {
			f.bind(&t.Current[k], value{array: working[i].dests[k]})
		}
	}
	index, bindScanned := make([]int64, len(space)), func() {}
	if e, ok := f.stm.Exp.(*ir.SegScatter); ok && e.Scan != nil {
		bindScanned = f.scanning(e.Scan, space, index)
	}
	f.points(space, workers, index, func() {
		bindScanned()
		f.run(body)
		yielded := body.Results
		for i := range working {
			for range 1 + targets[i].More {
				t := &working[i]
				f.scatterOne(t, yielded)
				yielded = yielded[len(t.index)+len(t.dests):]
			}
		}
	})
	for _, t := range working {
		for _, dest := range t.dests {
			f.bind(&results[0], value{array: dest})
			results = results[1:]
		}
	}
}

func (f *frame) scatterOne(t *target, yielded []ir.Atom) {
	if len(t.dests) == 0 {
		return
	}
	for d := range t.index {
		if t.index[d] = f.int(yielded[d]); uint64(t.index[d]) >= uint64(t.dests[0].shape[d]) {
			return
		}
	}
	for i := range t.values {
		t.values[i] = f.value(yielded[len(t.index)+i])
	}
	if t.combine != nil {
		f.readAll(t.dests, t.index, t.old)
		f.combine(t.combine, t.old, t.values, t.values)
	}
	if !t.isInPlace() {
		f.writeAll(t.dests, t.index, t.values)
	}
}

// isInPlace reports whether each value is the very part of its destination that it is written to.
func (t *target) isInPlace() bool {
	for i, v := range t.values {
		if v.array == nil || v.array.store != t.dests[i].store {
			return false
		}
		if part := t.dests[i].part(t.index); !part.same(v.array.view) || !part.home.same(v.array.home) {
			return false
		}
	}
	return true
}

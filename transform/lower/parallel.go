package lower

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// kernelName returns the name of the function's next kernel, as in main_map_3.
func (l *lowerer) kernelName(kind string) string {
	if l.b.OnDevice() {
		panic(fmt.Sprintf("%v: device code launches a %s", l.b.Pos, kind))
	}
	l.kernels++
	return fmt.Sprintf("%s_%s_%d", l.prefix, kind, l.kernels)
}

func (l *lowerer) sizes(space []ir.Axis) []build.Value {
	sizes := make([]build.Value, len(space))
	for d, axis := range space {
		sizes[d] = l.value(axis.Size)
	}
	return sizes
}

// enter binds the indices of a space, and returns them.
func (l *lowerer) enter(space []ir.Axis, index []build.Value) []ir.Atom {
	point := make([]ir.Atom, len(space))
	for d := range space {
		l.bind(&space[d].Index, index[d])
		point[d] = space[d].Index.Atom()
	}
	return point
}

func (l *lowerer) writeRows(arrays []ir.Param, point, values []ir.Atom) {
	for i := range arrays {
		l.write(arrayOf(&arrays[i]).at(point...), values[i])
	}
}

// atPoint lowers a kernel's body for one point, and writes its last results to
// the rows of mapped. It returns the results before those.
func (l *lowerer) atPoint(space []ir.Axis, index []build.Value, body *ir.Body, mapped []ir.Param) []ir.Atom {
	point, others := l.enter(space, index), len(body.Results)-len(mapped)
	l.statements(body, nil)
	l.writeRows(mapped, point, body.Results[others:])
	return body.Results[:others]
}

// kernelBody returns a body whose values are the results before those of mapped.
func (l *lowerer) kernelBody(space []ir.Axis, body *ir.Body, mapped []ir.Param) kernels.Body {
	return func(index []build.Value) []build.Value { return l.values(l.atPoint(space, index, body, mapped)) }
}

// tuples returns the views of the arrays that are not of units.
func (l *lowerer) tuples(arrays []ir.Param) (tuples kernels.Tuples) {
	for i := range arrays {
		if a := arrayOf(&arrays[i]); a.elem != prim.Unit {
			tuples = append(tuples, l.view(a))
		}
	}
	return tuples
}

// eachPoint runs the program's code at each point, by a kernel or the present group.
func (l *lowerer) eachPoint(kind string, workers *ir.Workers, space []ir.Axis, body func(index []build.Value)) {
	if l.together() {
		if workers != nil {
			l.bind(&workers.ID, build.LocalID().To(prim.I64))
		}
		l.group.Each(l.sizes(space), workers == nil, body)
		return
	}
	guarded := func(index []build.Value) { l.b.Guard(func() { body(index) }) }
	if workers == nil {
		kernels.Map(l.b, l.kernelName(kind), l.sizes(space), guarded)
		return
	}
	kernels.MapByWorkers(l.b, l.kernelName(kind), l.sizes(space), l.value(workers.Count), func(worker build.Value, index []build.Value) {
		l.bind(&workers.ID, worker)
		guarded(index)
	})
}

func (l *lowerer) segMap(stm *ir.Stm, e *ir.SegMap) {
	if e.Group != nil {
		l.groupKernel(stm, e)
		return
	}
	if onlyPassesReceipts(stm, e) {
		return
	}
	l.eachPoint("map", e.Workers, e.Space, func(index []build.Value) { l.atPoint(e.Space, index, e.Body, stm.Results) })
}

func (l *lowerer) segScatter(e *ir.SegScatter) {
	scatter := func(index []build.Value) {
		yielded := l.atPoint(e.Space, index, e.Body, nil)
		for _, t := range e.Targets {
			at, values := yielded[:t.Rank], yielded[t.Rank:][:len(t.Dests)]
			yielded = yielded[t.Rank+len(t.Dests):]
			l.b.If(kernels.InBounds(l.values(at), l.values(l.array(t.Dests[0]).shape)), func() {
				for i, dest := range t.Dests {
					l.write(l.array(dest).at(at...), values[i])
				}
			})
		}
	}
	if e.Scan == nil {
		l.eachPoint("scatter", e.Workers, e.Space, scatter)
		return
	}
	source := kernels.Source{Body: l.kernelBody(e.Space, e.Scan.Operands, nil), Cost: costOf(e.Scan.Operands)}
	kernels.ScanInto(l.b, l.kernelName("scan"), l.sizes(e.Space), l.operator(e.Scan.Ops...), source, func(index, scanned []build.Value) {
		l.bindAll(e.Scan.Scanned, scanned)
		scatter(index)
	})
}

func (l *lowerer) segReduce(stm *ir.Stm, e *ir.SegReduce) {
	n := ir.OperandCount(e.Ops)
	body := l.kernelBody(e.Space, e.Body, stm.Results[n:])
	if l.together() {
		l.group.Reduce(l.sizes(e.Space), l.operator(e.Ops...), body, l.tuples(stm.Results[:n]), l.tuples(l.params(e.Scratch)))
		return
	}
	kernels.Reduce(l.b, l.kernelName("reduce"), l.sizes(e.Space), l.operator(e.Ops...), kernels.Source{Body: body, Cost: costOf(e.Body)}, l.tuples(stm.Results[:n]))
}

func (l *lowerer) segScan(stm *ir.Stm, e *ir.SegScan) {
	n := ir.OperandCount(e.Ops)
	body := l.kernelBody(e.Space, e.Body, stm.Results[n:])
	if l.together() {
		l.group.Scan(l.sizes(e.Space), l.operator(e.Ops...), body, l.tuples(stm.Results[:n]))
		return
	}
	kernels.Scan(l.b, l.kernelName("scan"), l.sizes(e.Space), l.operator(e.Ops...), kernels.Source{Body: body, Cost: costOf(e.Body)}, l.tuples(stm.Results[:n]))
}

func (l *lowerer) params(names []ir.Name) []ir.Param {
	params := make([]ir.Param, len(names))
	for i, name := range names {
		params[i] = *l.lookup(name).param
	}
	return params
}

package lower

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// parallel lowers a parallel construct, which the present group shares or else the host launches.
func (l *lowerer) parallel(lower func(*lowerer)) {
	if l.b.OnDevice() {
		lower(l)
	} else {
		l.later(lower)
	}
}

func (l *lowerer) sizes(space []ir.Axis) []build.Value { return l.values(ir.Sizes(space)) }

// enter binds the indices of a space, and returns them.
func (l *lowerer) enter(space []ir.Axis, index []build.Value) []ir.Atom {
	for d := range space {
		l.bind(&space[d].Index, index[d])
	}
	return ir.Indices(space)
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

// source returns a body whose values are the results before those of mapped.
func (l *lowerer) source(space []ir.Axis, body *ir.Body, mapped []ir.Param) kernels.Source {
	lower := func(index []build.Value) []build.Value { return l.values(l.atPoint(space, index, body, mapped)) }
	return kernels.Source{Body: lower, Cost: costOf(body)}
}

// tuples returns the views of the arrays that are not of units.
func (l *lowerer) tuples(arrays []ir.Name) (tuples kernels.Tuples) {
	for _, name := range arrays {
		if a := l.array(name); a.elem != prim.Unit {
			tuples = append(tuples, l.view(a))
		}
	}
	return tuples
}

// eachPoint runs the program's code at each point, by a kernel or the present group.
func (l *lowerer) eachPoint(kind string, workers *ir.Workers, space []ir.Axis, body func(index []build.Value)) {
	if l.isCooperative() {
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
	plain := func() {
		l.eachPoint("map", e.Workers, e.Space, func(index []build.Value) { l.atPoint(e.Space, index, e.Body, stm.Results) })
	}
	switch fold := l.sharedFold(e); {
	case fold != nil:
		l.raggedReduce(stm, e, fold)
	case e.Group != nil:
		l.groupKernel(stm, e)
	case e.Tile != nil && e.Workers == nil:
		l.tiledMap(stm, e, plain)
	default:
		plain()
	}
}

func (l *lowerer) scatterOne(t ir.Target, at, values []ir.Atom) {
	write := func() {
		for i, dest := range t.Dests {
			l.write(l.array(dest).at(at...), values[i])
		}
	}
	if t.Current != nil { // the part is the point's own
		write()
	} else {
		l.b.If(kernels.InBounds(l.values(at), l.values(l.array(t.Dests[0]).shape)), write)
	}
}

func (l *lowerer) segScatter(e *ir.SegScatter) {
	scatter := func(index []build.Value) {
		for _, t := range e.Targets {
			l.bindAll(t.Current, nil)
		}
		yielded := l.atPoint(e.Space, index, e.Body, nil)
		for _, t := range e.Targets {
			writes, rest := ir.Writes(t, yielded)
			for _, write := range writes {
				l.scatterOne(t, write[:t.Rank], write[t.Rank:])
			}
			yielded = rest
		}
	}
	if e.Scan == nil {
		l.eachPoint("scatter", e.Workers, e.Space, scatter)
		return
	}
	source := l.source(e.Space, e.Scan.Operands, nil)
	kernels.ScanInto(l.b, l.kernelName("scan"), l.sizes(e.Space), l.operator(e.Scan.Ops...), source, func(index, scanned []build.Value) {
		l.bindAll(e.Scan.Scanned, scanned)
		scatter(index)
	})
}

func (l *lowerer) segReduce(stm *ir.Stm, e *ir.SegReduce) {
	n := ir.OperandCount(e.Ops)
	sizes, op, source, results := l.sizes(e.Space), l.operator(e.Ops...), l.source(e.Space, e.Body, stm.Results[n:]), l.tuples(ir.Names(stm.Results[:n]))
	source.ReadsAcross = l.readsAcross(e.Space, e.Body)
	if l.isCooperative() {
		l.group.Reduce(sizes, op, source, results, l.tuples(e.Scratch))
	} else {
		kernels.Reduce(l.b, l.kernelName("reduce"), sizes, op, source, results.Writer(l.b))
	}
}

func (l *lowerer) segScan(stm *ir.Stm, e *ir.SegScan) {
	n := ir.OperandCount(e.Ops)
	sizes, op, source, results := l.sizes(e.Space), l.operator(e.Ops...), l.source(e.Space, e.Body, stm.Results[n:]), l.tuples(ir.Names(stm.Results[:n]))
	if l.isCooperative() {
		l.group.Scan(sizes, op, source.Body, results)
	} else {
		kernels.Scan(l.b, l.kernelName("scan"), sizes, op, source, results)
	}
}

package lower

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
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

func (l *lowerer) sizes(space []ir.Axis) []code.Value {
	sizes := make([]code.Value, len(space))
	for d, axis := range space {
		sizes[d] = l.value(axis.Size)
	}
	return sizes
}

// atPoint lowers a kernel's body for one point, and writes its last results to
// the rows of mapped. It returns the results before those.
func (l *lowerer) atPoint(space []ir.Axis, index []code.Value, body *ir.Body, mapped []ir.Param) []ir.Atom {
	point := make([]ir.Atom, len(space))
	for d := range space {
		l.bind(&space[d].Index, index[d])
		point[d] = space[d].Index.Atom()
	}
	l.statements(body, nil)
	others := len(body.Results) - len(mapped)
	for i := range mapped {
		l.write(arrayOf(&mapped[i]).at(point...), body.Results[others+i])
	}
	return body.Results[:others]
}

// kernelBody returns a body whose values are the results before those of mapped.
func (l *lowerer) kernelBody(space []ir.Axis, body *ir.Body, mapped []ir.Param) kernels.Body {
	return func(index []code.Value) []code.Value { return l.values(l.atPoint(space, index, body, mapped)) }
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

// eachPoint launches a kernel that runs the program's code at each point.
func (l *lowerer) eachPoint(kind string, workers *ir.Workers, space []ir.Axis, body func(index []code.Value)) {
	guarded := func(index []code.Value) { l.b.Guard(func() { body(index) }) }
	if workers == nil {
		kernels.Map(l.b, l.kernelName(kind), l.sizes(space), guarded)
		return
	}
	kernels.MapByWorkers(l.b, l.kernelName(kind), l.sizes(space), l.value(workers.Count), func(worker code.Value, index []code.Value) {
		l.bind(&workers.ID, worker)
		guarded(index)
	})
}

func (l *lowerer) segMap(stm *ir.Stm, e *ir.SegMap) {
	l.eachPoint("map", e.Workers, e.Space, func(index []code.Value) { l.atPoint(e.Space, index, e.Body, stm.Results) })
}

func (l *lowerer) segScatter(e *ir.SegScatter) {
	l.eachPoint("scatter", e.Workers, e.Space, func(index []code.Value) {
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
	})
}

func (l *lowerer) segReduce(stm *ir.Stm, e *ir.SegReduce) {
	n := operandCount(e.Ops)
	body := l.kernelBody(e.Space, e.Body, stm.Results[n:])
	kernels.Reduce(l.b, l.kernelName("reduce"), l.sizes(e.Space), l.operator(e.Ops...), body, l.tuples(stm.Results[:n]))
}

func (l *lowerer) segScan(stm *ir.Stm, e *ir.SegScan) {
	n := operandCount(e.Ops)
	body := l.kernelBody(e.Space, e.Body, stm.Results[n:])
	kernels.Scan(l.b, l.kernelName("scan"), l.sizes(e.Space), l.operator(e.Ops...), body, l.tuples(stm.Results[:n]))
}

func (l *lowerer) segHist(e *ir.SegHist) {
	targets := make([]kernels.Target, len(e.Targets))
	for i, t := range e.Targets {
		dests := make([]ir.Param, len(t.Dests))
		for j, dest := range t.Dests {
			dests[j] = *l.lookup(dest).param
		}
		targets[i] = kernels.Target{Sizes: l.values(dests[0].Type.Shape), Bins: l.tuples(dests), Op: l.operator(t.Combine)}
		targets[i].Op.Commutative = true
	}
	kernels.Histogram(l.b, l.kernelName("hist"), l.sizes(e.Space), targets, l.kernelBody(e.Space, e.Body, nil))
}

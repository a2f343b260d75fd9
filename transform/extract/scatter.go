package extract

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// scatter returns the expanded results of a Scatter in n.
func (f *nestExtractor) scatter(n nest, stm *ir.Stm, e *ir.Scatter) []ir.Atom {
	if len(ir.ParallelOf(e).Binders()) > 0 {
		return f.scatterInPlace(n, e)
	}
	ops := ir.ParallelOf(e).Operators()
	kernelOps, fit := f.kernelOperators(ops)
	if fit && (len(ops) == 0 || len(ops) == len(e.Targets)) {
		inner := f.within(n, e.Axis)
		if body := f.fusedBody(inner, stm, e.Body); body != nil || len(ops) == 0 && readsOnly(e.Body) {
			if body == nil {
				body = f.thread(inner, e.Body)
			}
			return f.segScatter(n, inner, e.Targets, kernelOps, body)
		}
	}
	if results := f.columnHistogram(n, e); results != nil {
		return results
	}
	simpler := !readsOnly(e.Body) || len(e.Targets) > 1 // or else the histogram has had its try
	return f.instead(n, func() []ir.Atom {
		return operators.Apart(f.b, stm, func(op *ir.Operator) (*ir.Operator, bool) {
			column := operators.Column(f.b, op, f.replicates)
			return column, simpler && (column != nil || f.fitsKernel(op))
		})
	})
}

// scatterInPlace gives a thread to each point of a Scatter whose body updates its destinations.
// In a nest, all the threads of an outer point would write back the same row.
func (f *nestExtractor) scatterInPlace(n nest, e *ir.Scatter) []ir.Atom {
	if n.depth() > 0 {
		f.refuse("its threads update one array in place")
		return f.expand(n, ir.Vars(ir.AliasingOf(e, nil).Consumed))
	}
	inner := f.within(n, e.Axis)
	kernel := &ir.SegScatter{Targets: e.Targets, Space: inner.axes, Body: f.thread(inner, e.Body)}
	return f.launch(inner, kernel, f.b.Like(ir.Vars(ir.AliasingOf(e, nil).Consumed)))
}

// columnHistogram gives the columns of a histogram of vectors an axis of their own,
// so that the kernel finds them without a division. It returns nil for any other.
func (f *nestExtractor) columnHistogram(n nest, e *ir.Scatter) []ir.Atom {
	target := e.Targets[0]
	if len(e.Targets) > 1 || target.Combine == nil || target.Combine.Left[0].Type.Rank() != 1 || !readsOnly(e.Body) {
		return nil
	}
	column := operators.Column(f.b, target.Combine, f.replicates)
	if column == nil {
		return nil
	}
	ops, fit := f.kernelOperators([]*ir.Operator{column})
	if !fit {
		return nil
	}
	axis := f.b.Axis(target.Combine.Left[0].Type.Shape[0])
	inner := f.within(f.within(n, e.Axis), axis)
	body := f.thread(inner, f.b.Body(func() []ir.Atom {
		values, j := f.b.Splice(e.Body), axis.Index.Atom()
		return slices.Concat(values[:target.Rank], []ir.Atom{j}, f.b.RowsAt(values[target.Rank:], j))
	}))
	return f.segScatter(n, inner, []ir.Target{{Dests: target.Dests, Rank: target.Rank + 1}}, ops, body)
}

// segScatter emits a kernel over inner that writes to the targets of each point
// of n. The point's indices go before those that the body yields.
func (f *nestExtractor) segScatter(n, inner nest, targets []ir.Target, ops []*ir.Operator, body *ir.Body) []ir.Atom {
	var expanded []ir.Target
	var dests, results []ir.Atom
	values := body.Results
	for i, target := range targets {
		wide := ir.Target{Rank: n.depth() + target.Rank, More: target.More}
		if len(ops) > 0 {
			wide.Combine = ops[i]
		}
		own := f.expand(n, ir.Vars(target.Dests))
		wide.Dests, dests = ir.NamesOf(own), append(dests, own...)
		writes, rest := ir.Writes(target, values)
		for _, write := range writes {
			results = slices.Concat(results, n.indices(), write)
		}
		expanded, values = append(expanded, wide), rest
	}
	body = &ir.Body{Stms: body.Stms, Results: results}
	var kernel ir.Exp = &ir.SegScatter{Targets: expanded, Space: inner.axes, Body: body}
	if len(ops) > 0 {
		kernel = &ir.SegHist{Targets: expanded, Space: inner.axes, Body: body}
	}
	return f.launch(inner, kernel, f.b.Like(dests))
}

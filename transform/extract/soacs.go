package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// sweep returns the expanded results of a Sweep in n.
func (f *nestExtractor) sweep(n nest, stm *ir.Stm, e *ir.Sweep) []ir.Atom {
	ops := slices.Concat(e.Scans, e.Reduces)
	if len(ops) == 0 {
		return f.mapNest(n, stm, e.Axis, e.Body)
	}
	kernelOps, fit := f.kernelOperators(ops)
	if fit && (len(e.Scans) == 0 || len(e.Reduces) == 0) {
		inner := f.within(n, e.Axis)
		if body := f.fusedBody(inner, stm, e.Body); body != nil {
			if len(e.Scans) > 0 {
				return f.launch(inner, &ir.SegScan{Ops: kernelOps, Space: inner.axes, Body: body}, f.arraysFor(n, ir.Atoms(stm.Results)))
			}
			return f.segReduce(inner, stm, kernelOps, body)
		}
	}
	simpler := !readsOnly(e.Body) || len(ops) > 1 // or else the operator by itself is what just failed
	method := func(op *ir.Operator) (*ir.Operator, bool) {
		return operators.Column(f.b, op, f.replicates), simpler && f.fitsKernel(op)
	}
	return f.instead(n, func() []ir.Atom {
		if !f.inGroup && len(stm.Results) == ir.OperandCount(e.Reduces) && !readsOnly(e.Body) && !fitPrivate(stm.Results) {
			return operators.InStrips(f.b, stm, f.stripLength(n, stm.Results), method)
		}
		return operators.Apart(f.b, stm, method)
	})
}

// maxStrip is how many elements of its rows a reduction of arrays makes at a time, which is
// enough to keep any device busy.
const maxStrip = 1 << 24

// stripLength emits how many such rows that is for each point of n.
func (f *nestExtractor) stripLength(n nest, rows []ir.Param) ir.Atom {
	var elements ir.Poly
	for _, row := range rows {
		elements = elements.Add(ir.Product(n.expanded(row.Type).Shape...))
	}
	atLeastOne := func(count ir.Atom) ir.Atom { return f.b.Apply(prim.Max, ir.Int(1), count) }
	return atLeastOne(f.b.Apply(prim.Quot, ir.Int(maxStrip), atLeastOne(f.b.Poly(elements))))
}

func (f *nestExtractor) fitsKernel(op *ir.Operator) bool {
	_, fit := f.kernelOperators([]*ir.Operator{op})
	return fit
}

func (f *nestExtractor) segReduce(inner nest, stm *ir.Stm, ops []*ir.Operator, body *ir.Body) []ir.Atom {
	segments := nest{axes: inner.axes[:inner.depth()-1]}
	plain := segments.depth() == 0
	if plain {
		segments.axes = []ir.Axis{f.b.Axis(ir.Int(1))}
	}
	space := append(slices.Clip(segments.axes), inner.axes[inner.depth()-1])
	arrays := f.launch(inner, &ir.SegReduce{Ops: ops, Space: space, Body: body}, f.arraysFor(segments, ir.Atoms(stm.Results)))
	if plain {
		return f.b.RowsAt(arrays, ir.Int(0))
	}
	return arrays
}

// kernelOperators returns the operators as sequential code, if a kernel can hold
// them: they take scalars, need no memory, and are the same for all segments.
func (f *nestExtractor) kernelOperators(ops []*ir.Operator) (converted []*ir.Operator, fit bool) {
	for _, op := range ops {
		if ir.HasArray(op.Left) || slices.ContainsFunc(ir.Free(op), f.Varies) {
			return nil, false
		}
		own := *op
		if own.Body = sequential.Body(f.b, op.Body); !f.needsOnlyPrivate(own.Body) {
			return nil, false
		}
		converted = append(converted, &own)
	}
	return converted, true
}

// fusedBody returns the map part of a reduction, scan or histogram as code for
// its kernel, or nil if that part is better off in a nest of its own.
func (f *nestExtractor) fusedBody(inner nest, stm *ir.Stm, body *ir.Body) *ir.Body {
	if f.holdsParallelism(body) && !stm.HasAttr("sequential_inner") {
		return nil
	}
	if code := f.thread(inner, body); f.needsOnlyPrivate(code) && !cost.CrowdsPrivate(code) && !ir.Contributes(code) {
		return code
	}
	return nil
}

// readsOnly reports whether a body does nothing but index.
func readsOnly(body *ir.Body) bool {
	return list.All(body.Stms, ir.Is[*ir.Index])
}

// noteReplicates ignores other statements, since a nest may bind such a name again, to a
// read of the array that it has stored.
func (x *extractor) noteReplicates(stms ...*ir.Stm) {
	for _, stm := range stms {
		if ir.Is[*ir.Replicate](stm) {
			x.replicates.Add(stm)
		}
	}
}

package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// An accumulator that one thread owns becomes an array that it updates. All others
// are opened and closed on the host, and threads contribute to them by atomics.

// makeAtomic leaves only contributions that an atomic can make: those of rows go
// column by column, and the accumulators of the rest are filled in sequence.
func (x *extractor) makeAtomic(body *ir.Body) *ir.Body {
	if !ir.Contributes(body) {
		return body
	}
	ordered := map[ir.Name]bool{}
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		body = x.b.Rebuild(body, func(stm *ir.Stm) {
			x.noteReplicates(stm)
			e, ok := stm.Exp.(*ir.Contribute)
			if !ok {
				x.b.Emit(m.Stm(stm))
			} else if !operators.ContributeElements(x.b, stm, x.replicates, x.emitAtomic) {
				x.note(stm, sequential.OrderedNote)
				list.Assign(ordered, e.Dests, true)
			}
		})
		return sequential.Updates(x.b, body, func(open ir.Name) bool { return !ordered[open] })
	}
	return m.Body(body)
}

// emitAtomic emits a contribution of scalars, and reports whether an atomic can apply its operator.
func (x *extractor) emitAtomic(stm *ir.Stm, e *ir.Contribute) (atomic bool) {
	own := *e
	if e.Combine != nil {
		own.Combine = new(*e.Combine)
		own.Combine.Body = sequential.Body(x.b, e.Combine.Body)
	}
	x.b.Emit(&ir.Stm{Certs: stm.Certs, Exp: &own, Results: stm.Results, Pos: stm.Pos})
	return own.Combine == nil || x.suitsAtomics(own.Combine)
}

// suitsAtomics reports whether a thread can apply a sequential operator on scalars
// while it retries. One that may hold a lock then must not fail.
func (x *extractor) suitsAtomics(op *ir.Operator) bool {
	mayLock := len(op.Left) > 1 || op.Left[0].Type.Elem.Size() > 4
	return x.needsOnlyPrivate(op.Body) && (!mayLock || !effects.Any(op.Body, effects.Asserts|effects.Calls))
}

// pinAccumulators makes those of the host vary, so that no contribution to them
// leaves the nest for being the same at all points.
func (f *nestExtractor) pinAccumulators(stm *ir.Stm) {
	if !ir.Contributes(stm) {
		return
	}
	inside := variance.BoundIn(stm)
	ir.ContributesTo(stm, func(open ir.Name) bool {
		if !inside[open] {
			f.Pin(open)
		}
		return false
	})
}

// openOrClose does to the expanded array what stm does to each point's part.
func (f *nestExtractor) openOrClose(n nest, stm *ir.Stm) {
	b := f.b
	whole := f.expand(n, ir.Vars(ir.AliasingOf(stm.Exp, nil).Consumed))[0]
	var e ir.Exp = &ir.OpenAcc{Array: whole.Name}
	if _, closes := stm.Exp.(*ir.CloseAcc); closes {
		e = &ir.CloseAcc{Array: whole.Name}
	}
	certs, results := f.receipts(n, stm.Certs), b.Like([]ir.Atom{whole})
	b.Emit(&ir.Stm{Certs: certs, Exp: e, Results: results, Pos: stm.Pos})
	f.bind(n, stm.Results, ir.Atoms(results))
}

// contributingSweep extracts a sweep with its receipts as mapped values, since a
// reduction would cost a launch and limit what the body may do. The host needs only
// to know that the kernel has run.
func (f *nestExtractor) contributingSweep(n nest, stm *ir.Stm, e *ir.Sweep) {
	sweep := &ir.Sweep{Scans: e.Scans, Axis: e.Axis, Body: &ir.Body{Stms: e.Body.Stms}}
	isReceipt := make([]bool, ir.OperandCount(e.Scans), len(stm.Results))
	for _, op := range e.Reduces {
		units := list.All(op.Left, func(p ir.Param) bool { return p.Type.Same(ir.Scalar(prim.Unit)) }) &&
			!ir.Any(op.Body, func(s *ir.Stm) bool { return !effects.IsView(s) })
		if isReceipt = append(isReceipt, slices.Repeat([]bool{units}, len(op.Left))...); !units {
			sweep.Reduces = append(sweep.Reduces, op)
		}
	}
	var others, receipts, arrays []ir.Param
	var yielded []ir.Atom
	for i, result := range stm.Results {
		if i < len(isReceipt) && isReceipt[i] {
			receipts, yielded = append(receipts, result), append(yielded, e.Body.Results[i])
			arrays = append(arrays, f.b.Param("", ir.ArrayOf(result.Type, e.Axis.Size)))
		} else {
			others, sweep.Body.Results = append(others, result), append(sweep.Body.Results, e.Body.Results[i])
		}
	}
	sweep.Body.Results = append(sweep.Body.Results, yielded...)
	expanded := f.sweep(n, stm.Binding(slices.Concat(others, arrays), sweep), sweep)
	f.bind(n, others, expanded)
	for i, receipt := range receipts {
		f.b.Bind([]ir.Param{receipt}, &ir.Receipt{Of: expanded[len(others)+i].Name})
	}
}

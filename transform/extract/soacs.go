package extract

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// sweep returns the expanded results of a Sweep in n.
func (f *flattener) sweep(n nest, stm *ir.Stm, e *ir.Sweep) []ir.Atom {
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
	return f.instead(n, func() (results []ir.Atom) {
		arrays := mapFirst(f.b, stm.Attrs, e.Axis, e.Body, ir.OperandCount(ops))
		for i, op := range ops {
			operands := arrays[len(results):][:len(op.Neutral)]
			_, fit := f.kernelOperators(ops[i : i+1])
			switch scan, column := i < len(e.Scans), f.columnOperator(op); {
			case column != nil:
				results = append(results, foldColumns(f.b, column, scan, operands)...)
			case fit && (!readsOnly(e.Body) || len(ops) > 1): // or else this is what just failed
				results = append(results, fold(f.b, op, scan, operands)...)
			case scan:
				results = append(results, runScan(f.b, op, operands)...)
			default:
				results = append(results, treeReduce(f.b, op, operands)...)
			}
		}
		return append(results, arrays[len(results):]...)
	})
}

func (f *flattener) segReduce(inner nest, stm *ir.Stm, ops []*ir.Operator, body *ir.Body) []ir.Atom {
	segments := nest{axes: inner.axes[:inner.depth()-1]}
	plain := segments.depth() == 0
	if plain {
		segments.axes = []ir.Axis{f.b.Axis(ir.Int(1))}
	}
	space := append(slices.Clip(segments.axes), inner.axes[inner.depth()-1])
	arrays := f.launch(inner, &ir.SegReduce{Ops: ops, Space: space, Body: body}, f.arraysFor(segments, ir.Atoms(stm.Results)))
	if plain {
		return f.firstRows(arrays)
	}
	return arrays
}

// kernelOperators returns the operators as sequential code, if a kernel can hold
// them: they take scalars, need no memory, and are the same for all segments.
func (f *flattener) kernelOperators(ops []*ir.Operator) (converted []*ir.Operator, fit bool) {
	for _, op := range ops {
		if !allScalars(op.Left) || slices.ContainsFunc(ir.Free(op), f.varies) {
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
func (f *flattener) fusedBody(inner nest, stm *ir.Stm, body *ir.Body) *ir.Body {
	if holdsParallelism(f.b, body) && !stm.HasAttr("sequential_inner") {
		return nil
	}
	if code := f.thread(inner, body); f.needsOnlyPrivate(code) && !ir.Contributes(code) {
		return code
	}
	return nil
}

// readsOnly reports whether a body does nothing but index.
func readsOnly(body *ir.Body) bool {
	return !slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool { _, reads := stm.Exp.(*ir.Index); return !reads })
}

// mapFirst emits the map part of a construct by itself, and returns an array of
// each value. The first operands values are only read, so where such a value is
// the row of an array, that array serves.
func mapFirst(b *ir.Builder, attrs []string, axis ir.Axis, body *ir.Body, operands int) []ir.Atom {
	arrays := make([]ir.Atom, len(body.Results))
	var results []ir.Param
	mapped := &ir.Body{Stms: body.Stms}
	for i, value := range body.Results {
		if arrays[i] = rowsOf(b, axis, body, value); i >= operands || !arrays[i].IsVar() {
			p := b.Param("", ir.ArrayOf(b.TypeOf(value), axis.Size))
			arrays[i], results, mapped.Results = p.Atom(), append(results, p), append(mapped.Results, value)
		}
	}
	if len(results) > 0 {
		b.Emit(&ir.Stm{Certs: b.Certs, Exp: renamed(b, &ir.Sweep{Axis: axis, Body: mapped}), Results: results, Attrs: attrs, Pos: b.Pos})
	}
	return arrays
}

// rowsOf returns the array from outside body whose rows along axis value takes,
// if there is one.
func rowsOf(b *ir.Builder, axis ir.Axis, body *ir.Body, value ir.Atom) ir.Atom {
	defining := func(name ir.Name) int {
		return slices.IndexFunc(body.Stms, func(stm *ir.Stm) bool { return slices.Contains(ir.Names(stm.Results), name) })
	}
	if at := defining(value.Name); at >= 0 && len(body.Stms[at].Certs) == 0 {
		read, ok := body.Stms[at].Exp.(*ir.Index)
		if ok && slices.Equal(read.Slice, []ir.DimIndex{ir.At(axis.Index.Atom())}) && defining(read.Array) < 0 &&
			b.Lookup(read.Array).Type.Shape[0] == axis.Size {
			return ir.Var(read.Array)
		}
	}
	return ir.Atom{}
}

func rowsAt(b *ir.Builder, arrays []ir.Atom, indices ...ir.Atom) []ir.Atom {
	rows := make([]ir.Atom, len(arrays))
	for i, array := range arrays {
		rows[i] = b.Index(array, sequential.Points(indices)...)
	}
	return rows
}

// fold emits a scan or reduction of whole arrays.
func fold(b *ir.Builder, op *ir.Operator, scan bool, arrays []ir.Atom) []ir.Atom {
	axis := b.Axis(b.TypeOf(arrays[0]).Shape[0])
	e := &ir.Sweep{Axis: axis, Body: b.Body(func() []ir.Atom { return rowsAt(b, arrays, axis.Index.Atom()) })}
	results := sequential.Like(b, op.Neutral)
	if ops := []*ir.Operator{renamed(b, op)}; scan {
		e.Scans, results = ops, sequential.Like(b, arrays)
	} else {
		e.Reduces = ops
	}
	b.Bind(results, e)
	return ir.Atoms(results)
}

// tabulate emits a map.
func tabulate(b *ir.Builder, size ir.Atom, element func(i ir.Atom) []ir.Atom) []ir.Atom {
	axis := b.Axis(size)
	body := b.Body(func() []ir.Atom { return element(axis.Index.Atom()) })
	results := make([]ir.Param, len(body.Results))
	for i, value := range body.Results {
		results[i] = b.Param("", ir.ArrayOf(b.TypeOf(value), size))
	}
	b.Bind(results, &ir.Sweep{Axis: axis, Body: body})
	return ir.Atoms(results)
}

// Package operators takes scans, reductions and histograms apart, at the soacs
// stage, for operators that a kernel cannot hold as they are.
//
// The map part is split off first (apart.go). An operator that works column by column
// then becomes a scalar one (columns.go), and any other is applied from plain maps
// (bymaps.go).
package operators

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// MapFirst emits the map part of a construct by itself, and returns an array of
// each value. The first operands values are only read, so where such a value is
// the row of an array, that array serves.
func MapFirst(b *ir.Builder, attrs []string, axis ir.Axis, body *ir.Body, operands int) []ir.Atom {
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
		b.Emit(&ir.Stm{Certs: b.Certs, Exp: ir.Copied(b, &ir.Sweep{Axis: axis, Body: mapped}), Results: results, Attrs: attrs, Pos: b.Pos})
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

// Fold emits a scan or reduction of whole arrays.
func Fold(b *ir.Builder, op *ir.Operator, scan bool, arrays []ir.Atom) []ir.Atom {
	axis := b.Axis(b.TypeOf(arrays[0]).Shape[0])
	e := &ir.Sweep{Axis: axis, Body: b.Body(func() []ir.Atom { return b.RowsAt(arrays, axis.Index.Atom()) })}
	results := b.Like(op.Neutral)
	if ops := []*ir.Operator{ir.Copied(b, op)}; scan {
		e.Scans, results = ops, b.Like(arrays)
	} else {
		e.Reduces = ops
	}
	b.Bind(results, e)
	return ir.Atoms(results)
}

// Scatter emits a Scatter of whole arrays: the indices, then the values.
func Scatter(b *ir.Builder, target ir.Target, arrays []ir.Atom) []ir.Atom {
	axis := b.Axis(b.TypeOf(arrays[0]).Shape[0])
	results := b.Like(ir.Vars(target.Dests))
	b.Bind(results, &ir.Scatter{
		Targets: []ir.Target{ir.Copied(b, target)},
		Axis:    axis,
		Body:    b.Body(func() []ir.Atom { return b.RowsAt(arrays, axis.Index.Atom()) }),
	})
	return ir.Atoms(results)
}

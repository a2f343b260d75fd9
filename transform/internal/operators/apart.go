// Package operators takes scans, reductions and histograms apart, at the soacs
// stage, for operators that a kernel cannot hold as they are.
//
// The map part is split off first (apart.go). An operator that works column by column
// then becomes a scalar one (columns.go), and any other is applied from plain maps
// (bymaps.go).
package operators

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// A Method says how to apply an operator: to each column by itself if column is set, as it is
// if direct, and otherwise from plain maps.
type Method func(op *ir.Operator) (column *ir.Operator, direct bool)

// Apart emits a sweep or scatter as a map, and then each of its operators or targets by itself.
func Apart(b *ir.Builder, stm *ir.Stm, method Method) (results []ir.Atom) {
	if e, ok := stm.Exp.(*ir.Scatter); ok {
		arrays := mapFirst(b, stm.Attrs, e.Axis, e.Body, len(e.Body.Results))
		for _, target := range e.Targets {
			writes, rest := ir.Writes(target, arrays)
			for _, write := range writes {
				target.Dests = ir.NamesOf(applyTarget(b, target, method, e.Axis.Size, write))
			}
			arrays, results = rest, append(results, ir.Vars(target.Dests)...)
		}
		return results
	}
	e := stm.Exp.(*ir.Sweep)
	arrays := mapFirst(b, stm.Attrs, e.Axis, e.Body, e.Folded())
	for i, op := range slices.Concat(e.Scans, e.Reduces) {
		results = append(results, applyOperator(b, op, i < len(e.Scans), method, e.Axis.Size, arrays[len(results):][:len(op.Neutral)])...)
	}
	return append(results, arrays[len(results):]...)
}

func applyOperator(b *ir.Builder, op *ir.Operator, scan bool, method Method, size ir.Atom, arrays []ir.Atom) []ir.Atom {
	switch column, direct := method(op); {
	case column != nil:
		return FoldColumns(b, scan, size, arrays, func(ir.Atom) *ir.Operator { return column })
	case direct:
		return Fold(b, op, scan, size, arrays)
	case scan:
		return runScan(b, op, arrays)
	default:
		return treeReduce(b, op, arrays)
	}
}

// applyTarget gets arrays of the indices, and then of the values.
func applyTarget(b *ir.Builder, target ir.Target, method Method, size ir.Atom, arrays []ir.Atom) []ir.Atom {
	if target.Combine != nil {
		switch column, direct := method(target.Combine); {
		case direct:
		case column != nil:
			return HistogramColumns(b, target, column, size, arrays)
		default:
			return histogramByMaps(b, target, arrays)
		}
	}
	rows := func(i ir.Atom) []ir.Atom { return b.RowsAt(arrays, i) }
	return b.Scatter(ir.Vars(target.Dests), target.Rank, ir.Copied(b, target).Combine, size, rows)
}

// mapFirst emits the map part of a construct by itself, and returns an array of
// each value. The first operands values are only read, so where such a value is
// the row of an array, that array serves.
func mapFirst(b *ir.Builder, attrs []string, axis ir.Axis, body *ir.Body, operands int) []ir.Atom {
	arrays := make([]ir.Atom, len(body.Results))
	var results []ir.Param
	mapped, defs := &ir.Body{Stms: body.Stms}, uses.DefinitionsIn(body)
	for i, value := range body.Results {
		if arrays[i] = rowsOf(b, axis, defs, value); i >= operands || !arrays[i].IsVar() {
			p := b.Param("", ir.ArrayOf(b.TypeOf(value), axis.Size))
			arrays[i], results, mapped.Results = p.Atom(), append(results, p), append(mapped.Results, value)
		}
	}
	if len(results) > 0 {
		b.Emit(&ir.Stm{Certs: b.Certs, Exp: ir.Copied(b, &ir.Sweep{Axis: axis, Body: mapped}), Results: results, Attrs: attrs, Pos: b.Pos})
	}
	return arrays
}

// rowsOf returns the array from outside defs whose rows along axis value takes,
// if there is one.
func rowsOf(b *ir.Builder, axis ir.Axis, defs uses.Definitions, value ir.Atom) ir.Atom {
	if def := defs[value.Name]; def != nil && len(def.Certs) == 0 {
		read, ok := def.Exp.(*ir.Index)
		if ok && ir.IsPoint(read.Slice, []ir.Atom{axis.Index.Atom()}) && defs[read.Array] == nil &&
			b.Lookup(read.Array).Type.Shape[0] == axis.Size {
			return ir.Var(read.Array)
		}
	}
	return ir.Atom{}
}

// Fold emits a scan or reduction of the first rows of arrays, with a copy of the operator.
func Fold(b *ir.Builder, op *ir.Operator, scan bool, size ir.Atom, arrays []ir.Atom) []ir.Atom {
	emit := b.Reduce
	if scan {
		emit = b.Scan
	}
	return emit(size, ir.Copied(b, op), func(i ir.Atom) []ir.Atom { return b.RowsAt(arrays, i) })
}

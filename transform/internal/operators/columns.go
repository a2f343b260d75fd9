package operators

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// An operator such as map2 (+) works on each column by itself, so the columns can
// be segments, and the operator a scalar one.

// Column is OnColumns with a neutral element, which it emits. It returns nil unless defs
// shows that each of op's repeats one scalar.
func Column(b *ir.Builder, op *ir.Operator, defs uses.Definitions) *ir.Operator {
	var scalars []ir.Atom
	for _, neutral := range op.Neutral {
		e, ok := defs.Exp(neutral.Name).(*ir.Replicate)
		if !ok || !b.TypeOf(e.Value).IsScalar() {
			return nil
		}
		scalars = append(scalars, e.Value)
	}
	column := OnColumns(b, op)
	if column != nil {
		for i, p := range column.Left {
			column.Neutral[i] = b.Replicate(p.Type, scalars[i])
		}
	}
	return column
}

// OnColumns returns what op does to one column, or nil if it does more than that.
// The neutral element is left for the caller to fill in.
func OnColumns(b *ir.Builder, op *ir.Operator) *ir.Operator {
	if len(op.Body.Stms) != 1 || !slices.Equal(op.Body.Results, ir.Atoms(op.Body.Stms[0].Results)) {
		return nil
	}
	sweep, ok := op.Body.Stms[0].Exp.(*ir.Sweep)
	if !ok || len(sweep.Scans)+len(sweep.Reduces) > 0 {
		return nil
	}
	column, elements := &ir.Operator{Commutative: op.Commutative}, map[ir.Name]ir.Param{}
	for i := range op.Left {
		left, right := b.Param("", op.Left[i].Type.Row()), b.Param("", op.Left[i].Type.Row())
		elements[op.Left[i].Name], elements[op.Right[i].Name] = left, right
		column.Left, column.Right = append(column.Left, left), append(column.Right, right)
	}
	var m ir.Mapper
	m.OnExp = func(e ir.Exp) ir.Exp {
		read, ok := e.(*ir.Index)
		if !ok || elements[read.Array].Name == 0 || len(read.Slice) == 0 || read.Slice[0] != ir.At(sweep.Axis.Index.Atom()) {
			return m.InExp(e)
		}
		if len(read.Slice) == 1 {
			return &ir.Identity{Value: elements[read.Array].Atom()}
		}
		return &ir.Index{Array: elements[read.Array].Name, Slice: read.Slice[1:]}
	}
	column.Body = m.Body(sweep.Body)
	if slices.ContainsFunc(ir.Free(column), func(name ir.Name) bool { return name == sweep.Axis.Index.Name || elements[name].Name != 0 }) {
		return nil
	}
	column.Neutral = make([]ir.Atom, len(op.Neutral))
	return column
}

// FoldColumns is Fold for each column of the arrays, with the operator that column gives for it.
func FoldColumns(b *ir.Builder, scan bool, size ir.Atom, arrays []ir.Atom, column func(j ir.Atom) *ir.Operator) []ir.Atom {
	transposed := func(arrays []ir.Atom) (views []ir.Atom) {
		for _, array := range arrays {
			perm := ir.InOrder(b.TypeOf(array).Rank())
			perm[0], perm[1] = 1, 0
			views = append(views, b.Rearrange(array, perm))
		}
		return views
	}
	columns := transposed(arrays)
	folded := b.Tabulate(b.TypeOf(columns[0]).Shape[0], func(j ir.Atom) []ir.Atom {
		return Fold(b, column(j), scan, size, b.RowsAt(columns, j))
	})
	if scan {
		return transposed(folded)
	}
	return folded
}

// HistogramColumns makes the column one more index of a histogram, given arrays of its
// indices and then of its values.
func HistogramColumns(b *ir.Builder, target ir.Target, column *ir.Operator, size ir.Atom, arrays []ir.Atom) []ir.Atom {
	indices, values := arrays[:target.Rank], arrays[target.Rank:]
	space := []ir.Atom{size, b.TypeOf(values[0]).Shape[1]}
	return b.ScatterOver(ir.Vars(target.Dests), target.Rank+1, ir.Copied(b, column), space, func(at []ir.Atom) []ir.Atom {
		return slices.Concat(b.RowsAt(indices, at[0]), at[1:], b.RowsAt(values, at...))
	})
}

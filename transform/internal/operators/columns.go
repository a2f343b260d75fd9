package operators

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// An operator such as map2 (+) works on each column by itself, so the columns can
// be segments, and the operator a scalar one.

// Column returns what op does to one column, or nil if it does more
// than that. It emits the neutral element, for which filledWith gives the scalar of
// an array that repeats one.
func Column(b *ir.Builder, op *ir.Operator, filledWith func(array ir.Name) (ir.Atom, bool)) *ir.Operator {
	if len(op.Body.Stms) != 1 || !slices.Equal(op.Body.Results, ir.Atoms(op.Body.Stms[0].Results)) {
		return nil
	}
	sweep, ok := op.Body.Stms[0].Exp.(*ir.Sweep)
	if !ok || len(sweep.Scans)+len(sweep.Reduces) > 0 {
		return nil
	}
	column, elements := &ir.Operator{Commutative: op.Commutative}, map[ir.Name]ir.Param{}
	for i, neutral := range op.Neutral {
		if _, uniform := filledWith(neutral.Name); !uniform {
			return nil
		}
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
	for i, p := range column.Left {
		neutral, _ := filledWith(op.Neutral[i].Name)
		if p.Type.IsArray() {
			neutral = b.Let("", p.Type, &ir.Replicate{Value: neutral})
		}
		column.Neutral = append(column.Neutral, neutral)
	}
	return column
}

// FoldColumns scans or reduces each column of the arrays.
func FoldColumns(b *ir.Builder, column *ir.Operator, scan bool, arrays []ir.Atom) []ir.Atom {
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
		return Fold(b, column, scan, b.RowsAt(columns, j))
	})
	if scan {
		return transposed(folded)
	}
	return folded
}

// HistogramColumns makes the column one more index of a histogram.
func HistogramColumns(b *ir.Builder, target ir.Target, column *ir.Operator, arrays []ir.Atom) []ir.Atom {
	indices, values := arrays[:target.Rank], arrays[target.Rank:]
	shape := b.TypeOf(values[0]).Shape
	axis := b.Axis(b.Apply(prim.Mul, shape[0], shape[1]))
	results := b.Like(ir.Vars(target.Dests))
	b.Bind(results, &ir.Scatter{
		Targets: []ir.Target{{Dests: target.Dests, Rank: target.Rank + 1, Combine: ir.Copied(b, column)}},
		Axis:    axis,
		Body: b.Body(func() []ir.Atom {
			i, j := b.Apply(prim.Quot, axis.Index.Atom(), shape[1]), b.Apply(prim.Rem, axis.Index.Atom(), shape[1])
			return slices.Concat(b.RowsAt(indices, i), []ir.Atom{j}, b.RowsAt(values, i, j))
		}),
	})
	return ir.Atoms(results)
}

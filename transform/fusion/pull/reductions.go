package pull

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// Two kinds of reduction hide the table that they reduce, or its axes:
//
//	reduce (map2 (+)) zeros (map f xs)    becomes    t = map f xs; map (\j -> reduce (+) 0 t[:, j])
//	reduce (+) 0 (flatten t)              becomes    reduce (+) 0 (map (reduce (+) 0) t)
//
// Each then reads single elements of a table, by indices that take no division.

// exposer rewrites the reductions of one function.
type exposer struct {
	b    *ir.Builder
	defs uses.Definitions
	// whole has the arrays that are used other than by indexing and viewing.
	whole func() uses.Counts
}

// withExposedTables returns the very function if no reduction changes.
func withExposedTables(fun *ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	x, changed := exposer{b: ir.BuilderFor(fun, globals), defs: uses.Definitions{}}, false
	x.whole = sync.OnceValue(func() uses.Counts {
		return uses.In(ir.Without(fun.Body, func(stm *ir.Stm) bool {
			return ir.Is[*ir.Index](stm) || ir.Is[*ir.Reshape](stm) || ir.Is[*ir.Rearrange](stm)
		}))
	})
	ir.Each(fun.Body, func(stm *ir.Stm) {
		if ir.HasArray(stm.Results) {
			x.defs.Add(stm)
		}
	})
	var m *ir.Mapper
	m = ir.BodyMapper(func(body *ir.Body) *ir.Body {
		body = m.InBody(body)
		for at := len(body.Stms) - 1; at >= 0; at-- {
			if stms := x.reduction(body.Stms[at]); stms != nil {
				body, changed = &ir.Body{Stms: slices.Concat(body.Stms[:at], stms, body.Stms[at+1:]), Results: body.Results}, true
			}
		}
		return body
	})
	if body := m.Body(fun.Body); changed {
		return x.b.Finish(fun, body)
	}
	return fun
}

// reducesRows reports whether a statement is a reduction of arrays that are too large for a thread's registers.
func reducesRows(stm *ir.Stm) bool {
	e, ok := stm.Exp.(*ir.Sweep)
	return ok && len(e.Scans) == 0 && slices.ContainsFunc(stm.Results[:e.Folded()], func(p ir.Param) bool { return !cost.FitsPrivate(p.Type) })
}

// reduction returns what replaces a statement, or nil.
func (x exposer) reduction(stm *ir.Stm) []*ir.Stm {
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || len(e.Scans)+len(stm.Attrs) > 0 || len(e.Reduces) == 0 {
		return nil
	}
	defer x.b.Under(stm.Pos, stm.Certs)()
	rewrite := x.byRows
	if reducesRows(stm) {
		rewrite = x.byColumns
	}
	if stms := x.b.Collect(func() { ok = rewrite(stm, e) }); ok {
		return stms
	}
	return nil
}

// byColumns makes the rows of a reduction a table, and reduces each column. It reports whether
// the operators allow that, and the table has elements that can be pulled.
func (x exposer) byColumns(stm *ir.Stm, e *ir.Sweep) bool {
	b, folded := x.b, e.Folded()
	maker := &ir.Sweep{Axis: e.Axis, Body: e.Body}
	arrays := b.SweepResults(maker)[:folded]
	t := newTable(b, stm.Binding(slices.Concat(arrays, stm.Results[folded:]), maker))
	b.Emit(t.stm)
	if !isMovable(stm) || !ir.Any(e.Body, func(inner *ir.Stm) bool { return !effects.IsView(inner) && ir.HasArray(inner.Results) }) {
		return false
	}
	results := stm.Results
	for _, op := range e.Reduces {
		for _, part := range operators.Parts(op) {
			own := ir.Atoms(ir.Kept(arrays[:len(op.Neutral)], part))
			totals := x.columns(operators.Part(op, part), e.Axis.Size, own, nil)
			if totals == nil {
				return false
			}
			b.Define(ir.Kept(results[:len(op.Neutral)], part), totals...)
		}
		arrays, results = arrays[len(op.Neutral):], results[len(op.Neutral):]
	}
	for _, array := range t.stm.Results[:folded] {
		if array.Type.Rank() > 1 {
			b.Collect(func() { t.reader().element(array.Name, ir.Atoms(b.Like(array.Type.Shape))) })
		}
	}
	return !t.failed
}

// columns reduces arrays along their first dimension, at some indices of the others. It returns nil
// unless op comes down to an operator on scalars.
func (x exposer) columns(op *ir.Operator, size ir.Atom, arrays, at []ir.Atom) []ir.Atom {
	b := x.b
	if !ir.HasArray(op.Left) {
		return b.Reduce(size, ir.Copied(b, op), func(i ir.Atom) []ir.Atom { return b.RowsAt(arrays, append([]ir.Atom{i}, at...)...) })
	}
	var column *ir.Operator
	neutrals := b.Collect(func() { column = operators.Column(b, op, x.defs) })
	if column == nil {
		return nil
	}
	x.defs.Add(neutrals...)
	b.Emit(neutrals...)
	return b.Tabulate(op.Left[0].Type.Shape[0], func(j ir.Atom) []ir.Atom {
		return x.columns(column, size, arrays, append(slices.Clip(at), j))
	})
}

// byRows gives a reduction that reads a flattened table an axis for each dimension, and reports whether it is one.
func (x exposer) byRows(stm *ir.Stm, e *ir.Sweep) bool {
	var shape []ir.Atom
	tables := map[*ir.Stm]*ir.Stm{}
	for _, inner := range e.Body.Stms {
		if view := x.flattening(inner, e.Axis); view != nil {
			own := x.b.Lookup(ir.SourceOf(view.Exp, 0)).Type.Shape
			if shape == nil || slices.Equal(own, shape) {
				shape, tables[inner] = own, view
			}
		}
	}
	if shape == nil || len(stm.Results) > e.Folded() || ir.Contributes(stm) {
		return false
	}
	b := x.b
	var nest func(at []ir.Atom) []ir.Atom
	nest = func(at []ir.Atom) []ir.Atom {
		if len(at) < len(shape) {
			ops := make([]*ir.Operator, len(e.Reduces))
			for i, op := range e.Reduces {
				ops[i] = ir.Copied(b, op)
			}
			return b.Sweep(shape[len(at)], nil, ops, func(i ir.Atom) []ir.Atom { return nest(append(slices.Clip(at), i)) })
		}
		b.Define([]ir.Param{e.Axis.Index}, b.Ravel(at, shape))
		return b.Splice(b.Rebuild(e.Body, func(inner *ir.Stm) {
			if view := tables[inner]; view != nil {
				inner = inner.With(&ir.Index{Array: ir.SourceOf(view.Exp, 0), Slice: ir.Points(at)}).After(view.Certs)
			}
			b.Emit(inner)
		}))
	}
	b.Define(stm.Results, nest(nil)...)
	return true
}

// flattening returns the reshape through which a statement reads every element of a table in turn,
// if the table's code needs its indices: one that only reads at them is better pulled as it is.
func (x exposer) flattening(stm *ir.Stm, axis ir.Axis) *ir.Stm {
	read, ok := stm.Exp.(*ir.Index)
	if !ok || !effects.IsLoad(stm) || !ir.IsPoint(read.Slice, []ir.Atom{axis.Index.Atom()}) {
		return nil
	}
	view := x.defs[read.Array]
	if view == nil || !ir.Is[*ir.Reshape](view) || view.Results[0].Type.Shape[0] != axis.Size {
		return nil
	}
	table := x.b.Lookup(ir.SourceOf(view.Exp, 0))
	if !isTable(table) || regularity.IsSmall(table.Type.Shape[table.Type.Rank()-1]) {
		return nil
	}
	array, def := read.Array, view
	for def != nil && effects.IsView(def) && x.whole()[array] == 0 {
		array = ir.SourceOf(def.Exp, 0)
		def = x.defs[array]
	}
	if def == nil || !ir.Is[*ir.Sweep](def) || x.whole()[array] > 0 {
		return nil
	}
	if array != table.Name {
		return view
	}
	if code := elementOf(def, table.Name); code != nil && len(code.reads) > 0 &&
		!slices.ContainsFunc(code.reads, func(read *ir.Index) bool { return !ir.IsPoint(read.Slice, code.indices) }) {
		return nil
	}
	return view
}

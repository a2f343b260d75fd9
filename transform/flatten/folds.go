package flatten

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A map whose only dear statement is an irregular reduction of scalars need not be
// taken apart. The reduction becomes an ir.Fold, and the map's kernel shares out the
// long ones by itself, so the host never learns a width.

// asFold returns a reduction as a Fold, or nil if it cannot be one. Its operators
// must be the same at all points, but for their certificates.
func (f *flattener) asFold(stm *ir.Stm, differs func(ir.Name) bool) *ir.Stm {
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || ir.OperandCount(e.Reduces) != len(stm.Results) || ir.HasArray(stm.Results) || !f.callees.IsPlain(e) || ir.Contributes(e) {
		return nil
	}
	for _, op := range e.Reduces {
		if slices.ContainsFunc(ir.Free(op), func(name ir.Name) bool { return differs(name) && !f.b.Lookup(name).Type.Same(unit) }) {
			return nil
		}
	}
	return stm.With(&ir.Fold{Ops: e.Reduces, Axis: e.Axis, Body: e.Body})
}

// folder makes a Fold of the one wide statement of a nest.
type folder struct {
	*flattener
	wide   *ir.Stm
	inside variance.Inside
}

// replaceDear returns a body with its only statement that is not cheap replaced. It returns
// nil if there is no such statement, or no replacement.
func (d folder) replaceDear(body *ir.Body, replace func(*ir.Stm) *ir.Stm) *ir.Body {
	isDear := func(stm *ir.Stm) bool { return !d.isStraight(stm) }
	at := slices.IndexFunc(body.Stms, isDear)
	if at < 0 || slices.ContainsFunc(body.Stms[at+1:], isDear) {
		return nil
	}
	replaced := &ir.Body{Stms: slices.Clone(body.Stms), Results: body.Results}
	if replaced.Stms[at] = replace(body.Stms[at]); replaced.Stms[at] == nil {
		return nil
	}
	return replaced
}

// nest goes through the maps of which extraction makes one kernel.
func (d folder) nest(body *ir.Body) *ir.Body {
	if point := d.point(body); point != nil {
		return point
	}
	return d.replaceDear(body, func(stm *ir.Stm) *ir.Stm {
		if !ir.IsMap(stm.Exp) || len(stm.Attrs) > 0 || slices.ContainsFunc(body.Stms, ir.Is[*ir.If]) {
			return nil
		}
		// A thread may be left to loop over a constant size.
		if axis, inner := ir.AxisAndBody(stm.Exp); axis.Size.IsVar() && !d.inside[axis.Size.Name] {
			if inner = d.nest(inner); inner != nil {
				return over(stm, axis, inner)
			}
		}
		return nil
	})
}

// point goes through the branches of one point's code, which yields scalars.
func (d folder) point(body *ir.Body) *ir.Body {
	if slices.ContainsFunc(body.Results, func(a ir.Atom) bool { return d.b.TypeOf(a).IsArray() }) {
		return nil
	}
	return d.replaceDear(body, func(stm *ir.Stm) *ir.Stm {
		if stm == d.wide {
			return d.asFold(stm, d.inside.Has)
		}
		e, ok := stm.Exp.(*ir.If)
		if !ok {
			return nil
		}
		if arm := d.point(e.Then); arm != nil && d.callees.IsPlain(e.Else) {
			return stm.With(&ir.If{Cond: e.Cond, Then: arm, Else: e.Else})
		}
		if arm := d.point(e.Else); arm != nil && d.callees.IsPlain(e.Then) {
			return stm.With(&ir.If{Cond: e.Cond, Then: e.Then, Else: arm})
		}
		return nil
	})
}

// byFold emits a nest whose one wide statement can be a Fold, and reports whether it is one.
func (f *flattener) byFold(stm *ir.Stm, wide map[*ir.Stm]bool) bool {
	if len(wide) != 1 {
		return false
	}
	b, d := f.b, folder{f, slices.Collect(maps.Keys(wide))[0], variance.BoundIn(stm)}
	axis, body := ir.AxisAndBody(stm.Exp)
	folded := d.nest(body)
	if folded == nil || ir.Contributes(body) {
		return false
	}
	if !ir.IsMap(stm.Exp) {
		f.apartOnHost(stm)
		return true
	}
	f.changed = true
	f.note(stm, "reduces a short row in one thread, and shares a long one between many")
	row, _ := ir.AxisAndBody(d.wide.Exp)
	bound, known := f.boundOfAll(stm, []ir.Atom{row.Size})
	if !known {
		b.Emit(over(stm, axis, folded))
		return true
	}
	b.Bind(stm.Results, &ir.If{Cond: b.Apply(prim.Le, bound, ir.Int(f.piece)), Then: f.bodyOf(stm), Else: f.bodyOf(over(stm, axis, folded))})
	return true
}

// foldInColumns runs a Fold at each point of s, in a map of its own.
func (f *flattener) foldInColumns(s *space, fold *ir.Stm) {
	for i, column := range f.columns(s, func() []ir.Atom { f.b.Emit(fold); return ir.Atoms(fold.Results) }) {
		f.load(s, fold.Results[i], column)
	}
}

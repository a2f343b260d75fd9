package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// A statement that may fail leaves a body under a guard, so that it still runs
// only if the body does:
//
//	for i < n { m = ms[k]; ... }    =>    m = if 0 < n { ms[k] } else { 0 }; for i < n { ... }
//
// So does an array for which there may be no memory. Its stand-in is empty, so all that needs
// it goes under the same guard, and the body gets a view that has the sizes it expects:
//
//	for i < n { t: [k] = ...; ... }    =>    s, u: [s] = if 0 < n { k, ... } else { 0, [] }
//	                                         for i < n { t: [k] = u[0:k]; ... }

func (h *hoister) certainlyRuns(o *owner) bool {
	return o.cond == ir.Bool(o.wanted) && list.All(o.space, func(axis ir.Axis) bool { return h.isPositive(axis.Size) })
}

// runsAtTimes reports whether a body may run in some runs of the code around it, and not in
// others. Work that left it unguarded would then be done in all, however few need it.
func (h *hoister) runsAtTimes(o *owner) bool {
	return h.varies(o.cond) || slices.ContainsFunc(o.space, func(axis ir.Axis) bool { return h.varies(axis.Size) })
}

func (h *hoister) varies(a ir.Atom) bool { return a.Name > 0 && h.at(a.Name).varies }

// noteSpeculated tells of more than a few instructions that leave a body, which may not run, without a guard.
func (h *hoister) noteSpeculated(c candidate, o *owner) {
	if h.ctx.Explaining() && !c.guarded && !c.together && !h.certainlyRuns(o) && effects.Any(c.stm, looping|effects.Spawns) {
		h.ctx.Note(transform.Note{Pos: c.stm.Pos, Topic: transform.Versions, Text: "is computed once before the loop or map around it, even if that is empty"})
	}
}

// canGuard reports whether there is a condition to guard with. From an arm, that is
// only of use on the way out of a parallel body.
func (h *hoister) canGuard(o *owner) bool {
	return o.cond != (ir.Atom{}) && (o.nest != inArm || h.parallel > 0)
}

func (h *hoister) apply(o *owner, op prim.Op, t prim.Type, args ...ir.Atom) ir.Atom {
	result := ir.Param{Name: h.fresh(), Type: ir.Scalar(op.Result(t))}
	h.place(&ir.Stm{Exp: &ir.Apply{Op: op, Type: t, Args: args}, Results: []ir.Param{result}, Pos: o.stm.Pos})
	return result.Atom()
}

// runs computes whether the body runs at all.
func (h *hoister) runs(o *owner) ir.Atom {
	if o.runs != (ir.Atom{}) {
		return o.runs
	}
	if o.runs = o.cond; !o.wanted {
		o.runs = h.apply(o, prim.Not, prim.Bool, o.cond)
	}
	for _, n := range ir.Sizes(o.space) {
		t := h.typeOf(n).Elem
		o.runs = h.apply(o, prim.And, prim.Bool, o.runs, h.apply(o, prim.Lt, t, intOf(t, 0), n))
	}
	return o.runs
}

func (h *hoister) placeGuarded(stm *ir.Stm, o *owner) {
	runs := h.runs(o)
	if e, ok := stm.Exp.(*ir.Assert); ok {
		cond := h.apply(o, prim.Or, prim.Bool, h.apply(o, prim.Not, prim.Bool, runs), e.Cond)
		h.place(withExp(stm, &ir.Assert{Cond: cond, Message: e.Message, Values: e.Values}))
		return
	}
	branch, _ := h.guarded([]*ir.Stm{stm})
	branch.Exp.(*ir.If).Cond = runs
	h.place(branch)
}

// underOneGuard is guarded for the candidates that leave together, if there are any.
func (h *hoister) underOneGuard(moving []candidate) (branch *ir.Stm, views []*ir.Stm) {
	together := list.Filter(moving, func(c candidate) bool { return c.together })
	if together == nil {
		return nil, nil
	}
	return h.guarded(list.Map(together, func(c candidate) *ir.Stm { return c.stm }))
}

// maxStandIn is the largest constant size that a stand-in keeps.
const maxStandIn = 16

// guarded returns a branch, still without its condition, that runs the statements or else
// yields zeros and empty arrays. It binds their scalars, and the views bind their arrays.
func (h *hoister) guarded(stms []*ir.Stm) (branch *ir.Stm, views []*ir.Stm) {
	then, otherwise := ir.Rename(&ir.Body{Stms: stms}, h.fresh, nil), new(ir.Body)
	branch = &ir.Stm{Exp: &ir.If{Then: then, Else: otherwise}, Pos: stms[len(stms)-1].Pos}
	yield := func(result ir.Param, value, standIn ir.Atom) {
		branch.Results = append(branch.Results, result)
		then.Results, otherwise.Results = append(then.Results, value), append(otherwise.Results, standIn)
	}
	for i, stm := range stms {
		for k, result := range stm.Results {
			inner, zero := then.Stms[i].Results[k], ir.Const(prim.Value{Type: result.Type.Elem})
			if !result.Type.IsArray() {
				yield(result, inner.Atom(), zero)
				continue
			}
			array := ir.Param{Name: h.fresh(), Type: ir.Scalar(result.Type.Elem), Hint: result.Hint}
			standIn := ir.Param{Name: h.fresh(), Type: array.Type}
			view := &ir.Index{Array: array.Name}
			for d, size := range result.Type.Shape {
				own, empty := size, size
				if n, constant := size.Int(); !constant || n < 0 || n > maxStandIn {
					decided := ir.Param{Name: h.fresh(), Type: ir.Scalar(prim.I64)}
					own, empty = decided.Atom(), ir.Int(0)
					yield(decided, inner.Type.Shape[d], empty)
				}
				array.Type.Shape, standIn.Type.Shape = append(array.Type.Shape, own), append(standIn.Type.Shape, empty)
				view.Slice = append(view.Slice, ir.Span(ir.Int(0), size, ir.Int(1)))
			}
			yield(array, inner.Atom(), standIn.Atom())
			otherwise.Stms = append(otherwise.Stms, &ir.Stm{Exp: &ir.Replicate{Value: zero}, Results: []ir.Param{standIn}, Pos: stm.Pos})
			views = append(views, &ir.Stm{Exp: view, Results: []ir.Param{result}, Pos: stm.Pos})
		}
	}
	ir.EachParam(branch.Exp, func(p ir.Param) { *h.at(p.Name) = placement{param: &p, depth: h.depth + 1} })
	return branch, views
}

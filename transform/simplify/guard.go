package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A statement that may fail leaves a body under a guard, so that it still runs
// only if the body does:
//
//	for i < n { m = ms[k]; ... }    =>    m = if 0 < n { ms[k] } else { 0 }; for i < n { ... }

func (h *hoister) certainlyRuns(o *owner) bool {
	return o.cond == ir.Bool(o.wanted) && !slices.ContainsFunc(o.counts, func(n ir.Atom) bool { return !h.isPositive(n) })
}

// canGuard reports whether there is a condition to guard with, and stand-ins for
// the results. From an arm, that is only of use on the way out of a parallel body.
func (h *hoister) canGuard(stm *ir.Stm, o *owner) bool {
	if o.cond == (ir.Atom{}) || o.nest == inArm && h.parallel == 0 {
		return false
	}
	for i, result := range stm.Results {
		for _, size := range result.Type.Shape {
			if !h.isValidSize(size) && !binds(stm.Results[:i], size) {
				return false
			}
		}
	}
	return true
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
	for _, n := range o.counts {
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
	inner := withResults(stm, stm.Exp, ir.Renamer(h.fresh, nil).ParamList(stm.Results))
	h.depth++
	for i := range inner.Results {
		*h.at(inner.Results[i].Name) = placement{param: &inner.Results[i], depth: h.depth}
	}
	h.depth--
	then := &ir.Body{Stms: []*ir.Stm{inner}, Results: ir.Atoms(inner.Results)}
	h.place(&ir.Stm{Exp: &ir.If{Cond: runs, Then: then, Else: h.standIns(stm)}, Results: stm.Results, Pos: stm.Pos})
}

// standIns yields zeros of the statement's types. No result depends on them, but other
// hoisted statements may compute with them.
func (h *hoister) standIns(stm *ir.Stm) *ir.Body {
	body := new(ir.Body)
	sizes := map[ir.Name]ir.Atom{}
	for _, result := range stm.Results {
		value := ir.Const(prim.Value{Type: result.Type.Elem})
		if result.Type.IsArray() {
			blank := []ir.Param{{Name: h.fresh(), Type: ir.Substituter(sizes).Type(result.Type)}}
			*h.at(blank[0].Name) = placement{param: &blank[0], depth: h.depth + 1}
			body.Stms = append(body.Stms, &ir.Stm{Exp: &ir.Replicate{Value: value}, Results: blank, Pos: stm.Pos})
			value = blank[0].Atom()
		}
		sizes[result.Name] = value
		body.Results = append(body.Results, value)
	}
	return body
}

package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A branch or loop that adds nothing but checks to an array passes on their certificate instead,
// since under a map it would copy the array:
//
//	b = if c then (a after ok) else a        becomes        u = if c then ok else ();  b = a after u

// beforeChecks returns the value that a rewritten body yields under another name, and the
// certificates for which it does so.
func (r *rewriter) beforeChecks(yielded ir.Atom) (value ir.Atom, certs []ir.Name) {
	if v := r.lookup(yielded.Name); v.forwarded {
		return v.value, v.certs
	}
	if e, def := definition[*ir.Identity](r, yielded.Name); def != nil {
		return e.Value, def.Certs
	}
	return yielded, nil
}

// yieldingChecks returns a body that yields a unit with some certificates as result i.
func (r *rewriter) yieldingChecks(body *ir.Body, i int, certs []ir.Name) *ir.Body {
	passed := r.freshUnit()
	stm := &ir.Stm{Certs: certs, Exp: &ir.Identity{Value: ir.UnitAtom()}, Results: []ir.Param{passed}, Pos: r.pos}
	return &ir.Body{Stms: append(slices.Clip(body.Stms), stm), Results: replaced(body.Results, i, passed.Atom())}
}

func (r *rewriter) freshUnit() ir.Param { return ir.Param{Name: r.fresh(), Type: ir.Scalar(prim.Unit)} }

func replaced[T any](all []T, i int, one T) []T {
	return slices.Replace(slices.Clone(all), i, i+1, one)
}

// keepWithChecks keeps a statement whose result i has become the certificate of an array from outside.
func (r *rewriter) keepWithChecks(stm *ir.Stm, e ir.Exp, i int, array ir.Atom) bool {
	passed := r.freshUnit()
	r.keep(stm.Binding(replaced(stm.Results, i, passed), e))
	return r.forward(&stm.Results[i], array, []ir.Name{passed.Name})
}

func (r *rewriter) liftCheckedResult(stm *ir.Stm, e *ir.If) bool {
	for i, p := range stm.Results {
		if !p.IsArray() || e.Then.Results[i] == e.Else.Results[i] {
			continue
		}
		array, ifSo := r.beforeChecks(e.Then.Results[i])
		if other, ifNot := r.beforeChecks(e.Else.Results[i]); other == array && r.typeOf(array).Same(p.Type) {
			return r.keepWithChecks(stm, &ir.If{Cond: e.Cond, Then: r.yieldingChecks(e.Then, i, ifSo), Else: r.yieldingChecks(e.Else, i, ifNot)}, i, array)
		}
	}
	return false
}

func (r *rewriter) liftCheckedState(stm *ir.Stm) bool {
	init, state, body := ir.LoopOf(stm.Exp)
	for i, p := range state {
		if !p.IsArray() || p.Type.HasSizeIn(state) {
			continue
		}
		if array, certs := r.beforeChecks(body.Results[i]); array == p.Atom() && len(certs) > 0 {
			earlier := r.freshUnit()
			body = r.yieldingChecks(body, i, append(slices.Clip(certs), earlier.Name))
			body.Stms = slices.Insert(body.Stms, 0, &ir.Stm{Certs: []ir.Name{earlier.Name}, Exp: &ir.Identity{Value: init[i]}, Results: state[i : i+1 : i+1], Pos: r.pos})
			loop := ir.WithState(stm.Exp, replaced(init, i, ir.UnitAtom()), replaced(state, i, earlier), body, nil)
			return r.keepWithChecks(stm, loop, i, init[i])
		}
	}
	return false
}

package views

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
)

// junctionsFor returns junctions for the arrays that a branch or loop may pass as scalars.
func (r *rewriter) junctionsFor(stm *ir.Stm, params []ir.Param, bodies ...*ir.Body) junctions {
	js := make(junctions, len(params))
	if !slices.ContainsFunc(params, r.selects) {
		return js
	}
	bound, newest := map[ir.Name]bool{}, ir.Name(r.b.Names())
	for _, p := range params {
		bound[p.Name] = true
	}
	if e, ok := stm.Exp.(*ir.For); ok {
		bound[e.Index.Name] = true
	}
	for _, body := range bodies {
		for _, inner := range body.Stms {
			for _, p := range inner.Results {
				bound[p.Name] = true
			}
		}
	}
	isFixed := func(a ir.Atom) bool { return !bound[a.Name] && a.Name <= newest }
	isLocal := func(array ir.Name) bool { return !isFixed(ir.Var(array)) || r.overwrites(stm, array) }
	for i, p := range params {
		if r.selects(p) {
			js[i] = &junction{elem: p.Type.Elem, isLocal: isLocal, isFixed: isFixed, padding: r.paddingIn(stm, i)}
		}
	}
	return js
}

// overwrites reports whether a statement may consume an array from outside it. If one arm
// of a branch does so and the other yields the array, it lives on only in the branch's results.
func (r *rewriter) overwrites(stm *ir.Stm, array ir.Name) bool {
	classes := r.classes()
	return classes.Consumed(array) && array <= r.lastOriginal &&
		slices.ContainsFunc(alias.Consumed(stm, r.funs), func(other ir.Name) bool { return classes.Class(other) == classes.Class(array) })
}

func (r *rewriter) branch(stm *ir.Stm, e *ir.If) {
	js := r.junctionsFor(stm, stm.Results, e.Then, e.Else)
	var choices [2][]choice
	var arms [2]*ir.Body
	for side, arm := range ir.ArmsOf(e) {
		forget := r.assume(e.Cond, side == 0)
		arms[side] = r.b.Nested(func() []ir.Atom {
			r.statements(arm)
			choices[side] = r.describeAll(js, arm.Results)
			return arm.Results
		})
		forget()
	}
	for i := range js {
		// The longer choice goes first and so keeps its tags, as the rest of a long match does.
		longer, shorter := choices[0][i], choices[1][i]
		if len(longer.views) < len(shorter.views) {
			longer, shorter = shorter, longer
		}
		js.admitAt(i, longer)
		js.admitAt(i, shorter)
	}
	js.dropPointless()
	// What an arm yields is known only once both have been seen.
	for side, arm := range arms {
		arms[side] = r.b.Nested(func() []ir.Atom { return r.sendAll(js, r.b.Splice(arm), choices[side]) })
	}
	r.finish(stm, js, &ir.If{Cond: e.Cond, Then: arms[0], Else: arms[1]})
}

func (r *rewriter) assume(cond ir.Atom, holds bool) (forget func()) {
	if _, isKnown := r.assumed[cond]; isKnown {
		return func() {}
	}
	r.assumed[cond] = holds
	return func() { delete(r.assumed, cond) }
}

// finish emits what has become of a branch or loop.
func (r *rewriter) finish(stm *ir.Stm, js junctions, e ir.Exp) {
	results, choices := r.receiveAll(js, stm.Results)
	if len(results) > 0 {
		r.b.Emit(stm.Binding(results, e))
	}
	r.defineAll(js, stm.Results, choices, stm.Certs)
}

// maxSearches bounds the loops around one another whose bodies are each rewritten several times.
const maxSearches = 6

// loop rewrites the body for the views that the state is known to be, until that brings no new ones.
func (r *rewriter) loop(stm *ir.Stm) {
	if guarded := r.guarded(stm); guarded != nil {
		r.branch(guarded, guarded.Exp.(*ir.If))
		return
	}
	init, state, body := ir.LoopOf(stm.Exp)
	js := make(junctions, len(state))
	if r.searches < maxSearches {
		js = r.junctionsFor(stm, state, body)
	}
	if js.any() {
		r.searches++
		defer func() { r.searches-- }()
	}
	defer func(was bool) { r.isRepeated = was }(r.isRepeated)
	r.isRepeated = true

	first := r.describeAll(js, init)
	js.admit(first)
	for changed, hadChanged := true, r.changed; changed; {
		r.changed = hadChanged
		binders, choices := r.receiveAll(js, state)
		next := r.b.Nested(func() []ir.Atom {
			r.defineAll(js, state, choices, nil)
			r.statements(body)
			choices = r.describeAll(js, body.Results)
			changed = js.admit(choices)
			return r.sendAll(js, body.Results, choices)
		})
		if !changed {
			moved := func(cond int) int { return ir.Position(binders, state[cond].Name) }
			r.finish(stm, js, ir.WithState(stm.Exp, r.sendAll(js, init, first), binders, next, moved))
		}
	}
}

package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// If a loop swaps or rotates the arrays that it updates, no chain leads from one to its next value:
//
//	for i < n, state a, b { yield b, a with [i] = x }
//
// So each array stays in its slot, and the state has a phase that says which is which:
//
//	for i < n, state a, b, phase { if phase == 0 then (a with [i] = x, b, 1) else (a, b with [i] = x, 0) }
//	if phase == 0 then (a, b) else (b, a)

const (
	// maxPaths bounds the copies of the end of a loop's body.
	maxPaths = 12
	// maxPhased bounds the statements of all the copies. A second derivative multiplies them again.
	maxPhased, maxPhasedIfNested = 1000, 100
	// reordering is the attribute of the branch after such a loop, until its results are copied.
	reordering = "reordering"
)

// exchanger restates one loop.
type exchanger struct {
	emitter
	state []ir.Param
	// slots are the positions of the arrays that may be exchanged.
	slots []int
	// origins gives the state variable whose memory an array has, unless it was made anew.
	origins map[ir.Name]ir.Name
	// phases has the orders that the loop reaches. An order gives the slot of each state variable.
	phases [][]int
	paths  int
	failed bool
}

// withoutExchanges takes a body whose active names are marked, and marks the new ones.
func (r *puller) withoutExchanges(body *ir.Body) *ir.Body {
	changed := false
	phased := r.rewritten(body, func(stm *ir.Stm) bool {
		done := r.emitPhased(stm)
		changed = changed || done
		return done
	})
	if !changed {
		return body
	}
	// The results of a reordering alias each other, unless an outer loop took it into its phases.
	body = r.rewritten(phased, func(stm *ir.Stm) bool {
		if stm.HasAttr(reordering) {
			r.Define(stm.Results, r.Copies(r.LetAll(r.Like(ir.Atoms(stm.Results)), stm.Exp))...)
		}
		return stm.HasAttr(reordering)
	})
	r.markBody(body)
	return body
}

// exchangeable returns the positions of the arrays that a loop consumes without a chain.
func (r *puller) exchangeable(stm *ir.Stm) []int {
	init, state, _ := ir.LoopOf(stm.Exp)
	arrays := list.Positions(state, isArray)
	if len(arrays) < 2 || !r.matters(stm) {
		return nil
	}
	consumed := alias.Consumed(stm, r.program.signatures)
	return list.Filter(arrays, func(i int) bool {
		return slices.Contains(consumed, init[i].Name) && !state[i].Type.HasSizeIn(state) && r.linkOf(stm, i).consumed == 0
	})
}

// emitPhased reports whether a statement is a loop that it could restate.
func (r *puller) emitPhased(stm *ir.Stm) bool {
	slots := r.exchangeable(stm)
	if len(slots) < 2 {
		return false
	}
	init, state, body := ir.LoopOf(stm.Exp)
	x := &exchanger{emitter: r.emitter, state: state, slots: slots, origins: map[ir.Name]ir.Name{}, phases: [][]int{ir.InOrder(len(state))}}
	for _, p := range ir.Permuted(state, slots) {
		x.origins[p.Name] = p.Name
	}
	var arms []*ir.Body
	for k := 0; k < len(x.phases) && !x.failed; k++ {
		arm := ir.Renamed(x.Builder, body, ir.Bindings(state, ir.Atoms(ir.Permuted(state, x.phases[k]))))
		arms = append(arms, x.Nested(func() []ir.Atom { return x.settle(arm) }))
	}
	if x.failed || len(x.phases) == 1 || !r.affords(arms) {
		return false
	}

	phase, last := x.Param("phase", ir.Scalar(prim.I64)), x.Param("phase", ir.Scalar(prim.I64))
	body = x.Nested(func() []ir.Atom { return x.LetAll(x.nextState(), x.byPhase(phase.Atom(), 0, arms, x.nextState)) })
	results := slices.Clone(stm.Results)
	moved := list.Filter(slots, func(i int) bool { return !list.All(x.phases, func(order []int) bool { return order[i] == i }) })
	for _, i := range moved {
		results[i] = x.Param(results[i].Hint, results[i].Type)
	}
	loop := ir.WithState(stm.Exp, append(slices.Clip(init), ir.Int(0)), append(slices.Clip(state), phase), body, func(cond int) int { return cond })
	x.Emit(stm.Binding(append(results, last), loop))

	ordered := ir.Permuted(stm.Results, moved)
	arms = list.Map(x.phases, func(order []int) *ir.Body {
		return &ir.Body{Results: ir.Atoms(ir.Permuted(results, ir.Permuted(order, moved)))}
	})
	choice := x.byPhase(last.Atom(), 0, arms, func() []ir.Param { return x.Like(ir.Atoms(ordered)) })
	x.Emit(&ir.Stm{Exp: choice, Results: ordered, Pos: stm.Pos, Attrs: []string{reordering}})
	return true
}

func (r *puller) affords(arms []*ir.Body) bool {
	left := maxPhased
	if r.program.nested {
		left = maxPhasedIfNested
	}
	for _, arm := range arms {
		left -= cost.SizeOf(arm).Statements
	}
	return left >= 0
}

// nextState declares variables for what an iteration yields.
func (x *exchanger) nextState() []ir.Param {
	return append(x.Instances(x.state, map[ir.Name]ir.Atom{}), x.Param("phase", ir.Scalar(prim.I64)))
}

// byPhase returns a branch to the arm of a phase, which is at least first. It emits the condition.
func (x *exchanger) byPhase(phase ir.Atom, first int, arms []*ir.Body, binders func() []ir.Param) *ir.If {
	rest := arms[first+1]
	if first+2 < len(arms) {
		rest = x.Nested(func() []ir.Atom { return x.LetAll(binders(), x.byPhase(phase, first+1, arms, binders)) })
	}
	return &ir.If{Cond: x.Apply(prim.Eq, phase, ir.Int(int64(first))), Then: arms[first], Else: rest}
}

// settle emits the rest of an iteration, and returns its results in their slots, and the next
// phase. What follows a branch whose arms differ in their order moves into both.
func (x *exchanger) settle(body *ir.Body) []ir.Atom {
	for k, stm := range body.Stms {
		if x.failed || x.trace(stm) {
			x.Emit(stm)
			continue
		}
		e, rest := stm.Exp.(*ir.If), &ir.Body{Stms: body.Stms[k+1:], Results: body.Results}
		continued := func(arm *ir.Body) *ir.Body {
			return x.Nested(func() []ir.Atom { return x.settle(x.joined(arm, stm.Results, rest)) })
		}
		defer x.Under(stm.Pos, stm.Certs)()
		return x.LetAll(x.nextState(), &ir.If{Cond: e.Cond, Then: continued(e.Then), Else: continued(e.Else)})
	}
	order := x.orderOf(body.Results)
	if x.paths++; order == nil || x.paths > maxPaths {
		x.failed = true
		return nil
	}
	phase := slices.IndexFunc(x.phases, func(known []int) bool { return slices.Equal(known, order) })
	if phase < 0 {
		phase, x.phases = len(x.phases), append(x.phases, order)
	}
	return append(ir.Permuted(body.Results, ir.Inverse(order)), ir.Int(int64(phase)))
}

// joined returns an arm followed by a copy of the body that takes its results.
func (x *exchanger) joined(arm *ir.Body, binders []ir.Param, rest *ir.Body) *ir.Body {
	return x.Nested(func() []ir.Atom {
		values := ir.Bindings(binders, x.Splice(arm))
		// A unit may be a certificate, which must be a name.
		for _, p := range list.Filter(binders, isUnit) {
			values[p.Name] = x.Alias(values[p.Name])
		}
		return x.Inline(rest, values)
	})
}

// orderOf returns the slot of each result, or nil unless all differ and have the right types.
func (x *exchanger) orderOf(results []ir.Atom) []int {
	order := ir.InOrder(len(results))
	for _, i := range x.slots {
		if slot := ir.Position(x.state, x.origins[results[i].Name]); slot >= 0 && x.state[slot].Type.Same(x.state[i].Type) {
			order[i] = slot
		}
	}
	if len(list.Set(order)) < len(order) {
		return nil
	}
	return order
}

// trace finds the origins of a statement's results. It fails for a branch whose arms disagree.
// They only guide the choice of slots: any order leaves the loop's values as they are.
func (x *exchanger) trace(stm *ir.Stm) bool {
	init, state, body := ir.LoopOf(stm.Exp)
	switch {
	case !ir.HasArray(stm.Results):
	case body != nil:
		for i, p := range state {
			x.origins[p.Name] = x.origins[init[i].Name]
		}
		agrees := list.All(body.Stms, x.trace)
		for i, p := range state {
			if agrees && x.origins[body.Results[i].Name] == x.origins[p.Name] {
				x.origins[stm.Results[i].Name] = x.origins[p.Name]
			}
		}
	case ir.Is[*ir.If](stm):
		return list.All(ir.ArmsOf(stm.Exp), func(arm *ir.Body) bool { return x.traceArm(arm, stm.Results) })
	default:
		for i, p := range stm.Results {
			x.origins[p.Name] = x.origins[x.linkOf(stm, i).consumed]
		}
	}
	return true
}

func (x *exchanger) traceArm(arm *ir.Body, results []ir.Param) bool {
	if !list.All(arm.Stms, x.trace) {
		return false
	}
	for i, p := range results {
		switch origin, other := x.origins[arm.Results[i].Name], x.origins[p.Name]; {
		case other == 0:
			x.origins[p.Name] = origin
		case origin != 0 && origin != other:
			return false
		}
	}
	return true
}

package exchange

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// maxPaths bounds the copies of the end of a loop's body.
const maxPaths = 12

// Rules say which loops to restate.
type Rules struct {
	// Slots returns the positions in a loop's state of the arrays that may be exchanged.
	Slots func(loop *ir.Stm) []int
	// Source returns the array whose place a result takes, or zero. The statement is no branch or loop.
	Source func(stm *ir.Stm, result int) ir.Name
	// MaxStatements bounds those of all the copies of one body.
	MaxStatements int
}

// Restate rewrites the loops at any depth of a body, or returns the very body if there are none.
func (r Rules) Restate(ctx *transform.Context, b *ir.Builder, body *ir.Body) *ir.Body {
	changed := false
	phased := b.RewriteOutwards(body, func(stm *ir.Stm) bool {
		_, state, _ := ir.LoopOf(stm.Exp)
		done := len(state) > 1 && r.emitPhased(b, stm)
		changed = changed || done
		return done
	})
	if !changed {
		return body
	}
	// The results of a reordering alias each other, unless an outer loop took it into its phases.
	return b.RewriteOutwards(phased, func(stm *ir.Stm) bool {
		e, isBranch := stm.Exp.(*ir.If)
		if isBranch && e.Reorders {
			ctx.Note(transform.Note{Pos: stm.Pos, Topic: transform.Copies, IsGain: true, Text: "leaves the arrays that it swaps where they are, and may copy them once at the end"})
			b.Define(stm.Results, b.Copies(b.LetAll(b.Like(ir.Atoms(stm.Results)), &ir.If{Cond: e.Cond, Then: e.Then, Else: e.Else}))...)
		}
		return isBranch && e.Reorders
	})
}

// exchanger restates one loop.
type exchanger struct {
	Rules
	*ir.Builder
	state []ir.Param
	// slots are the positions of the arrays that may be exchanged.
	slots []int
	// origins gives the state variable whose memory an array has, unless it was made anew.
	origins map[ir.Name]ir.Name
	// passedOn returns the arrays of the code at hand whose places may become those of the next state.
	passedOn func() map[ir.Name]bool
	// phases has the orders that the loop reaches. An order gives the slot of each state variable.
	phases [][]int
	// made has, for each path through the body, the positions of the arrays that it always makes anew.
	made   [][]int
	failed bool
}

// emitPhased reports whether it could restate a loop.
func (r Rules) emitPhased(b *ir.Builder, stm *ir.Stm) bool {
	slots := r.Slots(stm)
	if len(slots) < 2 {
		return false
	}
	init, state, body := ir.LoopOf(stm.Exp)
	x := &exchanger{Rules: r, Builder: b, state: state, slots: slots, origins: map[ir.Name]ir.Name{}, phases: [][]int{ir.InOrder(len(state))}}
	for _, p := range ir.Permuted(state, slots) {
		x.origins[p.Name] = p.Name
	}
	var arms []*ir.Body
	for k := 0; k < len(x.phases) && !x.failed; k++ {
		arm := ir.Renamed(x.Builder, body, ir.Bindings(state, ir.Atoms(ir.Permuted(state, x.phases[k]))))
		arms = append(arms, x.Nested(func() []ir.Atom { return x.settle(arm) }))
	}
	moved := list.Filter(slots, func(i int) bool { return !list.All(x.phases, func(order []int) bool { return order[i] == i }) })
	// A trip that makes one of the arrays pays for a copy of the others.
	isPaid := func(made []int) bool { return len(list.Without(moved, made...)) < len(moved) }
	if x.failed || len(moved) == 0 || list.All(x.made, isPaid) || !r.affords(arms) {
		return false
	}

	phase, last := x.Param("phase", ir.Scalar(prim.I64)), x.Param("phase", ir.Scalar(prim.I64))
	present, final := phase.Atom, last.Atom
	// Phases that go round follow from the trips, so the host knows the last without asking the device.
	if e, counts := stm.Exp.(*ir.For); counts && goRound(arms) {
		count := func(n int) ir.Atom { return ir.Const(prim.IntValue(e.Index.Type.Elem, int64(n))) }
		after := func(trips ir.Atom) ir.Atom { return x.Convert(prim.I64, x.Apply(prim.Rem, trips, count(len(arms)))) }
		present = func() ir.Atom { return after(e.Index.Atom()) }
		final = func() ir.Atom { return after(x.Apply(prim.Max, e.Trips, count(0))) }
	}
	body = x.Nested(func() []ir.Atom { return x.LetAll(x.nextState(), x.byPhase(present(), 0, arms, x.nextState)) })
	results := slices.Clone(stm.Results)
	for _, i := range moved {
		results[i] = x.Param(results[i].Hint, results[i].Type)
	}
	loop := ir.WithState(stm.Exp, append(slices.Clip(init), ir.Int(0)), append(slices.Clip(state), phase), body, nil)
	x.Emit(stm.Binding(append(results, last), loop))

	ordered := ir.Permuted(stm.Results, moved)
	arms = list.Map(x.phases, func(order []int) *ir.Body {
		return &ir.Body{Results: ir.Atoms(ir.Permuted(results, ir.Permuted(order, moved)))}
	})
	choice := x.byPhase(final(), 0, arms, func() []ir.Param { return x.Like(ir.Atoms(ordered)) })
	choice.Reorders = true
	x.Emit(&ir.Stm{Exp: choice, Results: ordered, Pos: stm.Pos})
	return true
}

// goRound reports whether each phase is always followed by the next, and the last by the first.
func goRound(arms []*ir.Body) bool {
	for k, arm := range arms {
		if !arm.Results[len(arm.Results)-1].Is(int64((k + 1) % len(arms))) {
			return false
		}
	}
	return true
}

func (r Rules) affords(arms []*ir.Body) bool {
	left := r.MaxStatements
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
	x.passedOn = sync.OnceValue(func() map[ir.Name]bool {
		return alias.TrailsIn(body, x.Source).Behind(ir.NamesOf(ir.Permuted(body.Results, x.slots)))
	})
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
	order, made := x.orderOf(body.Results)
	if x.made = append(x.made, made); order == nil || len(x.made) > maxPaths {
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
		for _, p := range list.Filter(binders, func(p ir.Param) bool { return p.Type.Elem == prim.Unit }) {
			values[p.Name] = x.Alias(values[p.Name])
		}
		return x.Inline(rest, values)
	})
}

// orderOf returns the slot of each result, or nil unless all differ and have the right types. It
// also returns the results that were made anew, which get the slots that the others leave.
func (x *exchanger) orderOf(results []ir.Atom) (order, made []int) {
	order, free := ir.InOrder(len(results)), x.slots
	take := func(i, slot int) { order[i], free = slot, list.Without(free, slot) }
	fits := func(i, slot int) bool {
		return slices.Contains(free, slot) && x.state[slot].Type.Same(x.state[i].Type)
	}
	for _, i := range x.slots {
		if slot := ir.Position(x.state, x.origins[results[i].Name]); fits(i, slot) {
			take(i, slot)
		} else {
			made = append(made, i)
		}
	}
	for _, i := range made {
		choices := append([]int{i}, free...)
		at := slices.IndexFunc(choices, func(slot int) bool { return fits(i, slot) })
		if at < 0 {
			return nil, nil
		}
		take(i, choices[at])
	}
	return order, made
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
		for _, i := range list.Positions(stm.Results, ir.Param.IsArray) {
			x.origins[stm.Results[i].Name] = x.origins[x.Source(stm, i)]
		}
	}
	return true
}

func (x *exchanger) traceArm(arm *ir.Body, results []ir.Param) bool {
	if !list.All(arm.Stms, x.trace) {
		return false
	}
	for i, p := range results {
		origin, other := x.origins[arm.Results[i].Name], x.origins[p.Name]
		if origin == 0 || origin == other {
			continue
		}
		isRival := func(q ir.Param) bool { return x.origins[q.Name] == origin && x.passedOn()[q.Name] }
		if (other != 0 || slices.ContainsFunc(results, isRival)) && x.passedOn()[p.Name] {
			return false
		}
		x.origins[p.Name] = origin
	}
	return true
}

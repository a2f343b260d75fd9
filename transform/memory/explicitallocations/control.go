package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
)

// decided is how a branch or loop passes on an array whose place it decides.
// Inside a kernel it copies nothing to make it row-major.
func (a *allocator) decided() passing {
	if a.kernel != nil {
		return strided
	}
	return contiguous
}

// copiesArms reports whether a branch in a kernel copies to one place for its
// result. It can pass on device blocks alone, and only in a thread.
func (a *allocator) copiesArms(result ir.Type, arms ...ir.Atom) bool {
	return a.kernel != nil && a.kernel.usesPrivate && (a.kernel.group || cost.FitsPrivate(result) ||
		slices.ContainsFunc(arms, func(arm ir.Atom) bool {
			block := a.home(arm).Block
			return a.b.Lookup(block).Type.Space != ir.Device || a.kernel.givenBlocks[block]
		}))
}

func (a *allocator) branch(stm *ir.Stm, e *ir.If) {
	arms := []*ir.Body{a.body(e.Then), a.body(e.Else)}
	yields := [2][]ir.Atom{}
	// finish appends to both arms whatever yields result i.
	finish := func(i int, yield func(value ir.Atom) []ir.Atom) {
		for side, arm := range arms {
			arm.Stms = append(arm.Stms, a.b.Collect(func() { yields[side] = append(yields[side], yield(arm.Results[i])...) })...)
		}
	}
	var results []ir.Param
	for i, p := range stm.Results {
		then, otherwise := e.Then.Results[i], e.Else.Results[i]
		switch {
		case !p.Type.IsArray() || a.home(then).Same(a.home(otherwise)):
			if p.Type.IsArray() {
				p.Home = a.home(then)
			}
			results = append(results, p)
			finish(i, func(value ir.Atom) []ir.Atom { return []ir.Atom{value} })
		case a.copiesArms(p.Type, then, otherwise):
			p.Home = a.fresh(p, nil)
			results = append(results, p)
			finish(i, func(value ir.Atom) []ir.Atom { return []ir.Atom{a.copyTo(p.Home, value)} })
		default:
			how := a.decided()
			if how == contiguous && len(a.home(then).Offset.Terms)+len(a.home(otherwise).Offset.Terms) == 0 {
				how = whole
			}
			results = append(results, a.receive(p, how)...)
			finish(i, func(value ir.Atom) []ir.Atom { return a.send(value, how) })
		}
	}
	arms[0].Results, arms[1].Results = yields[0], yields[1]
	a.emit(stm, &ir.If{Cond: e.Cond, Then: arms[0], Else: arms[1]}, results...)
}

// carriage says how a loop carries a state variable to the next iteration.
type carriage int

const (
	// inPlace is for scalars, and arrays that the body only updates.
	inPlace carriage = iota
	// buffered copies the array to a buffer that the loop has for it.
	buffered
	// passed passes the array's place along with it.
	passed
	// swapped has two buffers, which take turns; see swap.go.
	swapped
)

func (a *allocator) carriages(state []ir.Param, body *ir.Body) []carriage {
	moving := passed
	if a.kernel != nil && !slices.ContainsFunc(state, func(p ir.Param) bool { return a.kernel.inside.Varies(p.Type) }) {
		moving = buffered
	}
	carriages := make([]carriage, len(state))
	for i, p := range state {
		if p.Type.IsArray() && !a.origins.Keeps(state, body, i) {
			carriages[i] = moving
		}
	}
	return carriages
}

func (a *allocator) loop(stm *ir.Stm) {
	oldInit, oldState, oldBody := ir.LoopOf(stm.Exp)
	carriages := a.carriages(oldState, oldBody)
	var init []ir.Atom
	var state, results []ir.Param
	moved := make([]int, len(oldState))
	swaps := make([]swap, len(oldState))
	for i, p := range oldState {
		moved[i] = len(state)
		value := oldInit[i]
		if carriages[i] == buffered {
			swaps[i] = swap{state: p, maker: a.maker(oldState, oldBody, i)}
		}
		if swaps[i].maker != nil {
			values, variables, yielded := a.startSwap(&swaps[i], value, stm.Results[i])
			carriages[i], init, state, results = swapped, append(init, values...), append(state, variables...), append(results, yielded...)
			continue
		}
		if carriages[i] == passed {
			init = append(init, a.send(value, a.decided())...)
			state = append(state, a.receive(p, a.decided())...)
			results = append(results, a.receive(stm.Results[i], a.decided())...)
			continue
		}
		if carriages[i] == buffered {
			value = a.copyTo(a.fresh(p, nil), value)
		}
		if p.Type.IsArray() {
			p.Home = a.home(value)
			a.b.Declare(p)
		}
		init, state, results = append(init, value), append(state, p), append(results, at(stm.Results[i], p.Home))
	}
	body := a.b.Body(func() (next []ir.Atom) {
		a.swappingStatements(oldBody, swaps)
		for i, value := range a.refillBuffers(oldState, carriages, oldBody.Results) {
			switch carriages[i] {
			case passed:
				next = append(next, a.send(value, a.decided())...)
			case swapped:
				next = append(next, a.finishSwap(swaps[i], value)...)
			case inPlace, buffered:
				next = append(next, value)
			}
		}
		return next
	})
	a.emit(stm, ir.WithState(stm.Exp, init, state, body, func(cond int) int { return moved[cond] }), results...)
}

// refillBuffers copies the next state to the loop's buffers. What may be in one
// of them already is first moved out of the way.
func (a *allocator) refillBuffers(state []ir.Param, carriages []carriage, next []ir.Atom) []ir.Atom {
	next = slices.Clone(next)
	buffers := map[ir.Name]bool{}
	var refill []int
	for i, p := range state {
		if carriages[i] == buffered {
			buffers[a.home(p.Atom()).Block] = true
			if !a.home(next[i]).Same(a.home(p.Atom())) {
				refill = append(refill, i)
			}
		}
	}
	for _, i := range refill {
		if block := a.home(next[i]).Block; buffers[block] || a.kernel.passedBlocks[block] {
			next[i] = a.copyOf(next[i])
		}
	}
	for _, i := range refill {
		next[i] = a.copyTo(a.home(state[i].Atom()), next[i])
	}
	return next
}

package explicitallocations

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
)

// copiesArms reports whether a branch in a kernel copies to one place for its
// result. It can pass on device blocks alone, and only in a thread.
func (a *allocator) copiesArms(result ir.Type, arms ...ir.Atom) bool {
	return a.kernel != nil && a.kernel.usesPrivate && (a.kernel.group || cost.FitsPrivate(result) ||
		slices.ContainsFunc(arms, func(arm ir.Atom) bool { return !a.isPassable(a.home(arm).Block) }))
}

// isUnwritten reports whether an arm of a branch makes an array and writes nothing to it.
func isUnwritten(e *ir.If, array ir.Atom) bool {
	makes := func(stm *ir.Stm) bool { return ir.Is[*ir.Scratch](stm) && stm.Results[0].Name == array.Name }
	return slices.ContainsFunc(e.Then.Stms, makes) || slices.ContainsFunc(e.Else.Stms, makes)
}

// isPadded reports whether a branch in a kernel makes result i in one arm, and leaves it unwritten
// in the other. One block then does for both. The last name from before the branch is newest.
func (a *allocator) isPadded(e *ir.If, i int, newest ir.Name) bool {
	then, otherwise := e.Then.Results[i], e.Else.Results[i]
	isMade := func(array ir.Atom) bool {
		return a.home(array).Block > newest && !a.kernel.passedBlocks[a.home(array).Block]
	}
	return a.kernel != nil && isMade(then) && isMade(otherwise) && (isUnwritten(e, then) || isUnwritten(e, otherwise))
}

func (a *allocator) branch(stm *ir.Stm, e *ir.If) {
	newest := ir.Name(a.b.Names())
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
		case a.copiesArms(p.Type, then, otherwise) || a.isPadded(e, i, newest) && !a.kernel.inside.Varies(p.Type):
			p.Home = a.fresh(p, nil)
			results = append(results, p)
			finish(i, func(value ir.Atom) []ir.Atom {
				if isUnwritten(e, value) {
					return []ir.Atom{a.another(value, p.Home, &ir.Scratch{})}
				}
				return []ir.Atom{a.copyTo(p.Home, value)}
			})
		default:
			how := contiguous
			if a.kernel != nil || a.needsStrides(then, newest) || a.needsStrides(otherwise, newest) {
				how = strided
			} else if len(a.home(then).Offset.Terms)+len(a.home(otherwise).Offset.Terms) == 0 {
				how = whole
			}
			results = append(results, a.receive(p, how)...)
			finish(i, func(value ir.Atom) []ir.Atom { return a.send(value, how) })
		}
	}
	arms[0].Results, arms[1].Results = yields[0], yields[1]
	a.decide(stm, &ir.If{Cond: e.Cond, Then: arms[0], Else: arms[1]}, results)
}

// carriage says how a loop carries a state variable to the next iteration.
type carriage int

const (
	// inPlace is for scalars, and arrays that the body only updates.
	inPlace carriage = iota
	// buffered copies the array to a buffer that the loop has for it.
	buffered
	// reshaped is buffered, for an array that the body updates through reshapes. Those need
	// to know that it is row-major, and if it starts so it is its own buffer.
	reshaped
	// passed passes the block and offset of a row-major array along with it.
	passed
	// passedStrided passes its strides too.
	passedStrided
	// referred is like that, but also has a buffer for what a trip makes; see reference.go.
	referred
	// rotated is for a group's arrays that change places; see rotate.go.
	rotated
	// swapped has two buffers, which take turns; see swap.go.
	swapped
)

// passing says how an array is passed that has no place of its own.
func (c carriage) passing() passing {
	if c == passed {
		return contiguous
	}
	return strided
}

func (a *allocator) carriages(loop *ir.Stm) []carriage {
	_, state, body := ir.LoopOf(loop.Exp)
	changesSize := a.kernel != nil && slices.ContainsFunc(state, func(p ir.Param) bool { return a.kernel.inside.Varies(p.Type) })
	stridedState := sync.OnceValue(func() []bool { return a.stridedState(loop) })
	throughReshapes := sync.OnceValue(func() *alias.Origins {
		origins := alias.NewOrigins(a.takenFor)
		origins.ThroughReshapes = true
		origins.Add(body)
		return origins
	})
	carriages := make([]carriage, len(state))
	for i, p := range state {
		switch {
		case !p.Type.IsArray() || a.origins.Keeps(state, body, i):
		case changesSize, a.kernel == nil && stridedState()[i]:
			carriages[i] = passedStrided
		case a.kernel == nil:
			carriages[i] = passed
		case throughReshapes().Keeps(state, body, i):
			carriages[i] = reshaped
		case a.mayRefer(loop.Exp, i):
			carriages[i] = referred
		default:
			carriages[i] = buffered
		}
	}
	a.findRotations(state, body, carriages)
	return carriages
}

func (a *allocator) loop(stm *ir.Stm) {
	oldInit, oldState, oldBody := ir.LoopOf(stm.Exp)
	carriages := a.carriages(stm)
	var init []ir.Atom
	var state, results []ir.Param
	moved := make([]int, len(oldState))
	swaps := make([]swap, len(oldState))
	slots := slotsFor(oldState, carriages)
	refs := references{allocator: a, own: make([]ir.Name, len(oldState)), refilled: map[ir.Name]bool{}}
	for i, p := range oldState {
		moved[i] = len(state)
		value := oldInit[i]
		if carriages[i] == buffered {
			swaps[i] = swap{state: p, made: a.builtInSpare(oldState, oldBody, i)}
		}
		isOwnBuffer := carriages[i] == reshaped && a.isRowMajor(value)
		if carriages[i] == reshaped {
			carriages[i] = buffered
		}
		switch how := carriages[i].passing(); {
		case swaps[i].made != 0:
			values, variables, yielded := a.startSwap(&swaps[i], value, stm.Results[i])
			carriages[i], init, state, results = swapped, append(init, values...), append(state, variables...), append(results, yielded...)
		case carriages[i] == rotated:
			first := a.copyTo(slots.take(a, p), value)
			init = append(init, a.layoutOf(first, -1), first)
			state, results = append(state, a.receiveSlot(p, first)...), append(results, a.receiveSlot(stm.Results[i], first)...)
		case carriages[i] != inPlace && carriages[i] != buffered:
			init = append(init, a.send(value, how)...)
			state = append(state, a.receive(p, how)...)
			results = append(results, a.receive(stm.Results[i], how)...)
		default:
			if carriages[i] == buffered && a.spaceFor(p.Type) != ir.Private && !a.tripsMake(oldBody, p.Type) {
				a.noteCopy(p, "is copied in every trip, even one that keeps it, since the loop cannot pass its memory on")
			}
			if carriages[i] == buffered && !isOwnBuffer {
				value = a.copyTo(a.fresh(p, nil), value)
			}
			if p.Type.IsArray() {
				p.Home = a.home(value)
				a.b.Declare(p)
			}
			init, state, results = append(init, value), append(state, p), append(results, at(stm.Results[i], p.Home))
		}
		switch carriages[i] {
		case referred:
			refs.own[i] = a.home(p.Atom()).Block
		case buffered, reshaped, swapped, rotated:
			refs.refilled[a.home(p.Atom()).Block] = true
		case inPlace, passed, passedStrided:
		}
	}
	for _, s := range swaps {
		if s.made != 0 {
			refs.refilled[s.spare.Block], a.spares[s.made] = true, s.spare
		}
	}
	refs.newest = ir.Name(a.b.Names())
	body := a.b.Body(func() (next []ir.Atom) {
		a.statements(oldBody)
		refill := func(values []ir.Atom) []ir.Atom { return a.refillBuffers(oldState, carriages, values) }
		for i, value := range refs.next(oldState, oldBody.Results, refill) {
			switch carriages[i] {
			case passed, passedStrided, referred:
				next = append(next, a.send(value, carriages[i].passing())...)
			case rotated:
				next = append(next, a.layoutOf(value, -1), value)
			case swapped:
				next = append(next, a.finishSwap(swaps[i], value)...)
			case inPlace, buffered, reshaped:
				next = append(next, value)
			}
		}
		return next
	})
	a.b.Emit(refs.buffers...)
	a.decide(stm, ir.WithState(stm.Exp, init, state, body, func(cond int) int { return moved[cond] }), results)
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

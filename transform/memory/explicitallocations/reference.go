package explicitallocations

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A trip of a thread's loop that keeps its state, swaps two arrays or takes one from outside
// must not pay for a copy. Such state is passed by reference. An array that a trip does make
// is in a block that the next trip uses again, so only then is it copied, to a buffer:
//
//	for state xs { ys = if c then make() else xs; yield ys }
//
// becomes
//
//	for state xs { made, ys = if c then (true, make()) else (false, xs); yield if made then copy(buffer, ys) else ys }

// mayRefer reports whether state variable i of a thread's loop is better passed by reference. It
// is not if every trip makes an array that is as large, since that pays for the copy.
func (a *allocator) mayRefer(loop ir.Exp, i int) bool {
	init, state, body := ir.LoopOf(loop)
	t := state[i].Type
	return a.spaceFor(t) == ir.Device && a.isPassable(a.home(init[i]).Block) && !a.tripsMake(body, t)
}

// tripsMake reports whether every run of a body makes an array of a type.
func (a *allocator) tripsMake(body *ir.Body, t ir.Type) bool {
	return effects.Always(body, func(stm *ir.Stm) bool {
		return (effects.MakesArrays(stm) || ir.Is[*ir.Call](stm)) &&
			slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.Same(t) && a.origins.Of(p.Name) == p.Name })
	})
}

// isPassable reports whether a thread's branch or loop can pass a block on.
func (a *allocator) isPassable(block ir.Name) bool {
	return a.b.Lookup(block).Type.Space == ir.Device && !a.kernel.givenBlocks[block]
}

// references works on the end of a loop's body, whose other statements have been allocated.
type references struct {
	*allocator
	// newest is the last name from before the body.
	newest ir.Name
	// own has the block of each state variable that is passed by reference, and is zero for the others.
	own []ir.Name
	// refilled has the blocks of the state variables whose memory a later trip overwrites.
	refilled map[ir.Name]bool
	// buffers are allocations that must precede the loop.
	buffers []*ir.Stm
}

// next returns the loop's next state, in which what is passed by reference lasts through the next
// trip. refill deals with the rest of the state.
func (r *references) next(state []ir.Param, values []ir.Atom, refill func([]ir.Atom) []ir.Atom) []ir.Atom {
	sources := make([][]ir.Name, len(state))
	for i, block := range r.own {
		if block != 0 {
			sources[i] = r.sourcesOf(r.home(values[i]).Block, map[ir.Name]bool{})
		}
	}
	overwritten := maps.Clone(r.refilled)
	isFleeting := func(block ir.Name) bool { return block > r.newest || overwritten[block] || !r.isPassable(block) }
	for again := true; again; {
		again = false
		for i, block := range r.own {
			if block != 0 && !r.refilled[block] && slices.ContainsFunc(sources[i], func(source ir.Name) bool { return isFleeting(source) || r.refilled[source] }) {
				r.refilled[block], again = true, true
			}
		}
	}
	moves, exchanges := r.moves(values, sources, isFleeting)
	values = slices.Clone(values)
	for i, block := range r.own {
		// What may be in another's buffer is moved out of the way before that is refilled.
		if r.refilled[block] && (exchanges[i] || slices.ContainsFunc(sources[i], func(source ir.Name) bool { return overwritten[source] })) {
			values[i] = r.copyIf(moves[i], r.fresh(state[i], nil), values[i])
		}
	}
	values = refill(values)
	for i, block := range r.own {
		if r.refilled[block] {
			var buffer *ir.Place
			r.buffers = append(r.buffers, r.b.Collect(func() { buffer = r.fresh(state[i], nil) })...)
			values[i] = r.copyIf(moves[i], buffer, values[i])
		}
	}
	return values
}

// moves returns whether a trip copies each next value to its buffer, and whether that value may
// be in the buffer of other state. Arrays that change places may stay in each other's buffers
// until one of them is in a fleeting block. Then all go back to their own.
func (r *references) moves(values []ir.Atom, sources [][]ir.Name, isFleeting func(ir.Name) bool) (moves []ir.Atom, exchanges []bool) {
	circles := alias.Partition{}
	moves, exchanges = make([]ir.Atom, len(values)), make([]bool, len(values))
	for i, block := range r.own {
		for _, source := range sources[i] {
			if other := slices.Index(r.own, source); other >= 0 && other != i && r.refilled[source] {
				circles.Join(block, source)
				exchanges[i], exchanges[other] = true, true
			}
		}
	}
	anyFleeting := map[ir.Name]ir.Atom{}
	for i, block := range r.own {
		if r.refilled[block] {
			fleeting := r.flag(r.home(values[i]).Block, isFleeting, map[ir.Name]ir.Atom{})
			if earlier, found := anyFleeting[circles.Class(block)]; found {
				fleeting = r.b.Apply(prim.Or, earlier, fleeting)
			}
			anyFleeting[circles.Class(block)] = fleeting
		}
	}
	for i, block := range r.own {
		moves[i] = anyFleeting[circles.Class(block)]
	}
	return moves, exchanges
}

// passedTo returns the blocks that a branch or loop of the body passes to one that it decides.
func (r *references) passedTo(block ir.Name) (from []ir.Name) {
	if stm := r.kernel.deciders[block]; stm != nil && block > r.newest {
		ir.EachPassed(stm, func(to ir.Param, value ir.Atom) {
			if to.Name == block {
				from = append(from, value.Name)
			}
		})
	}
	return from
}

// sourcesOf returns the blocks that one may turn out to be, other than those that the body decides.
func (r *references) sourcesOf(block ir.Name, seen map[ir.Name]bool) (sources []ir.Name) {
	if seen[block] {
		return nil
	}
	seen[block] = true
	from := r.passedTo(block)
	if from == nil {
		return []ir.Name{block}
	}
	for _, other := range from {
		sources = append(sources, r.sourcesOf(other, seen)...)
	}
	return sources
}

// flag returns whether test holds for the source that a block turns out to be. The branches and
// loops that decide the block get one more result for that.
func (r *references) flag(block ir.Name, test func(ir.Name) bool, flags map[ir.Name]ir.Atom) ir.Atom {
	if flag, isKnown := flags[block]; isKnown {
		return flag
	}
	sources := r.sourcesOf(block, map[ir.Name]bool{})
	if held := slices.DeleteFunc(slices.Clone(sources), test); len(held) == 0 || len(held) == len(sources) {
		return ir.Bool(len(held) == 0)
	}
	stm, result := r.kernel.deciders[block], r.b.Param("made", ir.Scalar(prim.Bool))
	init, state, body := ir.LoopOf(stm.Exp)
	at, end := max(ir.Position(stm.Results, block), ir.Position(state, block)), len(stm.Results)
	flags[stm.Results[at].Name], stm.Results = result.Atom(), append(stm.Results, result)
	// The place is taken first, since the search for this flag may add others.
	for _, arm := range ir.ArmsOf(stm.Exp) {
		arm.Results = append(arm.Results, ir.Atom{})
	}
	for _, arm := range ir.ArmsOf(stm.Exp) {
		flag := r.flag(arm.Results[at].Name, test, flags)
		arm.Results[end] = flag
	}
	if body != nil {
		variable := r.b.Param("made", result.Type)
		flags[state[at].Name], body.Results = variable.Atom(), append(body.Results, ir.Atom{})
		stm.Exp = ir.WithState(stm.Exp, append(init, ir.Atom{}), append(state, variable), body, nil)
		first, next := r.flag(init[at].Name, test, flags), r.flag(body.Results[at].Name, test, flags)
		init, _, _ = ir.LoopOf(stm.Exp)
		init[end], body.Results[end] = first, next
	}
	return flags[block]
}

// copyIf returns an array, or if a condition holds a copy of it at home.
func (a *allocator) copyIf(cond ir.Atom, home *ir.Place, array ir.Atom) ir.Atom {
	if cond == ir.Bool(true) {
		return a.copyTo(home, array)
	}
	old := a.b.Lookup(array.Name)
	results := a.receive(a.b.Param(old.Hint, old.Type), strided)
	a.decide(&ir.Stm{Pos: a.b.Pos}, &ir.If{
		Cond: cond,
		Then: a.b.Body(func() []ir.Atom { return a.send(a.copyTo(home, array), strided) }),
		Else: a.b.Body(func() []ir.Atom { return a.send(array, strided) }),
	}, results)
	return results[len(results)-1].Atom()
}

// decide emits a branch or loop, and records it as the one that decides its blocks.
func (a *allocator) decide(stm *ir.Stm, e ir.Exp, results []ir.Param) {
	stm = stm.Binding(results, e)
	a.b.Emit(stm)
	if a.kernel == nil {
		return
	}
	_, state, _ := ir.LoopOf(e)
	for _, p := range slices.Concat(results, state) {
		if p.Type.IsBlock() {
			if a.kernel.deciders == nil {
				a.kernel.deciders = map[ir.Name]*ir.Stm{}
			}
			a.kernel.deciders[p.Name] = stm
		}
	}
}

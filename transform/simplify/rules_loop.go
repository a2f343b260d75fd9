package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// forLoop rewrites a For, and returns what is left of it, if anything.
func (r *rewriter) forLoop(stm *ir.Stm, e *ir.For) *ir.Stm {
	if !r.isPlaced(stm) && r.unrollLoop(stm, e) {
		return nil
	}
	body := r.loopBody(e.Body, e.State, func() {
		r.bindIndex(&e.Index, e.Trips)
		r.bindAll(e.State, nil)
	})
	return r.liftInvariantState(withExp(stm, withBody(e, body)))
}

func (r *rewriter) whileLoop(stm *ir.Stm, e *ir.While) *ir.Stm {
	if value, known := r.ranges.Truth(e.Init[e.Cond]); known && !value && !r.isPlaced(stm) {
		r.forwardAll(stm.Results, e.Init, stm.Certs)
		return nil
	}
	body := r.loopBody(e.Body, e.State, func() {
		r.bindAll(e.State, nil)
		r.ranges.Assume(e.State[e.Cond].Atom(), true)
	})
	return r.liftInvariantState(withExp(stm, withBody(e, body)))
}

func (r *rewriter) loopBody(body *ir.Body, state []ir.Param, enter func()) *ir.Body {
	defer func(outer int32) { r.loops.innermost = outer }(r.loops.innermost)
	r.loops.innermost = r.depth + 1
	return r.body(body, state, enter)
}

// maxUnrolled bounds the statements that #[unroll] may make of one loop.
const maxUnrolled = 1 << 18

// unrollLoop writes out a loop of no trips or one, and one of any constant number
// that asks for it.
func (r *rewriter) unrollLoop(stm *ir.Stm, e *ir.For) bool {
	t := e.Index.Type.Elem
	trips, known := e.Trips.Int()
	switch {
	case !r.ranges.Interval(e.Trips).Ordered(t):
		return false
	case r.ranges.Interval(e.Trips).Hi <= 0:
		trips = 0
	case !known, trips > 1 && (!stm.HasAttr("unroll") || trips > maxUnrolled/int64(1+cost.SizeOf(e.Body).Statements)):
		return false
	}
	state := e.Init
	for i := range trips {
		once := e
		if trips > 1 {
			once = ir.Rename(e, r.fresh, nil)
		}
		r.forward(&once.Index, intOf(t, i), nil)
		r.forwardAll(once.State, state, nil)
		r.splice(once.Body, stm.Certs)
		state = once.Body.Results
	}
	r.forwardAll(stm.Results, state, stm.Certs)
	return true
}

// loop is a For or a While.
type loop struct {
	init  []ir.Atom
	state []ir.Param
	body  *ir.Body
	// cond is the position of a While's condition in state, or -1.
	cond int
}

// liftInvariantState removes the state that always has its initial value, and
// scalar state that always equals earlier state.
func (r *rewriter) liftInvariantState(stm *ir.Stm) *ir.Stm {
	if !r.isPlaced(stm) && r.liftCheckedState(stm) {
		return nil
	}
	l := loop{cond: -1}
	l.init, l.state, l.body = ir.LoopOf(stm.Exp)
	if e, ok := stm.Exp.(*ir.While); ok {
		l.cond = e.Cond
	}
	invariant, refit := r.invariantState(l)
	repeats := l.repeatedState()
	if r.isPlaced(stm) || len(repeats) == 0 && !slices.Contains(invariant, true) {
		return stm
	}
	if r.construct.Body == nil { // the kernels in a loop of the host may name the state that goes
		stm = r.joined(&ir.Body{Stms: []*ir.Stm{stm}}).Stms[0]
	}
	keep, gone := allKept(len(l.state)), map[ir.Name]ir.Atom{}
	for i, is := range invariant {
		if is {
			keep[i], gone[l.state[i].Name] = false, l.init[i]
			r.forward(&stm.Results[i], l.init[i], stm.Certs)
		}
	}
	repeats = slices.DeleteFunc(repeats, func(repeat [2]int) bool { return invariant[repeat[0]] || invariant[repeat[1]] })
	for _, repeat := range repeats {
		keep[repeat[0]], gone[l.state[repeat[0]].Name] = false, l.state[repeat[1]].Atom()
	}
	if results := r.remainingResults(stm, keep, repeats); len(results) > 0 {
		rest := ir.Substituter(gone).Exp(stm.Keeping(keep).Exp)
		if _, state, body := ir.LoopOf(rest); refit {
			rest = ir.WithBody(rest, r.fitted(body, state))
		}
		r.keepWithRepeats(stm.Binding(results, rest), stm, repeats)
	}
	return nil
}

// invariantState supposes that all state is invariant, and drops what that cannot hold for. So it finds
// the sizes of two arrays of one shape that swap places. It reports whether a trip chooses such a value.
func (r *rewriter) invariantState(l loop) (invariant []bool, isChosen bool) {
	invariant = make([]bool, len(l.state))
	sources := make([][]int, len(l.state))
	for i := range l.state {
		invariant[i] = i != l.cond && r.isAlways(l, i, func(value ir.Atom) bool {
			j := ir.Position(l.state, value.Name)
			if j >= 0 && j != i {
				sources[i] = append(sources[i], j)
			}
			return value == l.init[i] || j >= 0 && l.init[j] == l.init[i]
		})
	}
	for changed := true; changed; {
		changed = false
		for i, from := range sources {
			if invariant[i] && slices.ContainsFunc(from, func(j int) bool { return !invariant[j] }) {
				invariant[i], changed = false, true
			}
		}
	}
	for i, next := range l.body.Results {
		isChosen = isChosen || invariant[i] && !r.inScope(next) && !ir.Binds(l.state, next.Name)
	}
	return invariant, isChosen
}

// isAlways reports whether test holds for each value that a trip may pass on as state variable i. It
// looks through selects and, for the size of an array, through the branches and loops that decide it.
func (r *rewriter) isAlways(l loop, i int, test func(ir.Atom) bool) bool {
	var passed map[ir.Name][]ir.Atom
	var seen []ir.Atom
	for pending := l.body.Results[i : i+1 : i+1]; len(pending) > 0; pending = pending[1:] {
		value := pending[0]
		if slices.Contains(seen, value) || test(value) {
			continue
		}
		if seen = append(seen, value); r.inScope(value) || len(seen) > maxChoices {
			return false
		}
		isSized := func(p ir.Param) bool { return slices.Contains(p.Type.Shape, l.state[i].Atom()) }
		if def := r.lookup(value.Name).def; def != nil && ir.IsControl(def.Exp) && passed[value.Name] == nil && slices.ContainsFunc(l.state, isSized) {
			if passed == nil {
				passed = map[ir.Name][]ir.Atom{}
			}
			ir.EachPassed(def, func(to ir.Param, from ir.Atom) { passed[to.Name] = append(passed[to.Name], from) })
		}
		if chosen := r.appliedBy(prim.Select, value); chosen != nil {
			pending = append(pending, chosen[1:]...)
		} else if pending = append(pending, passed[value.Name]...); passed[value.Name] == nil {
			return false
		}
	}
	return true
}

// maxChoices bounds the values that isAlways looks through.
const maxChoices = 32

// repeatedState pairs scalar state with the earlier state that it always equals.
func (l loop) repeatedState() (repeats [][2]int) {
	if len(l.state) < 2 {
		return nil
	}
	firstWith := map[[2]ir.Atom]int{}
	for i, p := range l.state {
		key := [2]ir.Atom{l.init[i], l.body.Results[i]}
		if first, seen := firstWith[key]; !seen {
			firstWith[key] = i
		} else if !p.Type.IsArray() && i != l.cond {
			repeats = append(repeats, [2]int{i, first})
		}
	}
	return repeats
}

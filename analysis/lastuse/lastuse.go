package lastuse

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Body says which blocks die in an ir.Body. All lists are in order of name.
type Body struct {
	// Entry blocks are dead from the start: unused parameters, and what only the
	// other arm of a branch needs.
	Entry []ir.Name
	// Stms has an element for each statement.
	Stms []Stm
	// Exit blocks die once the body's results have been handed over.
	Exit []ir.Name
}

// Stm says which blocks die in an ir.Stm.
type Stm struct {
	// Started blocks die once a loop has taken its initial values.
	Started []ir.Name
	// Bodies are the arms of a branch, or the body of a loop.
	Bodies []*Body
	// After blocks are dead after the statement. Its unused results are among them.
	After []ir.Name
}

// Of analyses a function.
func Of(fun *ir.Fun) *Body {
	s := scanner{blockOf: map[ir.Name]ir.Name{}}
	s.walker.OnUse = func(name ir.Name) {
		if block := s.blockOf[name]; block != 0 {
			s.found = append(s.found, block)
		}
	}
	params := s.declare(fun.Params)
	return s.body(fun.Body).plan(params)
}

// bodyUses and stmUses mirror the function, with the blocks that each part uses
// and binds. All lists are sorted sets.
type bodyUses struct {
	stms []stmUses
	// results are used by the results, and free by anything in the body.
	results, free []ir.Name
}

type stmUses struct {
	used, bound []ir.Name
	bodies      []*bodyUses
	isLoop      bool
	// state is what a loop binds, and repeated what its body uses from outside.
	state, repeated []ir.Name
}

type scanner struct {
	// blockOf maps each block of the host to itself, and each array to its block.
	blockOf map[ir.Name]ir.Name
	walker  ir.Walker
	found   []ir.Name
}

// declare notes where params live, and returns those that are blocks.
func (s *scanner) declare(params []ir.Param) (blocks []ir.Name) {
	for _, p := range params {
		if p.Type.IsBlock() {
			s.blockOf[p.Name] = p.Name
			blocks = append(blocks, p.Name)
		} else if p.Home != nil {
			s.blockOf[p.Name] = s.blockOf[p.Home.Block]
		}
	}
	return list.SortedSet(blocks)
}

// usedBy returns the blocks that visit shows to the walker.
func (s *scanner) usedBy(visit func()) []ir.Name {
	s.found = s.found[:0]
	visit()
	return list.SortedSet(s.found)
}

func (s *scanner) body(body *ir.Body) *bodyUses {
	uses := &bodyUses{stms: make([]stmUses, len(body.Stms))}
	var used, bound []ir.Name
	for i, stm := range body.Stms {
		uses.stms[i] = s.stm(stm)
		used, bound = append(used, uses.stms[i].used...), append(bound, uses.stms[i].bound...)
	}
	uses.results = s.usedBy(func() { s.walker.AtomList(body.Results) })
	uses.free = without(list.SortedSet(used, uses.results), list.SortedSet(bound))
	return uses
}

func (s *scanner) stm(stm *ir.Stm) (uses stmUses) {
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		uses.bodies = []*bodyUses{s.body(e.Then), s.body(e.Else)}
		uses.used = list.SortedSet(uses.bodies[0].free, uses.bodies[1].free)
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		uses.isLoop, uses.state = true, s.declare(state)
		uses.bodies = []*bodyUses{s.body(body)}
		uses.repeated = without(uses.bodies[0].free, uses.state)
		uses.used = list.SortedSet(s.usedBy(func() { s.walker.AtomList(init) }), uses.repeated)
	default:
		uses.used = s.usedBy(func() { s.walker.Stm(stm) })
	}
	uses.bound = s.declare(stm.Results)
	return uses
}

// plan places the deaths of the blocks that the body binds, and of inherited.
func (uses *bodyUses) plan(inherited []ir.Name) *Body {
	// Going backwards, a block is pending until its last use has been met.
	pending := list.Set(inherited)
	for _, stm := range uses.stms {
		list.Assign(pending, stm.bound, true)
	}
	take := func(blocks []ir.Name) (dying []ir.Name) {
		for _, block := range blocks {
			if pending[block] {
				delete(pending, block)
				dying = append(dying, block)
			}
		}
		return dying
	}

	body := &Body{Stms: make([]Stm, len(uses.stms)), Exit: take(uses.results)}
	for i, stm := range slices.Backward(uses.stms) {
		dying, plan := take(stm.used), &body.Stms[i]
		switch {
		case stm.isLoop:
			plan.Started = without(dying, stm.repeated)
			plan.Bodies = []*Body{stm.bodies[0].plan(stm.state)}
			dying = without(dying, plan.Started)
		case stm.bodies != nil:
			plan.Bodies = []*Body{stm.bodies[0].plan(dying), stm.bodies[1].plan(dying)}
			dying = nil
		}
		plan.After = list.SortedSet(dying, take(stm.bound))
	}
	body.Entry = take(inherited)
	return body
}

// without returns the names that are not in a sorted set.
func without(names, set []ir.Name) []ir.Name {
	return list.Filter(names, func(name ir.Name) bool { _, found := slices.BinarySearch(set, name); return !found })
}

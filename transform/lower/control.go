package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lastuse"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// controlFlow writes branches, loops and the assignments of their results: for the host or a
// thread, or else for a whole group, which needs barriers around them.
type controlFlow interface {
	IfElse(cond build.Value, then, otherwise func())
	For(hint string, from, to, step build.Value, body func(i build.Value))
	While(cond func() build.Value, body func())
	SetAll(variables, values []build.Value)
}

func (l *lowerer) control() controlFlow {
	if l.isCooperative() {
		return l.group
	}
	return l.b
}

// statements lowers those of a body. Deaths, which only the host has, say when to release blocks.
func (l *lowerer) statements(body *ir.Body, deaths *lastuse.Body) {
	outer := l.b.Pos
	if deaths != nil {
		l.release(deaths.Entry)
		l.findDeferredFills(body.Stms)
	}
	for i, stm := range body.Stms {
		if l.b.Pos = stm.Pos; !stm.Pos.Known() {
			l.b.Pos = outer
		}
		if deaths == nil {
			l.statement(stm, lastuse.Stm{})
			continue
		}
		l.guardSizes(stm)
		l.probed(stm, func() { l.statement(stm, deaths.Stms[i]) })
		l.release(deaths.Stms[i].After)
	}
	l.b.Pos = outer
}

func (l *lowerer) release(blocks []ir.Name) {
	for _, block := range blocks {
		l.b.Release(l.lookup(block).value)
	}
}

// bodyInto lowers a statement's nth body, and assigns its results to variables.
func (l *lowerer) bodyInto(variables []build.Value, body *ir.Body, dying lastuse.Stm, nth int) {
	var deaths *lastuse.Body
	if dying.Bodies != nil {
		deaths = dying.Bodies[nth]
	}
	if l.isCooperative() {
		l.group.steps(body)
	} else {
		l.probed(body, func() { l.statements(body, deaths) })
	}
	l.control().SetAll(variables, l.values(body.Results))
	if deaths == nil {
		return
	}
	for _, name := range deaths.Exit {
		// The variable of a loop's state already holds the next block.
		block := l.lookup(name).value
		if !slices.ContainsFunc(variables, func(v build.Value) bool { return v.Name() == block.Name() }) {
			l.b.Release(block)
		}
	}
}

func (l *lowerer) branch(stm *ir.Stm, e *ir.If, dying lastuse.Stm) {
	results := l.variables(stm.Results, l.b.Declare)
	l.branchInto(results, e, dying)
	l.bindAll(stm.Results, results)
}

func (l *lowerer) branchInto(results []build.Value, e *ir.If, dying lastuse.Stm) {
	l.control().IfElse(l.condition(e),
		func() { l.bodyInto(results, e.Then, dying, 0) },
		func() {
			// In a thread's chain of "else if" every arm assigns the results itself, so that nothing
			// follows an inner branch, and the specialiser can cut the chain.
			if last := len(e.Else.Stms) - 1; l.b.OnDevice() && !l.isCooperative() && last >= 0 && yieldsBranch(e.Else, e.Else.Stms[last]) {
				l.statements(&ir.Body{Stms: e.Else.Stms[:last]}, nil)
				l.branchInto(results, e.Else.Stms[last].Exp.(*ir.If), dying)
			} else {
				l.bodyInto(results, e.Else, dying, 1)
			}
		})
}

// yieldsBranch reports whether stm is a branch whose results are just those of body.
func yieldsBranch(body *ir.Body, stm *ir.Stm) bool {
	return ir.Is[*ir.If](stm) && slices.Equal(body.Results, ir.Atoms(stm.Results))
}

func (l *lowerer) oneThread(e *ir.OneThread) {
	l.later(func(l *lowerer) {
		l.b.Launch(code.Grid{Name: l.kernelName("serial"), Groups: build.Int(1), GroupSize: build.Int(1)}, func() {
			l.b.Guard(func() { l.statements(e.Body, nil) })
		})
	})
}

// startLoop returns the variables of a loop's state, which are also its results.
func (l *lowerer) startLoop(stm *ir.Stm, state []ir.Param, init []ir.Atom, dying lastuse.Stm) []build.Value {
	variables := l.variables(state, l.b.Declare)
	l.control().SetAll(variables, l.values(init))
	l.release(dying.Started)
	l.bindAll(state, variables)
	l.bindAll(stm.Results, variables)
	return variables
}

func (l *lowerer) forLoop(stm *ir.Stm, e *ir.For, dying lastuse.Stm) {
	state, trips := l.startLoop(stm, e.State, e.Init, dying), l.value(e.Trips)
	l.control().For(e.Index.Hint, build.Zero(trips.Type), trips, build.IntOf(trips.Type, 1), func(i build.Value) {
		l.bind(&e.Index, i)
		l.bodyInto(state, e.Body, dying, 0)
	})
}

func (l *lowerer) whileLoop(stm *ir.Stm, e *ir.While, dying lastuse.Stm) {
	state := l.startLoop(stm, e.State, e.Init, dying)
	l.control().While(func() build.Value { return l.value(e.State[e.Cond].Atom()) }, func() { l.bodyInto(state, e.Body, dying, 0) })
}

func (l *lowerer) call(stm *ir.Stm, e *ir.Call) {
	results := l.variables(stm.Results, l.b.Declare)
	if l.b.OnDevice() && l.roles[e.Fun].fallible {
		l.b.CallFallible(e.Fun, l.values(e.Args), results)
	} else {
		l.b.Call(e.Fun, l.values(e.Args), results)
	}
	l.bindAll(stm.Results, results)
}

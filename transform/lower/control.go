package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lastuse"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/internal/storage"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// statements lowers those of a body. Device code has no deaths to heed.
func (l *lowerer) statements(body *ir.Body, deaths *lastuse.Body) {
	outer := l.b.Pos
	if deaths != nil {
		l.release(deaths.Entry)
		l.noteBlanks(body.Stms)
	}
	for i, stm := range body.Stms {
		var dying lastuse.Stm
		if deaths != nil {
			dying = deaths.Stms[i]
		}
		if l.b.Pos = stm.Pos; !stm.Pos.Known() {
			l.b.Pos = outer
		}
		if deaths != nil {
			l.guardSizes(stm)
		}
		l.statement(stm, dying)
		if deaths != nil {
			l.locks.Release(l.b)
			l.release(dying.After)
		}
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
	l.statements(body, deaths)
	l.b.SetAll(variables, l.values(body.Results))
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
	if stm.HasAttr(storage.OneThread) {
		l.oneThread(e, dying)
		return
	}
	results := l.variables(stm.Results, l.b.Declare)
	l.b.IfElse(l.value(e.Cond),
		func() { l.bodyInto(results, e.Then, dying, 0) },
		func() { l.bodyInto(results, e.Else, dying, 1) })
	l.bindAll(stm.Results, results)
}

// oneThread launches the first arm of a branch that is marked storage.OneThread.
// The second is empty, so all the blocks that the first is the last to use die there.
func (l *lowerer) oneThread(e *ir.If, dying lastuse.Stm) {
	l.b.Launch(code.Grid{Name: l.kernelName("serial"), Groups: build.Int(1), GroupSize: build.Int(1)}, func() {
		l.b.Guard(func() { l.statements(e.Then, nil) })
	})
	l.bodyInto(nil, e.Else, dying, 1)
}

// startLoop returns the variables of a loop's state, which are also its results.
func (l *lowerer) startLoop(stm *ir.Stm, state []ir.Param, init []ir.Atom, dying lastuse.Stm) []build.Value {
	variables := l.variables(state, l.b.Declare)
	l.b.SetAll(variables, l.values(init))
	l.release(dying.Started)
	l.bindAll(state, variables)
	l.bindAll(stm.Results, variables)
	return variables
}

func (l *lowerer) forLoop(stm *ir.Stm, e *ir.For, dying lastuse.Stm) {
	state := l.startLoop(stm, e.State, e.Init, dying)
	l.b.Repeat(e.Index.Hint, l.value(e.Trips), func(i build.Value) {
		l.bind(&e.Index, i)
		l.bodyInto(state, e.Body, dying, 0)
	})
}

func (l *lowerer) whileLoop(stm *ir.Stm, e *ir.While, dying lastuse.Stm) {
	state := l.startLoop(stm, e.State, e.Init, dying)
	l.b.Loop(func() {
		l.b.BreakIf(l.value(e.State[e.Cond].Atom()).Not())
		l.bodyInto(state, e.Body, dying, 0)
	})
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

package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// PoCL can miscompile a barrier that some path avoids, even where all threads take
// the same path, and it copies the code after each such barrier, which can take
// minutes. So the work is predicated, and every path meets every barrier:
//
//	if c { a; barrier; b }
//	    p = c;  if p { a };  barrier;  if p { b }
//
//	loop { if c { break }; a; barrier; b }
//	    go = true
//	    loop { if go { go = !c; if go { a } };  barrier;  if go { b };  if !go { break } }

// guard says where statements are to have their effect.
type guard struct {
	// taken holds in the arms that were chosen, since the innermost loop began.
	taken Value
	// going is a variable that holds until the innermost loop is left, if there is one.
	going Value
}

var always = guard{build.Bool(true), build.Bool(true)}

func (g guard) active() Value { return g.taken.And(g.going) }

// predicate emits legal statements under a guard, with their barriers outside it.
func (f *function) predicate(body []imp.Stmt, g guard) {
	for len(body) > 0 {
		next := slices.IndexFunc(body, holdsBarrier)
		if next < 0 {
			f.predicateWork(body, g)
			return
		}
		f.predicateWork(body[:next], g)
		f.predicateAround(body[next], g)
		body = body[next+1:]
	}
}

// predicateWork is predicate for statements without barriers. If they break, it is
// out of a loop of one trip, which leaves going false.
func (f *function) predicateWork(body []imp.Stmt, g guard) {
	if !slices.ContainsFunc(body, breaks) {
		f.when(g.active(), body)
		return
	}
	f.If(g.active(), func() {
		f.Set(g.going, build.Bool(false))
		f.Loop(func() {
			f.Emit(body...)
			f.Set(g.going, build.Bool(true))
			f.Break()
		})
	})
}

// predicateAround is predicate for a statement that is or holds a barrier.
func (f *function) predicateAround(stmt imp.Stmt, g guard) {
	switch s := stmt.(type) { // partial
	case *imp.If:
		f.eachArm(s, g.active(), func(arm []imp.Stmt, taken Value) { f.predicate(arm, guard{taken, g.going}) })
	case *imp.For:
		f.predicateFor(s, g)
	case *imp.Loop:
		f.predicateLoop(f.testWhen(g.active(), build.Bool(true)), s.Body, func() {})
	default:
		f.Emit(s)
	}
}

// eachArm takes a branch apart. It visits each arm with a variable that holds where that is to run.
func (f *function) eachArm(s *imp.If, active Value, visit func(arm []imp.Stmt, taken Value)) {
	taken := f.testWhen(active, f.ValueOf(s.Cond))
	visit(s.Then, taken)
	if len(s.Else) > 0 {
		visit(s.Else, f.testWhen(active, taken.Not()))
	}
}

func (f *function) predicateFor(s *imp.For, g guard) {
	counter, from, to := f.ValueOf(imp.Var(s.Var)), f.ValueOf(s.From), f.ValueOf(s.To)
	if from.Lt(to).And(g.active()).Is(1) && !slices.ContainsFunc(s.Body, breaks) {
		loop := *s
		loop.Body = f.Collect(func() { f.predicate(s.Body, always) })
		f.Emit(&loop)
		return
	}
	f.If(g.active(), func() { f.Set(counter, from) })
	going := f.testWhen(g.active(), counter.Lt(to))
	f.predicateLoop(going, s.Body, func() {
		f.Set(counter, counter.Add(f.ValueOf(s.Step)))
		f.Set(going, counter.Lt(to))
	})
}

// predicateLoop emits a loop whose only exit is at its end. Advance follows the body.
func (f *function) predicateLoop(going Value, body []imp.Stmt, advance func()) {
	f.Loop(func() {
		f.predicate(body, guard{build.Bool(true), going})
		f.If(going, advance)
		f.BreakIf(going.Not())
	})
}

func (f *function) when(active Value, body []imp.Stmt) { f.If(active, func() { f.Emit(body...) }) }

// testWhen returns a variable that holds "active and cond". It evaluates cond only
// where active holds, since that may load from memory that only then is there.
func (f *function) testWhen(active, cond Value) Value {
	if active.Is(1) {
		return f.Var("", cond)
	}
	holds := f.Var("", build.Bool(false))
	f.If(active, func() { f.Set(holds, cond) })
	return holds
}

// breaks reports whether a statement can leave the loop around it.
func breaks(stmt imp.Stmt) bool {
	switch s := stmt.(type) { // partial
	case *imp.Break:
		return true
	case *imp.If:
		return slices.ContainsFunc(s.Then, breaks) || slices.ContainsFunc(s.Else, breaks)
	}
	return false
}

func holdsBarrier(stmt imp.Stmt) bool {
	return imp.ContainsStmt([]imp.Stmt{stmt}, func(s imp.Stmt) bool {
		return imp.Is[*imp.Barrier](s) || imp.Is[*imp.Shuffle](s)
	})
}

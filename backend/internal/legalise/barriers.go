package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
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

// guard says where statements are to have their effect. A nil part is true.
type guard struct {
	// taken holds in the arms that were chosen, since the innermost loop began.
	taken imp.Expr
	// going is a variable that holds until the innermost loop is left.
	going imp.Expr
}

func (f *function) active(g guard) imp.Expr {
	switch {
	case g.taken == nil:
		return g.going
	case g.going == nil:
		return g.taken
	default:
		return f.on(prim.Bool).and(g.taken, g.going)
	}
}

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
	if slices.ContainsFunc(body, breaks) {
		going := g.going.(*imp.Ref).Var
		set := func(b bool) imp.Stmt { return &imp.Assign{Var: going, Value: constant(prim.BoolValue(b))} }
		body = []imp.Stmt{set(false), &imp.Loop{Body: slices.Concat(body, []imp.Stmt{set(true), &imp.Break{}})}}
	}
	f.when(f.active(g), body...)
}

// predicateAround is predicate for a statement that is or holds a barrier.
func (f *function) predicateAround(stmt imp.Stmt, g guard) {
	logic := f.on(prim.Bool)
	switch s := stmt.(type) {
	case *imp.If:
		taken := f.testWhen(f.active(g), s.Cond)
		f.predicate(s.Then, guard{taken, g.going})
		if len(s.Else) > 0 {
			f.predicate(s.Else, guard{f.testWhen(f.active(g), logic.not(taken)), g.going})
		}
	case *imp.For:
		f.predicateFor(s, g)
	case *imp.Loop:
		going := f.testWhen(f.active(g), constant(prim.BoolValue(true)))
		f.repeatWhile(going, func() { f.predicate(s.Body, guard{going: going}) })
	default:
		f.Emit(s)
	}
}

func (f *function) predicateFor(s *imp.For, g guard) {
	_, fromKnown := constantOf(s.From)
	_, toKnown := constantOf(s.To)
	if fromKnown && toKnown && f.active(g) == nil && !slices.ContainsFunc(s.Body, breaks) {
		// It makes at least one trip, or it would have been folded away.
		loop := *s
		loop.Body = f.Collect(func() { f.predicate(s.Body, guard{}) })
		f.Emit(&loop)
		return
	}
	counter := f.on(f.locals[s.Var-f.locals[0].Name].Type)
	f.when(f.active(g), &imp.Assign{Var: s.Var, Value: s.From})
	going := f.testWhen(f.active(g), counter.lt(imp.Var(s.Var), s.To))
	f.repeatWhile(going, func() {
		f.predicate(s.Body, guard{going: going})
		f.when(going,
			&imp.Assign{Var: s.Var, Value: counter.add(imp.Var(s.Var), s.Step)},
			&imp.Assign{Var: going.(*imp.Ref).Var, Value: counter.lt(imp.Var(s.Var), s.To)})
	})
}

// repeatWhile emits a loop whose only exit is at its end.
func (f *function) repeatWhile(going imp.Expr, body func()) {
	f.Emit(&imp.Loop{Body: f.Collect(func() {
		body()
		f.when(f.on(prim.Bool).not(going), &imp.Break{})
	})})
}

func (f *function) when(active imp.Expr, body ...imp.Stmt) {
	if active == nil {
		f.Emit(body...)
	} else if len(body) > 0 {
		f.Emit(&imp.If{Cond: active, Then: body})
	}
}

// testWhen returns a variable that holds "active and cond". It evaluates cond only
// where active holds, since that may load from memory that only then is there.
func (f *function) testWhen(active, cond imp.Expr) imp.Expr {
	name := f.temporary(prim.Bool)
	if active != nil {
		f.assign(name, zeroOf(prim.Bool))
	}
	f.when(active, &imp.Assign{Var: name, Value: cond})
	return imp.Var(name)
}

// breaks reports whether a statement can leave the loop around it.
func breaks(stmt imp.Stmt) bool {
	switch s := stmt.(type) {
	case *imp.Break:
		return true
	case *imp.If:
		return slices.ContainsFunc(s.Then, breaks) || slices.ContainsFunc(s.Else, breaks)
	default:
		return false
	}
}

func holdsBarrier(stmt imp.Stmt) bool {
	switch s := stmt.(type) {
	case *imp.Barrier, *imp.Shuffle:
		return true
	case *imp.If:
		return slices.ContainsFunc(s.Then, holdsBarrier) || slices.ContainsFunc(s.Else, holdsBarrier)
	case *imp.For:
		return slices.ContainsFunc(s.Body, holdsBarrier)
	case *imp.Loop:
		return slices.ContainsFunc(s.Body, holdsBarrier)
	default:
		return false
	}
}

package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// predicate emits legal statements so that no barrier is inside a branch, since
// PoCL can miscompile one even where all threads take the same arm:
//
//	if c { a; barrier; b }    becomes    p = c; if p { a }; barrier; if p { b }
//
// The statements have their effect only where active holds; nil stands for true.
// A loop with a barrier stays a loop, and makes no trips where it is not active.
func (f *function) predicate(body []imp.Stmt, active imp.Expr) {
	for len(body) > 0 {
		next := slices.IndexFunc(body, holdsBarrier)
		if next < 0 {
			f.when(active, body...)
			return
		}
		f.when(active, body[:next]...)
		f.predicateAround(body[next], active)
		body = body[next+1:]
	}
}

// predicateAround is predicate for a statement that is or holds a barrier.
func (f *function) predicateAround(stmt imp.Stmt, active imp.Expr) {
	logic := f.on(prim.Bool)
	switch s := stmt.(type) {
	case *imp.If:
		taken := f.computeWhen(active, prim.Bool, s.Cond)
		f.predicate(s.Then, taken)
		if len(s.Else) > 0 {
			f.predicate(s.Else, f.computeWhen(active, prim.Bool, logic.not(taken)))
		}
	case *imp.For:
		loop := *s
		if active != nil {
			t := f.typeOfOutput(s.Var)
			loop.From, loop.To = f.computeWhen(active, t, s.From), f.computeWhen(active, t, s.To)
		}
		loop.Body = f.collect(func() { f.predicate(s.Body, nil) })
		f.emit(&loop)
	case *imp.Loop:
		f.emit(&imp.Loop{Body: f.collect(func() {
			if active != nil {
				f.when(logic.not(active), &imp.Break{})
			}
			f.predicate(s.Body, nil)
		})})
	default:
		f.emit(s)
	}
}

func (f *function) when(active imp.Expr, body ...imp.Stmt) {
	if active == nil {
		f.out = append(f.out, body...)
	} else if len(body) > 0 {
		f.emit(&imp.If{Cond: active, Then: body})
	}
}

// computeWhen returns a variable that holds value where active holds, and else
// zero. The value may load from memory that only then is there.
func (f *function) computeWhen(active imp.Expr, t prim.Type, value imp.Expr) imp.Expr {
	name := f.temporary(t)
	if active != nil {
		f.assign(name, zeroOf(t))
	}
	f.when(active, &imp.Assign{Var: name, Value: value})
	return ref(name)
}

func (f *function) typeOfOutput(local imp.Name) prim.Type {
	return f.locals[local-f.locals[0].Name].Type
}

func holdsBarrier(stmt imp.Stmt) bool {
	switch s := stmt.(type) {
	case *imp.Barrier:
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

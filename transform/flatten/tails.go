package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/callstack"
	"github.com/futhgo/futhgo/ir/prim"
)

// A function that calls itself only as the last thing that it does is a loop, which
// a thread can run:
//
//	gcd(a, b) = if b == 0 then a else gcd(b, a % b)
//
// becomes
//
//	gcd(a, b) = while more, a, b, r { if b == 0 then (false, a, b, a) else (true, b, a % b, r) }
//
// Only scalars may change from call to call, or be returned. The loop counts its
// trips, so that a runaway recursion is still an error.

// tailLoop rewrites the body of such a function.
type tailLoop struct {
	b   *ir.Builder
	fun *ir.Fun
	// changing marks the parameters that some call passes another value for.
	changing []bool
	// depth and results are part of the loop's state.
	depth   ir.Atom
	results []ir.Param
}

// tail returns the statement whose results are just those of the body, if it is the last.
func tail(body *ir.Body) *ir.Stm {
	if n := len(body.Stms); n > 0 && slices.Equal(ir.Atoms(body.Stms[n-1].Results), body.Results) {
		return body.Stms[n-1]
	}
	return &ir.Stm{}
}

// tailCalls returns the calls that fun makes of itself at the ends of a body.
func tailCalls(fun *ir.Fun, body *ir.Body) []*ir.Call {
	switch e := tail(body).Exp.(type) { // partial
	case *ir.If:
		return slices.Concat(tailCalls(fun, e.Then), tailCalls(fun, e.Else))
	case *ir.Call:
		if e.Fun == fun.Name {
			return []*ir.Call{e}
		}
	}
	return nil
}

func withTailsAsLoops(prog *ir.Program) *ir.Program {
	out, globals := *prog, prog.Globals()
	out.Funs = slices.Clone(prog.Funs)
	for i, fun := range prog.Funs {
		if loop := asLoop(fun, globals); loop != nil {
			out.Funs[i] = loop
		}
	}
	return &out
}

// asLoop returns a recursive function as a loop, or nil if it is of another kind.
func asLoop(fun *ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	calls := tailCalls(fun, fun.Body)
	if len(calls) == 0 || ir.HasArray(fun.Results) || ir.Any(fun.Body, func(stm *ir.Stm) bool {
		call, ok := stm.Exp.(*ir.Call)
		return ok && call.Fun == fun.Name && !slices.Contains(calls, call)
	}) {
		return nil
	}
	b := ir.BuilderFor(fun, globals)
	t := &tailLoop{b: b, fun: fun, changing: make([]bool, len(fun.Params))}
	state := []ir.Param{b.Param("more", flag), b.Param("depth", i64)}
	init, current := []ir.Atom{ir.Bool(true), ir.Int(1)}, map[ir.Name]ir.Atom{}
	for i, param := range fun.Params {
		t.changing[i] = slices.ContainsFunc(calls, func(call *ir.Call) bool { return call.Args[i] != param.Atom() })
		if param.Unique || t.changing[i] && param.Type.IsArray() {
			return nil
		}
		if t.changing[i] {
			own := b.Param(param.Hint, param.Type)
			state, init, current[param.Name] = append(state, own), append(init, param.Atom()), own.Atom()
		}
	}
	for _, result := range fun.Results {
		t.results, init = append(t.results, b.Param(result.Hint, result.Type)), append(init, ir.Const(prim.Value{Type: result.Type.Elem}))
	}
	t.depth = state[1].Atom()
	last := b.Like(init)
	body := ir.Substitute(t.body(fun.Body), current)
	return b.Finish(fun, b.Body(func() []ir.Atom {
		return b.LetAll(last, &ir.While{Init: init, State: append(state, t.results...), Body: body})[len(state):]
	}))
}

// body returns a body that yields the next state instead of results.
func (t *tailLoop) body(body *ir.Body) *ir.Body {
	b, last := t.b, tail(body)
	next := func(more, depth ir.Atom, args, results []ir.Atom) []ir.Atom {
		return slices.Concat([]ir.Atom{more, depth}, ir.Kept(args, t.changing), results)
	}
	return b.Body(func() []ir.Atom {
		if len(tailCalls(t.fun, body)) == 0 {
			return next(ir.Bool(false), t.depth, ir.Atoms(t.fun.Params), b.Splice(body))
		}
		b.Emit(body.Stms[:len(body.Stms)-1]...)
		if e, ok := last.Exp.(*ir.If); ok {
			branch := &ir.If{Cond: e.Cond, Then: t.body(e.Then), Else: t.body(e.Else)}
			results := b.Like(branch.Then.Results)
			b.Emit(&ir.Stm{Certs: last.Certs, Exp: branch, Results: results, Pos: last.Pos})
			return ir.Atoms(results)
		}
		allowed, more := b.Param("", unit), b.Param("", flag)
		check := &ir.Assert{Cond: b.Apply(prim.Lt, t.depth, ir.Int(callstack.Limit)), Message: callstack.TooDeep(callstack.Limit)}
		b.Emit(&ir.Stm{Exp: check, Results: []ir.Param{allowed}, Pos: last.Pos})
		b.Emit(&ir.Stm{Certs: append(slices.Clip(last.Certs), allowed.Name), Exp: &ir.Identity{Value: ir.Bool(true)}, Results: []ir.Param{more}, Pos: last.Pos})
		return next(more.Atom(), b.Apply(prim.Add, t.depth, ir.Int(1)), last.Exp.(*ir.Call).Args, ir.Atoms(t.results))
	})
}

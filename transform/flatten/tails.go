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
// An array that changes from call to call must keep its size. One that is returned leaves
// the loop in the place of such a parameter. The loop counts its trips, so that a runaway recursion is still an error.

// tailLoop rewrites the body of such a function.
type tailLoop struct {
	b   *ir.Builder
	fun *ir.Fun
	// changing marks the parameters that some call passes another value for.
	changing []bool
	// depth and results are part of the loop's state.
	depth   ir.Atom
	results []ir.Param
	// slots has the parameter in whose place each array result is, by their positions.
	slots map[int]int
}

// tail returns the statement whose results are just those of the body, if it is the last.
func tail(body *ir.Body) *ir.Stm {
	if n := len(body.Stms); n > 0 && slices.Equal(ir.Atoms(body.Stms[n-1].Results), body.Results) {
		return body.Stms[n-1]
	}
	return &ir.Stm{}
}

// tailCalls returns the calls that fun makes of itself at the ends of a body.
func tailCalls(fun *ir.Fun, body *ir.Body) []*ir.Stm {
	switch e := tail(body).Exp.(type) { // partial
	case *ir.If:
		return slices.Concat(tailCalls(fun, e.Then), tailCalls(fun, e.Else))
	case *ir.Call:
		if e.Fun == fun.Name {
			return []*ir.Stm{tail(body)}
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
	if len(calls) == 0 || len(calls) < len(selfCalls(fun, fun.Body)) {
		return nil
	}
	b := ir.BuilderFor(fun, globals)
	t := &tailLoop{b: b, fun: fun, changing: changingParams(fun, calls), slots: map[int]int{}}
	if !t.placeArrays() {
		return nil
	}
	state := []ir.Param{b.Param("more", flag), b.Param("depth", i64)}
	init, current := []ir.Atom{ir.Bool(true), ir.Int(1)}, map[ir.Name]ir.Atom{}
	for _, param := range ir.Kept(fun.Params, t.changing) {
		own := b.Param(param.Hint, param.Type)
		state, init, current[param.Name] = append(state, own), append(init, param.Atom()), own.Atom()
	}
	var carriers []ir.Param
	for i, result := range fun.Results {
		if result.Type.IsArray() {
			carriers = append(carriers, b.Lookup(current[fun.Params[t.slots[i]].Name].Name))
			continue
		}
		own := b.Param(result.Hint, result.Type)
		carriers, t.results, init = append(carriers, own), append(t.results, own), append(init, b.Zeros(result.Type))
	}
	t.depth, state = state[1].Atom(), append(state, t.results...)
	body := ir.Substitute(t.body(fun.Body), current)
	return b.Finish(fun, b.Body(func() (results []ir.Atom) {
		last := b.LetAll(b.Like(init), &ir.While{Init: init, State: state, Body: body})
		for _, carrier := range carriers {
			results = append(results, last[slices.Index(ir.Names(state), carrier.Name)])
		}
		return results
	}))
}

// placeArrays fills in slots, and reports whether the loop can carry all arrays.
func (t *tailLoop) placeArrays() bool {
	params, taken := t.fun.Params, map[int]bool{}
	consumes := slices.ContainsFunc(params, func(p ir.Param) bool { return p.Unique })
	for i, result := range t.fun.Results {
		if !result.Type.IsArray() {
			continue
		}
		slot := -1
		for j, p := range params {
			if slot < 0 && !taken[j] && p.Type.Same(result.Type) && p.Unique == result.Unique && p.Unique == consumes && (t.changing[j] || p.Unique) {
				slot = j
			}
		}
		if slot < 0 {
			return false
		}
		t.slots[i], taken[slot], t.changing[slot] = slot, true, true
	}
	for j, p := range params {
		if t.changing[j] = t.changing[j] || p.Unique; p.Type.HasSizeIn(ir.Kept(params, t.changing)) {
			return false
		}
	}
	return true
}

// body returns a body that yields the next state instead of results.
func (t *tailLoop) body(body *ir.Body) *ir.Body {
	b, last := t.b, tail(body)
	next := func(more, depth ir.Atom, args, results []ir.Atom) []ir.Atom {
		return slices.Concat([]ir.Atom{more, depth}, ir.Kept(args, t.changing), results)
	}
	return b.Body(func() []ir.Atom {
		if len(tailCalls(t.fun, body)) == 0 {
			args := ir.Atoms(t.fun.Params)
			for j, p := range t.fun.Params {
				if p.Unique { // and perhaps consumed by now
					args[j] = b.Scratch(p.Hint, p.Type)
				}
			}
			var scalars []ir.Atom
			for i, value := range b.Splice(body) {
				if slot, isArray := t.slots[i]; isArray {
					args[slot] = value
				} else {
					scalars = append(scalars, value)
				}
			}
			return next(ir.Bool(false), t.depth, args, scalars)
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

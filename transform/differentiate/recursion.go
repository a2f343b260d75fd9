package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/callstack"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/inline"
)

// The derivative of a call runs the callee again, and gives each array an adjoint of its
// own. So a function that calls itself at most once on each path becomes loops:
//
//	f(xs, i) = if i == n then 1 else xs[i] * f(xs, i + 1)
//
// goes down to list the arguments of all the calls, and then up through them:
//
//	is = [i, i + 1, ..., n]
//	for i in reverse is, state r { if i == n then 1 else xs[i] * r }
//
// Only scalars may change from call to call, or be returned.

// descent rewrites such a function.
type descent struct {
	emitter
	fun *ir.Fun
	// changing has the positions of the parameters that some call passes another value for.
	changing []int
}

// withRecursionAsLoops returns the very function if it calls none of that kind.
func (p *program) withRecursionAsLoops(fun *ir.Fun) *ir.Fun {
	b, changed := ir.BuilderFor(fun, p.globals), false
	body := b.Rewrite(fun.Body, func(stm *ir.Stm) bool {
		call, ok := stm.Exp.(*ir.Call)
		if !ok {
			return false
		}
		loops := p.asLoops(p.functions[call.Fun])
		if loops != nil {
			inline.Call(b, stm, loops)
			changed = true
		}
		return loops != nil
	})
	if !changed {
		return fun
	}
	return p.tidy(b.Finish(fun, body), true)
}

// asLoops returns nil for a function of another kind.
func (p *program) asLoops(f *function) *ir.Fun {
	if f.adjoint != nil || f.inlining || f.fun.Body == nil || !slices.Contains(p.callees(f.fun), f) {
		return nil
	}
	f.inlining = true
	defer func() { f.inlining = false }()
	fun := p.withRecursionAsLoops(p.prepare(f))
	d := descent{emitter: emitter{ir.BuilderFor(fun, p.globals)}, fun: fun}
	calls, linear := d.callsIn(fun.Body)
	d.changing = slices.DeleteFunc(ir.InOrder(len(fun.Params)), func(i int) bool {
		return !slices.ContainsFunc(calls, func(call *ir.Call) bool { return call.Args[i] != fun.Params[i].Atom() })
	})
	changing := ir.Permuted(fun.Params, d.changing)
	if !linear || ir.HasArray(fun.Results) || ir.HasArray(changing) || cost.SizeOf(fun.Body).Statements > maxArrayCallee ||
		slices.ContainsFunc(fun.Params, func(param ir.Param) bool { return param.Unique }) ||
		slices.ContainsFunc(changing, func(param ir.Param) bool { return isSizeIn(param, fun.Params) }) {
		return nil
	}
	return d.Finish(fun, d.Body(d.emitLoops))
}

func (d descent) isCall(stm *ir.Stm) bool {
	call, ok := stm.Exp.(*ir.Call)
	return ok && call.Fun == d.fun.Name
}

// recursing returns the positions of the statements that hold a call of the function.
func (d descent) recursing(body *ir.Body) []int {
	return list.Positions(body.Stms, func(stm *ir.Stm) bool { return ir.Any(stm, d.isCall) })
}

// callsIn returns those calls, if each path through a body has at most one.
func (d descent) callsIn(body *ir.Body) (calls []*ir.Call, linear bool) {
	at := d.recursing(body)
	if len(at) != 1 {
		return nil, at == nil
	}
	switch e := body.Stms[at[0]].Exp.(type) { // partial
	case *ir.Call:
		return []*ir.Call{e}, true
	case *ir.If:
		then, isThenLinear := d.callsIn(e.Then)
		otherwise, isElseLinear := d.callsIn(e.Else)
		return append(then, otherwise...), isThenLinear && isElseLinear
	default:
		return nil, false
	}
}

// untilCall emits a body as far as its call. It returns whether there is one, and then the
// changing arguments.
func (d descent) untilCall(body *ir.Body) []ir.Atom {
	at := d.recursing(body)
	if at == nil {
		return append([]ir.Atom{ir.Bool(false)}, ir.Atoms(ir.Permuted(d.fun.Params, d.changing))...)
	}
	d.Emit(body.Stms[:at[0]]...)
	stm := body.Stms[at[0]]
	defer d.Under(stm.Pos, stm.Certs)()
	if e, ok := stm.Exp.(*ir.If); ok {
		return d.If(e.Cond, func() []ir.Atom { return d.untilCall(e.Then) }, func() []ir.Atom { return d.untilCall(e.Else) })
	}
	return append([]ir.Atom{d.Alias(ir.Bool(true))}, ir.Permuted(stm.Exp.(*ir.Call).Args, d.changing)...)
}

func (d descent) emitLoops() []ir.Atom {
	changing := ir.Permuted(d.fun.Params, d.changing)
	down := d.Nested(func() []ir.Atom { return d.untilCall(d.fun.Body) })
	// run names the arguments afresh, since a unit among them may be a certificate.
	run := func(body *ir.Body, args []ir.Atom) []ir.Atom {
		return d.Inline(body, ir.Bindings(changing, list.Map(args, d.Alias)))
	}

	calls := d.While(append([]ir.Atom{ir.Bool(true), ir.Int(0)}, ir.Atoms(changing)...), func(state []ir.Atom) []ir.Atom {
		check := &ir.Assert{Cond: d.Apply(prim.Lt, state[1], ir.Int(callstack.Limit)), Message: callstack.TooDeep(callstack.Limit)}
		allowed := d.Let("", ir.Scalar(prim.Unit), check)
		next := run(down, state[2:])
		defer d.Under(d.Pos, []ir.Name{allowed.Name})()
		return slices.Insert(slices.Clone(next), 1, d.plus(state[1], 1))
	})[1]

	deeper, n := d.Axis(calls), len(changing)
	unwritten := list.Map(changing, func(p ir.Param) ir.Atom { return d.Scratch(p.Hint, ir.ArrayOf(p.Type, calls)) })
	listed := d.Loop(deeper, append(ir.Atoms(changing), unwritten...), func(state []ir.Atom) []ir.Atom {
		next := slices.Clone(run(down, state[:n])[1:])
		for k, arguments := range state[n:] {
			next = append(next, d.Update(arguments, []ir.DimIndex{ir.At(deeper.Index.Atom())}, state[k]))
		}
		return next
	})[n:]

	back := d.Axis(calls)
	return d.Loop(back, list.Map(d.fun.Results, func(p ir.Param) ir.Atom { return d.Zeros(p.Type) }), func(returned []ir.Atom) []ir.Atom {
		up := d.Rewrite(d.fun.Body, func(stm *ir.Stm) bool {
			if d.isCall(stm) {
				d.Define(stm.Results, returned...)
			}
			return d.isCall(stm)
		})
		return run(up, d.RowsAt(listed, d.mirrored(back.Index.Atom(), calls)))
	})
}

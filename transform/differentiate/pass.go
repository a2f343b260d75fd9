package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

// Pass replaces every Derivative and CustomAdjoint by a call of a new function.
var Pass = transform.Pass{Name: "differentiate", From: ir.SOACs, To: ir.SOACs, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	if !slices.ContainsFunc(prog.Funs, differentiates) {
		return prog, nil
	}
	p := &program{
		ctx: ctx, globals: prog.Globals(), signatures: prog.FunsByName(),
		functions: map[string]*function{}, byRequest: map[request]*function{},
	}
	roots := list.Map(prog.Funs, func(fun *ir.Fun) *function { return p.define(p.outline(fun)) })
	p.findNested()
	for _, f := range p.functions {
		if f.fun.Body != nil {
			for _, callee := range p.callees(f.fun) {
				callee.sites++
			}
		}
	}
	out := *prog
	out.Funs = nil
	explore(roots, func(f *function) []*function {
		fun := p.built(f)
		out.Funs = append(out.Funs, fun)
		return p.callees(fun)
	})
	return &out, nil
}

// explore visits some functions and those that the visits return, each once. It skips nil.
func explore(pending []*function, visit func(*function) []*function) {
	seen := map[*function]bool{nil: true}
	for ; len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; !seen[f] {
			seen[f], pending = true, append(pending, visit(f)...)
		}
	}
}

func differentiates(fun *ir.Fun) bool {
	return ir.Any(fun.Body, func(stm *ir.Stm) bool { return ir.Is[*ir.Derivative](stm) || ir.Is[*ir.CustomAdjoint](stm) })
}

func (p *program) callees(fun *ir.Fun) (callees []*function) {
	ir.EachCall(fun.Body, func(_ *ir.Stm, e *ir.Call) { callees = append(callees, p.functions[e.Fun]) })
	return callees
}

// findNested notes whether some derivative is differentiated again.
func (p *program) findNested() {
	var pending []*function
	for request := range p.byRequest {
		pending = append(pending, p.functions[request.source])
	}
	explore(pending, func(f *function) []*function {
		if f.fun.Body == nil {
			p.nested = true
			return nil
		}
		return append(p.callees(f.fun), f.adjoint)
	})
}

// outline moves the bodies of a function's derivatives and custom adjoints to functions
// of their own, so that the other passes can tidy them without knowing those nodes. The
// calls have no position, since the statements that they run have their whole chain.
func (p *program) outline(fun *ir.Fun) *ir.Fun {
	if !differentiates(fun) {
		return fun
	}
	b := emitter{ir.BuilderFor(fun, p.globals)}
	var m ir.Mapper
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		stm = m.InStm(stm)
		call := func(callee *ir.Fun, args ...[]ir.Atom) *ir.Stm {
			return &ir.Stm{Certs: stm.Certs, Exp: &ir.Call{Fun: callee.Name, Args: slices.Concat(args...)}, Results: stm.Results}
		}
		switch e := stm.Exp.(type) { // partial
		case *ir.Derivative:
			values := stm.Results[:len(e.Body.Results)]
			inner := &ir.Fun{Params: e.Params, Results: values, Body: e.Body, Pos: stm.Pos}
			captured := b.captured(inner)
			source := p.extracted(fun.Name+"_primal", captured, inner)
			active := ir.InOrder(len(captured) + len(e.Params))[len(captured):]
			how := request{source: source.fun.Name, reverse: e.Reverse, direct: true}
			return call(p.derived(how, active, ir.InOrder(len(values))), ir.Atoms(captured), e.Args, e.Seeds)
		case *ir.CustomAdjoint:
			value := &ir.Fun{Params: e.Params, Results: stm.Results, Body: e.Body, Pos: stm.Pos}
			adjoint := &ir.Fun{Params: slices.Concat(e.Params, e.Values, e.Cotangents), Results: b.Like(e.Args), Body: e.Adjoint, Pos: stm.Pos}
			captured := b.captured(value, adjoint)
			f := p.extracted(fun.Name+"_custom", captured, value)
			f.adjoint = p.extracted(fun.Name+"_adjoint", captured, adjoint)
			return call(f.fun, ir.Atoms(captured), e.Args)
		default:
			return stm
		}
	}
	return m.Fun(fun)
}

// captured lists the locals that functions name and the sizes of those, scalars first.
func (b emitter) captured(funs ...*ir.Fun) []ir.Param {
	var scalars, arrays []ir.Name
	for _, fun := range funs {
		for _, name := range ir.Free(fun) {
			if t := b.TypeOf(ir.Var(name)); t.IsArray() {
				arrays, scalars = append(arrays, name), append(scalars, ir.NamesOf(t.Shape)...)
			} else {
				scalars = append(scalars, name)
			}
		}
	}
	locals := list.Filter(append(list.SortedSet(scalars), list.SortedSet(arrays)...), func(name ir.Name) bool { return name > 0 })
	return list.Map(locals, func(name ir.Name) ir.Param { return shared(b.Lookup(name)) })
}

// extracted makes a whole function, whose results are fresh, of a part of another.
func (p *program) extracted(name string, captured []ir.Param, part *ir.Fun) *function {
	b := emitter{ir.NewBuilder(p.globals)}
	b.Pos = part.Pos
	fun := *ir.Copied(b.Builder, &ir.Fun{Params: slices.Concat(captured, part.Params), Results: part.Results, Body: part.Body})
	body := fun.Body
	fun.Body = b.Nested(func() []ir.Atom { return b.Copies(b.Splice(body)) })
	fun.Name, fun.Results, fun.Names, fun.Pos = p.newName(name), list.Map(fun.Results, unique), b.Names(), part.Pos
	return p.define(&fun)
}

func shared(p ir.Param) ir.Param {
	p.Unique = false
	return p
}

func unique(p ir.Param) ir.Param {
	p.Unique = p.Type.IsArray()
	return p
}

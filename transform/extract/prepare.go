package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/simplify"
)

// preparer decides the calls that threads would make in one function.
type preparer struct {
	*program
	b      *ir.Builder
	bodies ir.Mapper
	// original is the last name that the function had to begin with.
	original ir.Name
	// inside has the names of the outermost parallel construct, while in one, and
	// fixed those of them that are arithmetic on names from outside.
	inside  variance.Inside
	fixed   map[ir.Name]bool
	changed bool
}

// prepare inlines each call under a parallel construct, unless a thread can make
// it and should. With inThread, the whole body counts as under one.
func (p *program) prepare(fun *ir.Fun, inThread bool) *ir.Fun {
	if len(p.callees) == 0 {
		return fun
	}
	r := &preparer{program: p, b: ir.BuilderFor(fun, p.globals), original: ir.Name(fun.Names), fixed: map[ir.Name]bool{}}
	if inThread {
		r.inside = variance.BoundIn(fun.Body)
	}
	r.bodies.OnBody = func(body *ir.Body) *ir.Body { return r.b.Rebuild(body, r.statement) }
	if body := r.bodies.Body(fun.Body); r.changed {
		return simplify.Fun(p.ctx, r.b.Finish(fun, body), p.funs, p.globals)
	}
	return fun
}

func (r *preparer) varies(name ir.Name) bool {
	return (name > r.original || r.inside[name]) && !r.fixed[name]
}

func (r *preparer) noteFixed(stm *ir.Stm) {
	if (effects.IsArithmetic(stm.Exp) || ir.Is[*ir.Identity](stm)) && !slices.ContainsFunc(ir.Free(stm.Exp), r.varies) {
		r.fixed[stm.Results[0].Name] = true
	}
}

func (r *preparer) statement(stm *ir.Stm) {
	if r.inside != nil {
		r.noteFixed(stm)
		if call, ok := stm.Exp.(*ir.Call); ok && r.callees[call.Fun] != nil {
			r.call(stm, r.funs[call.Fun])
			return
		}
	} else if ir.IsSOAC(stm.Exp) {
		r.inside = variance.BoundIn(stm.Exp)
		defer func() { r.inside = nil }()
	}
	r.b.Emit(r.bodies.Stm(stm))
}

func (r *preparer) call(stm *ir.Stm, fun *ir.Fun) {
	c := r.callees[fun.Name]
	obstacle := c.obstacle
	if c.parallel && !r.isKept(stm, fun) {
		obstacle = holdsParallelWork
	}
	stms := []*ir.Stm{stm}
	if obstacle == "" && c.wrapper != nil {
		stms = r.b.Collect(func() { inline.Call(r.b, stm, c.wrapper) })
	}
	for _, s := range stms {
		r.noteFixed(s)
		if obstacle == "" && slices.ContainsFunc(r.sizeArgs(s), func(size ir.Atom) bool { return r.varies(size.Name) }) {
			obstacle = "the sizes of its arrays are known only inside the kernel"
		}
	}
	note := transform.Note{Pos: stm.Pos, Topic: transform.Calls, Subject: sourceName(fun), Text: "stays a function, which threads call"}
	if obstacle == "" {
		r.changed = r.changed || c.wrapper != nil
		r.b.Emit(stms...)
	} else {
		r.changed, note.Text = true, "is inlined: "+obstacle
		for _, s := range r.b.Collect(func() { inline.Call(r.b, stm, fun) }) {
			r.statement(s)
		}
	}
	r.ctx.Note(note)
}

// isKept reports whether the source asks for a call to stay one, or its size does.
func (p *program) isKept(call *ir.Stm, fun *ir.Fun) bool {
	return call.HasAttr("noinline") || fun.HasAttr("noinline") || p.large[fun.Name]
}

package views

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass rewrites a simplified program, which stays so.
var Pass = transform.Pass{Name: "views", From: ir.SOACs, To: ir.SOACs, Optional: true, Run: run}

// Body rewrites one body of the function that b builds, as if a thread ran it. Calls stay as they
// are, and the body yields what it did. It returns the very body if there is nothing to do, and
// otherwise leaves dead code behind.
func Body(b *ir.Builder, body *ir.Body, funs map[string]*ir.Fun) *ir.Body {
	if !mayHaveWork(body, funs) {
		return body
	}
	r := newRewriter(b, &ir.Fun{Body: body, Names: b.Names()}, surveyOf(body, funs, false, true), funs)
	r.enter(body)
	rewritten := b.Nested(func() []ir.Atom {
		r.poolLiterals(body)
		return b.Splice(r.body(body))
	})
	if r.changed {
		return rewritten
	}
	return body
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	funs := prog.FunsByName()
	if !slices.ContainsFunc(prog.Funs, func(fun *ir.Fun) bool { return mayHaveWork(fun.Body, funs) }) {
		return prog, nil
	}
	p := newProgram(prog, funs, calls.Of(prog))
	for _, fun := range prog.Funs {
		if p.keepsSignature(fun) {
			p.versionFor(fun, make([]choice, len(fun.Params)), nil)
		}
	}
	out, changed := *prog, false
	out.Funs = nil
	for _, fun := range prog.Funs {
		for _, v := range p.versions[fun.Name] {
			out.Funs, changed = append(out.Funs, v.fun), changed || v.fun != fun
		}
	}
	if !changed {
		return prog, nil
	}
	rewritten := out.FunsByName()
	simplified, err := ctx.EachFun(&out, func(fun *ir.Fun) (*ir.Fun, error) {
		if fun == funs[fun.Name] {
			return fun, nil
		}
		return simplify.BeforeTrimming(ctx, fun, rewritten, p.globals, true), nil
	})
	if err != nil {
		return nil, err
	}
	return simplify.Trim(ctx, simplified)
}

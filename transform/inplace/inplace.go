package inplace

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass works on every function, which should be simplified before and after.
var Pass = transform.Pass{Name: "inplace", From: ir.SOACs, To: ir.SOACs, Optional: true, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	funs, globals, mapped := prog.FunsByName(), prog.Globals(), calls.Of(prog).NestedSites()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		if unified := UnifySizes(fun, funs, globals); unified != fun {
			fun = simplify.Fun(ctx, unified, funs, globals)
		}
		k := &keeper{ctx: ctx, prog: prog, funs: funs, b: ir.BuilderFor(fun, globals), underMap: mapped[fun.Name] > 0}
		if body := k.loopsIn(k.withoutExchanges(fun.Body)); body != fun.Body {
			fun = k.b.Finish(fun, body)
		}
		return withoutCopiesToRead(fun, funs), nil
	})
}

// copied returns the array of which a statement is a plain copy, or zero.
func copied(stm *ir.Stm) ir.Name {
	if e, ok := stm.Exp.(*ir.Manifest); ok && e.Order == nil {
		return e.Array
	}
	return 0
}

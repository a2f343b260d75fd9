package fuse

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

// Pass fuses every function, which should be simplified before and after.
var Pass = transform.Pass{Name: "fuse", From: ir.SOACs, To: ir.SOACs, Optional: true, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	funs := prog.FunsByName()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) { return Fun(fun, funs), nil })
}

// Fun fuses one function. Of funs it reads only the signatures of the callees.
func Fun(fun *ir.Fun, funs map[string]*ir.Fun) *ir.Fun {
	f := &fuser{fun: fun, funs: funs, free: map[*ir.Stm][]ir.Name{}}
	f.bodies = ir.BodyMapper(f.body)
	return f.bodies.Fun(fun)
}

type fuser struct {
	fun    *ir.Fun
	funs   map[string]*ir.Fun
	bodies *ir.Mapper
	// classes is made when first needed. It stays good enough: fusion makes no
	// names, and new aliases only within a body that consumes neither side.
	classes *alias.Classes
	// free has the free names of statements, which each round asks for.
	free map[*ir.Stm][]ir.Name
}

func (f *fuser) freeIn(stm *ir.Stm) []ir.Name {
	if f.free[stm] == nil {
		f.free[stm] = ir.Free(stm)
	}
	return f.free[stm]
}

func (f *fuser) body(body *ir.Body) *ir.Body {
	// Scatters that have been joined may be the only consumers of a map.
	again, isParallel := false, func(stm *ir.Stm) bool { return ir.IsSOAC(stm.Exp) }
	for round, direction := range []direction{intoConsumers, sideBySide, intoConsumers} {
		if len(list.Filter(body.Stms, isParallel)) < 2 || round == 2 && !again {
			break
		}
		if f.classes == nil {
			f.classes = alias.ClassesOf(f.fun, f.funs)
		}
		ordered := body
		if direction == sideBySide {
			ordered = withLateArithmetic(body)
		}
		p := f.plan(ordered, direction)
		if again = p.joins > 0; again {
			body = p.rebuild(ordered)
		}
	}
	return f.bodies.InBody(body)
}

// readsAt returns the array that a statement indexes first by index, or zero.
func readsAt(stm *ir.Stm, index ir.Name) ir.Name {
	if e, ok := stm.Exp.(*ir.Index); ok && index != 0 && len(e.Slice) > 0 && e.Slice[0] == ir.At(ir.Var(index)) {
		return e.Array
	}
	return 0
}

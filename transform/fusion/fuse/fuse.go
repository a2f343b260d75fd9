package fuse

import (
	"sync"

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
	f := &fuser{funs: funs, free: map[*ir.Stm][]ir.Name{}}
	f.classes = sync.OnceValue(func() *alias.Classes { return alias.ClassesOf(fun, funs) })
	f.bodies = ir.BodyMapper(f.body)
	f.bodies.OnExp = f.exp
	return f.bodies.Fun(fun)
}

type fuser struct {
	funs   map[string]*ir.Fun
	bodies *ir.Mapper
	// classes are those of the function, or of a loop around the body. They stay good enough: fusion
	// makes no names, and new aliases only within a body that consumes neither side.
	classes func() *alias.Classes
	// free has the free names of statements, which each round asks for.
	free map[*ir.Stm][]ir.Name
}

func (f *fuser) freeIn(stm *ir.Stm) []ir.Name {
	if f.free[stm] == nil {
		f.free[stm] = ir.Free(stm)
	}
	return f.free[stm]
}

// exp looks more closely at a loop with several arrays, which may be buffers that change places.
func (f *fuser) exp(e ir.Exp) ir.Exp {
	if _, state, body := ir.LoopOf(e); len(list.Filter(state, ir.Param.IsArray)) > 1 {
		defer func(outer func() *alias.Classes) { f.classes = outer }(f.classes)
		f.classes = sync.OnceValue(func() *alias.Classes { return alias.ClassesInTrip(body, f.funs) })
	}
	return f.bodies.InExp(e)
}

func (f *fuser) body(body *ir.Body) *ir.Body {
	// Scatters that have been joined may be the only consumers of a map.
	again, isParallel := false, func(stm *ir.Stm) bool { return ir.IsSOAC(stm.Exp) }
	for round, direction := range []direction{intoConsumers, sideBySide, intoConsumers} {
		if len(list.Filter(body.Stms, isParallel)) < 2 || round == 2 && !again {
			break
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

package main

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// tidy drops what the result does not need, and numbers and declares the variables that are left.
func tidy(fun *imp.Fun, types []prim.Type) *imp.Fun {
	needed := liveness{fun.Results[0].Name: true}
	var body []imp.Stmt
	for before := 0; before < len(needed); {
		before = len(needed)
		body = needed.keep(fun.Body)
	}
	fun.Body = body

	fixed := imp.Name(len(fun.Params) + len(fun.Results))
	numbers := map[imp.Name]imp.Name{}
	renumber := &imp.Mapper{OnUse: func(name imp.Name) imp.Name {
		if name <= fixed {
			return name
		}
		if numbers[name] == 0 {
			numbers[name] = fixed + 1 + imp.Name(len(fun.Locals))
			fun.Locals = append(fun.Locals, imp.Decl{Name: numbers[name], Type: types[name]})
		}
		return numbers[name]
	}}
	fun.Body = renumber.StmtList(fun.Body)
	return fun
}

// liveness is the set of variables that the result depends on, as far as is known.
type liveness map[imp.Name]bool

func (needed liveness) need(e imp.Expr) {
	walker := &imp.Walker{OnUse: func(name imp.Name) { needed[name] = true }}
	walker.Expr(e)
}

// keep returns the statements that matter to a needed variable, and needs what they read.
func (needed liveness) keep(stmts []imp.Stmt) []imp.Stmt {
	var kept []imp.Stmt
	for _, s := range slices.Backward(stmts) {
		switch s := s.(type) {
		case *imp.Assign:
			if needed[s.Var] {
				needed.need(s.Value)
				kept = append(kept, s)
			}
		case *imp.If:
			if then, otherwise := needed.keep(s.Then), needed.keep(s.Else); len(then)+len(otherwise) > 0 {
				needed.need(s.Cond)
				kept = append(kept, &imp.If{Cond: s.Cond, Then: then, Else: otherwise})
			}
		case *imp.For:
			needed.need(s.To)
			kept = append(kept, &imp.For{Var: s.Var, From: s.From, To: s.To, Step: s.Step, Body: needed.keep(s.Body)})
		case *imp.Loop:
			kept = append(kept, &imp.Loop{Body: needed.keep(s.Body)})
		default:
			kept = append(kept, s)
		}
	}
	slices.Reverse(kept)
	return kept
}

package main

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// tidy drops what the result does not need, nests expressions, and numbers and declares the variables that are left.
func tidy(fun *imp.Fun, types []prim.Type) *imp.Fun {
	needed := liveness{fun.Results[0].Name: true}
	var body []imp.Stmt
	for before := 0; before < len(needed); {
		before = len(needed)
		body = needed.keep(fun.Body)
	}
	fun.Body = nest(body, occurrences(body))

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

// A tally counts the assignments to a variable, and those and its reads together.
type tally struct{ assigned, mentioned int }

func occurrences(body []imp.Stmt) map[imp.Name]tally {
	counts := map[imp.Name]tally{}
	walker := &imp.Walker{
		OnUse: func(name imp.Name) { counts[name] = tally{counts[name].assigned, counts[name].mentioned + 1} },
		OnStmt: func(s imp.Stmt) bool {
			if assign, ok := s.(*imp.Assign); ok {
				counts[assign.Var] = tally{counts[assign.Var].assigned + 1, counts[assign.Var].mentioned}
			}
			return true
		},
	}
	walker.StmtList(body)
	return counts
}

// nest moves each value that is read once into the assignment that reads it,
// which shrinks the text that every run must parse. Nothing moves past control
// flow or an assignment to a variable that has several.
func nest(stmts []imp.Stmt, counts map[imp.Name]tally) []imp.Stmt {
	var out []imp.Stmt
	movable := 0 // out[movable:] are assignments
	substitute := &imp.Mapper{}
	substitute.OnExpr = func(e imp.Expr) imp.Expr {
		if ref, ok := e.(*imp.Ref); ok && counts[ref.Var] == (tally{1, 2}) {
			for i := movable; i < len(out); i++ {
				if assign := out[i].(*imp.Assign); assign.Var == ref.Var {
					out = slices.Delete(out, i, i+1)
					return assign.Value
				}
			}
		}
		return substitute.InExpr(e)
	}
	for _, s := range stmts {
		switch old := s.(type) {
		case *imp.Assign:
			s = &imp.Assign{Var: old.Var, Value: substitute.Expr(old.Value)}
		case *imp.If:
			s = &imp.If{Cond: substitute.Expr(old.Cond), Then: nest(old.Then, counts), Else: nest(old.Else, counts)}
		case *imp.For:
			s = &imp.For{Var: old.Var, From: old.From, To: old.To, Step: old.Step, Body: nest(old.Body, counts)}
		case *imp.Loop:
			s = &imp.Loop{Body: nest(old.Body, counts)}
		default:
		}
		out = append(out, s)
		if assign, ok := s.(*imp.Assign); !ok || counts[assign.Var].assigned > 1 {
			movable = len(out)
		}
	}
	return out
}

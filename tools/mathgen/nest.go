package main

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// compact nests a function's expressions, and declares only the locals that are left, without hints.
func compact(fun *imp.Fun, name string) *imp.Fun {
	types := map[imp.Name]prim.Type{}
	for _, local := range fun.Locals {
		types[local.Name] = local.Type
	}
	var b build.Builder
	renamed := map[imp.Name]build.Value{}
	for _, param := range fun.Params {
		renamed[param.Name] = b.Param("", param.Type, imp.NoSpace)
	}
	for _, result := range fun.Results {
		renamed[result.Name] = b.Declare("", result.Type, imp.NoSpace)
		b.Result(renamed[result.Name])
	}
	m := imp.Mapper{OnUse: func(old imp.Name) imp.Name {
		if !renamed[old].Exists() {
			renamed[old] = b.Declare("", types[old], imp.NoSpace)
		}
		return renamed[old].Name()
	}}
	b.Emit(m.StmtList(nest(fun.Body, occurrences(fun.Body)))...)
	return b.Fun(name)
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
		switch old := imp.MapBodies(s, func(body []imp.Stmt) []imp.Stmt { return nest(body, counts) }).(type) { // partial
		case *imp.Assign:
			s = &imp.Assign{Var: old.Var, Value: substitute.Expr(old.Value)}
		case *imp.If:
			s = &imp.If{Cond: substitute.Expr(old.Cond), Then: old.Then, Else: old.Else}
		default:
			s = old
		}
		out = append(out, s)
		if assign, ok := s.(*imp.Assign); !ok || counts[assign.Var].assigned > 1 {
			movable = len(out)
		}
	}
	return out
}

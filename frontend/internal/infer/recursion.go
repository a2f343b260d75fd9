package infer

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// checkRecursion enforces the rules that keep the functions passed around by a
// recursive definition finite in number: it returns none, and passes on those
// that it was given as they are.
func (in *inferrer) checkRecursion(def *typed.Def) {
	name := def.Binding.Name
	if in.higherOrder(def.Result.Type) {
		scope.Fail(diag.Errorf(def.Binding.Span, "`%s` is recursive, so its result cannot be or hold a function, but it has type `%s`", name, in.show(def.Result.Type)).
			Hintf("give `%s` more parameters instead", name))
	}
	if !slices.ContainsFunc(def.Params, func(p typed.Pattern) bool { return in.higherOrder(p.Info().Type) }) {
		return
	}
	var visit func(typed.Exp)
	visit = func(e typed.Exp) {
		fun, args := spine(e)
		if use, ok := fun.(*typed.Var); !ok || use.Binding != def.Binding {
			typed.EachChild(e, visit)
			return
		}
		if len(args) < len(def.Params) {
			scope.Failf(e.Info().Span, "`%s` has a higher-order parameter, so a recursive use must give all its %s at once", name, count(len(def.Params), "argument"))
		}
		for i, param := range def.Params {
			if !in.passesOn(param, args[i]) {
				scope.Fail(diag.Errorf(args[i].Info().Span, "a recursive call of `%s` must pass its higher-order parameter on unchanged", name).
					Notef(param.Info().Span, "this is the parameter"))
			}
			visit(args[i])
		}
	}
	visit(def.Body)
}

func (in *inferrer) higherOrder(t typed.Type) bool {
	return subst.Liftedness(in.Skeleton(t)) == typed.FullyLifted
}

// spine takes nested applications apart.
func spine(e typed.Exp) (fun typed.Exp, args []typed.Exp) {
	apply, ok := e.(*typed.Apply)
	if !ok {
		return e, nil
	}
	fun, args = spine(apply.Fun)
	for _, arg := range apply.Args {
		args = append(args, arg.Value)
	}
	return fun, args
}

// passesOn reports whether every function in arg is the one that param bound in that place.
func (in *inferrer) passesOn(param typed.Pattern, arg typed.Exp) bool {
	if !in.higherOrder(param.Info().Type) {
		return true
	}
	switch param := param.(type) {
	case *typed.NamePattern:
		return subst.AsVariable(arg) == param.Binding
	case *typed.RecordPattern:
		literal, ok := subst.Bare(arg).(*typed.RecordLit)
		record := in.Skeleton(param.Type).(*typed.Record)
		return ok && !slices.ContainsFunc(literal.Fields, func(f typed.FieldExp) bool {
			return !in.passesOn(param.Fields[record.Index(f.Name)], f.Value)
		})
	case *typed.Wildcard, *typed.ConstructPattern, *typed.LiteralPattern:
	}
	return false
}

package frontend

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// verifyLinked lists the ways in which a program breaks the promises of package typed.
func verifyLinked(program *typed.Program) []string {
	v := &verifier{values: map[*typed.Binding]bool{}, types: map[*typed.TypeName]bool{}}
	for _, def := range program.Defs {
		v.bind(def.Binding)
		if len(def.Params) == 0 {
			v.bind(def.Result.Exists...)
		}
		v.def(def)
	}
	return v.faults
}

type verifier struct {
	values map[*typed.Binding]bool
	order  []*typed.Binding
	types  map[*typed.TypeName]bool
	at     diag.Span
	faults []string
}

func (v *verifier) faultf(format string, args ...any) {
	v.faults = append(v.faults, v.at.Location()+": "+fmt.Sprintf(format, args...))
}

func (v *verifier) bind(names ...*typed.Binding) {
	for _, b := range names {
		if b != nil && !v.values[b] {
			v.values[b], v.order = true, append(v.order, b)
		}
	}
}

// scoped forgets the names that visit binds.
func (v *verifier) scoped(visit func()) {
	mark := len(v.order)
	visit()
	for _, b := range v.order[mark:] {
		delete(v.values, b)
	}
	v.order = v.order[:mark]
}

func (v *verifier) def(def *typed.Def) {
	v.at = def.Span
	if def.Binding.Def != def {
		v.faultf("the binding of %s does not point back to it", def.Binding.Name)
	}
	for _, param := range def.Binding.TypeParams {
		v.types[param] = true
	}
	v.scoped(func() {
		v.bind(def.Binding.SizeParams...)
		v.function(def.Params, def.Result, def.Body)
	})
	for _, param := range def.Binding.TypeParams {
		delete(v.types, param)
	}
}

func (v *verifier) function(params []typed.Pattern, result typed.Result, body typed.Exp) {
	v.scoped(func() {
		for _, param := range params {
			v.pattern(param)
		}
		v.result(result)
		v.exp(body)
	})
}

func (v *verifier) result(r typed.Result) {
	v.scoped(func() {
		v.bind(r.Exists...)
		v.typ(r.Type)
	})
}

func (v *verifier) pattern(p typed.Pattern) {
	v.typ(p.Info().Type)
	typed.EachName(p, func(b *typed.Binding) { v.bind(b) })
}

func (v *verifier) size(size typed.Exp) {
	if size == nil {
		v.faultf("a size is missing")
	}
	subst.EachFree(size, func(b *typed.Binding) {
		if !v.values[b] && b.Kind != typed.Intrinsic && b.Kind != typed.PerCall {
			v.faultf("the size %s uses %s, which is not bound", typed.SizeString(size), b.Name)
		}
	})
}

func (v *verifier) typ(t typed.Type) {
	switch t := t.(type) {
	case nil:
		v.faultf("a type is missing")
	case *typed.Array:
		v.size(t.Size)
	case *typed.Func:
		v.typ(t.Param)
		v.scoped(func() {
			v.bind(t.Name)
			v.result(t.Result)
		})
		return
	case *typed.Named:
		if !v.types[t.Name] && !t.Name.Intrinsic {
			v.faultf("the type %q is not in scope", t.Name.Name)
		}
	case typed.Prim, *typed.Record, *typed.Sum:
	}
	subst.EachPart(t, v.typ)
}

func (v *verifier) exp(e typed.Exp) {
	switch e := e.(type) {
	case *typed.Var:
		v.use(e)
	case *typed.IntLit:
		if prim, ok := e.Type.(typed.Prim); !ok || !prim.IsInteger() {
			v.faultf("an integer literal has type %s", typed.TypeString(e.Type))
		}
	case *typed.Apply:
		typed.EachChild(e, func(child typed.Exp) {
			v.exp(child)
			if i := slices.IndexFunc(e.Args, func(arg typed.Arg) bool { return arg.Value == child }); i >= 0 {
				v.bind(e.Args[i].Size)
			}
		})
	case *typed.Lambda:
		v.function(e.Params, e.Result, e.Body)
	case *typed.Let:
		v.exp(e.Value)
		v.bind(e.Sizes...)
		v.pattern(e.Pattern)
		v.exp(e.Body)
	case *typed.LetFunc:
		v.def(e.Def)
		v.bind(e.Def.Binding)
		v.exp(e.Body)
	case *typed.If:
		v.exp(e.Cond)
		v.scoped(func() { v.exp(e.Then) })
		v.scoped(func() { v.exp(e.Else) })
	case *typed.Match:
		v.exp(e.Value)
		for _, arm := range e.Arms {
			v.scoped(func() {
				v.pattern(arm.Pattern)
				v.exp(arm.Body)
			})
		}
	case *typed.Loop:
		v.loop(e)
	default:
		typed.EachChild(e, v.exp)
	}
	v.at = e.Info().Span
	v.bind(e.Info().Binds...)
	v.typ(e.Info().Type)
}

func (v *verifier) use(e *typed.Var) {
	v.at = e.Span
	if !v.values[e.Binding] && e.Binding.Kind != typed.Intrinsic {
		v.faultf("%s is not bound", e.Binding.Name)
	}
	if len(e.TypeArgs) != len(e.Binding.TypeParams) || len(e.SizeArgs) != len(e.Binding.SizeParams) {
		v.faultf("the arguments of %s do not match its parameters", e.Binding.Name)
	}
	for _, arg := range e.TypeArgs {
		v.typ(arg)
	}
	for _, arg := range e.SizeArgs {
		v.size(arg)
	}
}

func (v *verifier) loop(e *typed.Loop) {
	v.exp(e.Init)
	inside := func() {}
	switch form := e.Form.(type) {
	case *typed.For:
		v.exp(form.Bound)
		inside = func() { v.bind(form.Index) }
	case *typed.ForIn:
		v.exp(form.Array)
		inside = func() { v.pattern(form.Elem) }
	case *typed.While:
		inside = func() { v.exp(form.Cond) }
	}
	v.scoped(func() {
		v.bind(e.Sizes...)
		v.pattern(e.Param)
		inside()
		v.exp(e.Body)
	})
}

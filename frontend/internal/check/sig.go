package check

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (c *checker) sig(visible *scope.Scope, e syntax.Sig) *scope.Sig {
	defer c.leave(c.enter(e.Pos()))
	switch e := e.(type) {
	case *syntax.NamedSig:
		return visible.Sig(e.Name)
	case *syntax.SpecsSig:
		return c.specs(visible, e.Specs)
	case *syntax.WithSig:
		return c.refine(visible, e)
	case *syntax.FuncSig:
		inner, param := c.parameter(visible, e.Name, e.Param, nil)
		functor := &scope.Functor{ID: c.NextID(), Param: param, Result: c.sig(inner, e.Result)}
		sig := &scope.Sig{Binder: c.newBinder(), Module: &scope.Module{Functor: functor}}
		c.origins[functor.ID] = link.Origin{Owner: sig.Binder}
		return sig
	}
	panic("check: unknown module type expression")
}

func (c *checker) specs(visible *scope.Scope, specs []syntax.Spec) *scope.Sig {
	outer := c.place
	c.binder, c.prefix = c.newBinder(), ""
	b := newBody(visible)
	sig := &scope.Sig{Binder: c.binder, Module: b.exported}
	for _, spec := range specs {
		c.spec(b, sig, spec)
	}
	c.place = outer
	return sig
}

func (c *checker) spec(b *body, sig *scope.Sig, spec syntax.Spec) {
	c.at = spec.Pos()
	switch spec := spec.(type) {
	case *syntax.ValSpec:
		c.defineTerm(b, false, spec.Name, func(visible *scope.Scope) scope.Term { return scope.Term{Value: c.valueSpec(visible, spec)} })
	case *syntax.TypeSpec:
		c.defineType(b, false, spec.Name, spec.Doc, func() *scope.TypeDef {
			if spec.Type != nil {
				return c.abbreviation(b.visible, spec.Name, spec.Lift, spec.Params, spec.Type)
			}
			params := c.typeUnder(b.visible, spec.Params, nil).Params
			name := &typed.TypeName{ID: c.NextID(), Name: spec.Name.Name, Lifted: typed.Lifted(spec.Lift), Abstract: true}
			c.introduce(name.ID, nil)
			sig.Abstract = append(sig.Abstract, scope.Abstract{Path: []string{name.Name}, Name: name, Params: params})
			return scope.Opaque(name, params)
		})
	case *syntax.ModuleSpec:
		trusted := c.trusted
		c.trusted = false // it adds to sig.Abstract, which cannot wait
		defer func() { c.trusted = trusted }()
		c.defineTerm(b, false, spec.Name, func(visible *scope.Scope) scope.Term {
			c.prefix = spec.Name.Name + "."
			inner := c.instantiate(c.sig(visible, spec.Sig), nil)
			for _, abstract := range inner.Abstract {
				abstract.Path = slices.Concat([]string{spec.Name.Name}, abstract.Path)
				sig.Abstract = append(sig.Abstract, abstract)
			}
			return scope.Term{Module: inner.Module}
		})
	case *syntax.IncludeSpec:
		c.include(b, false, func() *scope.Module {
			inner := c.instantiate(c.sig(b.visible, spec.Sig), nil)
			if inner.Module.Functor != nil {
				scope.Failf(spec.Sig.Pos(), "the type of a parametric module cannot be included")
			}
			for _, abstract := range inner.Abstract {
				if _, shadows := b.exported.Types[abstract.Path[0]]; shadows && len(abstract.Path) == 1 {
					c.Warnf(spec.Span, "this inclusion shadows the type `%s`", abstract.Path[0]).
						Hintf("if they are meant to be the same, add `with %s = %[1]s`", abstract.Path[0])
				}
			}
			sig.Abstract = append(sig.Abstract, inner.Abstract...)
			return inner.Module
		})
	}
}

func (c *checker) valueSpec(visible *scope.Scope, spec *syntax.ValSpec) *typed.Binding {
	spec.Finish()
	def := c.typeUnder(visible, spec.TypeParams, spec.Type)
	if len(def.Result.Exists) > 0 {
		scope.Fail(diag.Errorf(def.Result.Exists[0].Span, "in a `val`, only the result of a function can have anonymous sizes").
			Hintf("add a size parameter: `val %s [n] : ...`", spec.Name.Name))
	}
	b := c.NewBinding(spec.Name.Name, typed.Global, spec.Name.Span, def.Result.Type)
	b.TypeParams, b.SizeParams = scope.Split(def.Params)
	c.introduce(b.ID, nil)
	return b
}

// refine checks `sig with t = ...`, which makes an abstract type known.
func (c *checker) refine(visible *scope.Scope, e *syntax.WithSig) *scope.Sig {
	sig := c.sig(visible, e.Sig)
	def := c.typeUnder(visible, e.Params, e.Type)
	if sig.Module.Functor != nil {
		scope.Failf(e.Sig.Pos(), "the type of a parametric module cannot be refined")
	}
	old := (&scope.Scope{Module: sig.Module}).Type(e.Name)
	i := slices.IndexFunc(sig.Abstract, func(abstract scope.Abstract) bool {
		named, ok := old.Result.Type.(*typed.Named)
		return ok && named.Name == abstract.Name
	})
	if i < 0 {
		scope.Failf(e.Name.Span, "`%s` cannot be refined, since it is not abstract in this module type", e.Name)
	}
	abstract := sig.Abstract[i]
	if !slices.EqualFunc(abstract.Params, def.Params, func(a, b scope.Param) bool {
		return (a.Size == nil) == (b.Size == nil) && (a.Size != nil || a.Type.Lifted <= b.Type.Lifted)
	}) {
		scope.Failf(e.Name.Span, "`%s` cannot be refined with other parameters than it has: it is `%s`", e.Name, showHeading(e.Name.String(), old.Lifted, abstract.Params))
	}
	if len(def.Result.Exists) > 0 && inSomeArray(sig.Module, abstract.Name) {
		scope.Fail(diag.Errorf(e.Type.Pos(), "this type hides sizes, so it cannot refine `%s`, of which the module type has arrays", e.Name))
	}
	r := c.newRenamer(map[int]link.Source{abstract.Name.ID: link.TypeAlias{Def: def}}, nil, nil)
	return &scope.Sig{Binder: sig.Binder, Abstract: slices.Delete(slices.Clone(sig.Abstract), i, i+1), Module: r.module(sig.Module)}
}

// inSomeArray reports whether a module type may have an array whose elements hold the named type.
func inSomeArray(module *scope.Module, name *typed.TypeName) bool {
	if module.Functor != nil {
		return name.Lifted == typed.Unlifted
	}
	for _, def := range module.Types {
		if def != nil && subst.InArray(def.Result.Type, name) {
			return true
		}
	}
	for _, term := range module.Terms {
		if term.Value != nil && subst.InArray(term.Value.Type, name) || term.Module != nil && inSomeArray(term.Module, name) {
			return true
		}
	}
	return false
}

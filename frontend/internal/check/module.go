package check

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (c *checker) module(visible *scope.Scope, e syntax.Module) *scope.Module {
	defer c.leave(c.enter(e.Pos()))
	switch e := e.(type) {
	case *syntax.NamedModule:
		m := visible.NamedModule(e.Name)
		if m == c.intrinsics && !c.file.Prelude {
			scope.Failf(e.Span, "`intrinsics` is built in, and cannot be used in a module expression")
		}
		return m
	case *syntax.StructModule:
		outer := c.nested
		c.nested = true
		m := c.declarations(visible, e.Decs)
		c.nested = outer
		return m
	case *syntax.ImportModule:
		return c.checkFile(c.file.Imports[e])
	case *syntax.ApplyModule:
		functor := c.module(visible, e.Fun).Functor
		if functor == nil {
			scope.Failf(e.Fun.Pos(), "this module is not parametric, so it cannot be applied")
		}
		return c.apply(functor, c.module(visible, e.Arg), e.Arg.Pos())
	case *syntax.AscribeModule:
		return c.parametric(visible, e.Span, nil, e.Sig, e.Module)
	case *syntax.LambdaModule:
		return c.parametric(visible, e.Span, []syntax.ModuleParam{e.Param}, e.Result, e.Body)
	}
	panic("check: unknown module expression")
}

// enter moves into a module or a module type, and returns where the checker was.
func (c *checker) enter(at diag.Span) (outer diag.Span) {
	c.Enter(at)
	outer, c.at = c.at, at
	return outer
}

func (c *checker) leave(outer diag.Span) {
	c.Leave()
	c.at = outer
}

// parametric checks a module with any number of parameters, and perhaps a module type for its result.
func (c *checker) parametric(visible *scope.Scope, span diag.Span, params []syntax.ModuleParam, result syntax.Sig, body syntax.Module) *scope.Module {
	if len(params) == 0 {
		m := c.module(visible, body)
		if result == nil {
			return m
		}
		return c.ascribe(m, c.sig(visible, result), span)
	}
	outer := c.place
	inner, param := c.parameter(visible, &params[0].Name, params[0].Sig, func(_, id int) link.Source { return link.Parameter{Key: id} })
	c.binder, c.prefix = c.newBinder(), ""
	functor := &scope.Functor{ID: c.NextID(), Param: param, Result: &scope.Sig{Binder: c.binder}}
	functor.Result.Module = c.parametric(inner, span, params[1:], result, body)
	c.place = outer
	c.introduce(functor.ID, &link.Functor{Span: span, Param: param.Binder, Body: functor.Result.Binder})
	return &scope.Module{Functor: functor}
}

// parameter checks the parameter of a parametric module or of its type, which may have no name.
func (c *checker) parameter(visible *scope.Scope, name *syntax.Ident, e syntax.Sig, source func(old, id int) link.Source) (*scope.Scope, *scope.Sig) {
	sig := c.sig(visible, e)
	outer := c.place
	c.binder, c.prefix = c.newBinder(), ""
	if name != nil {
		c.prefix = name.Name + "."
	}
	param := c.instantiate(sig, source)
	c.place = outer
	if name != nil {
		visible = visible.Nest()
		visible.Terms[name.Name] = scope.Term{Module: param.Module}
	}
	return visible, param
}

// ascribe hides all of m but what sig says. If m does not match, the rest of the
// program can still be checked against sig.
func (c *checker) ascribe(m *scope.Module, sig *scope.Sig, span diag.Span) *scope.Module {
	if c.trusted && isFlat(sig.Module) {
		return c.ascribeOnDemand(m, sig, span)
	}
	var sources map[int]link.Source
	c.attempt(func() { sources = c.match(m, sig, span).sources })
	return c.instantiate(sig, func(old, _ int) link.Source { return sources[old] }).Module
}

// isFlat reports whether the module of a module type has only types and values.
func isFlat(m *scope.Module) bool {
	for _, term := range m.Terms {
		if term.Module != nil {
			return false
		}
	}
	return m.Functor == nil
}

// ascribeOnDemand matches each value of a trusted module when it is first used.
func (c *checker) ascribeOnDemand(m *scope.Module, sig *scope.Sig, span diag.Span) *scope.Module {
	match := c.newMatching(span)
	for _, abstract := range sig.Abstract {
		match.abstractType(abstract, m)
	}
	r := c.newRenamer(nil, sig.Binder, func(old, _ int) link.Source { return match.sources[old] })
	r.onValue = func(spec *typed.Binding) {
		match.value(pair[*typed.Binding]{name: spec.Name, wanted: spec, have: match.term(m, "value", "", spec.Name).Value})
	}
	return r.instance(sig).Module
}

func (c *checker) apply(functor *scope.Functor, arg *scope.Module, span diag.Span) *scope.Module {
	given := c.match(arg, functor.Param, span)
	application := &link.Application{Functor: functor.ID, Args: given.sources}
	r := c.newRenamer(given.sources, functor.Result.Binder, func(old, _ int) link.Source {
		return link.Applied{Application: application, Inner: old}
	})
	return r.module(functor.Result.Module)
}

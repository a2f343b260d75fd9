package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (s *sizer) parameters(params []typed.Pattern) {
	for _, param := range params {
		s.destructure(param, nil, nil)
	}
}

// hidden returns a test for the names that a parameter binds by taking its
// argument apart. A function type has no way to refer to them.
func hidden(params []typed.Pattern) func(*typed.Binding) bool {
	var names []*typed.Binding
	for _, param := range params {
		if _, whole := param.(*typed.NamePattern); !whole {
			typed.EachName(param, func(b *typed.Binding) { names = append(names, b) })
		}
	}
	return func(b *typed.Binding) bool { return slices.Contains(names, b) }
}

func refuseHidden(span diag.Span, what string, t typed.Type, params []typed.Pattern) {
	if b := subst.FindInType(t, hidden(params)); b != nil {
		scope.Fail(diag.Errorf(span, "the type of %s depends on `%s`, which callers cannot see because it is only part of a parameter", what, b.Name).
			Hintf("make `%s` a parameter of its own", b.Name))
	}
}

// declared is the result type that the source gives, or nothing.
func (s *sizer) declared(a *infer.Annotation, params []typed.Pattern) typed.Result {
	if a == nil {
		return typed.Result{}
	}
	r := s.complete(a)
	refuseHidden(a.Span, "the result", r.Type, params)
	return r
}

// body checks the body of a function, and returns its type as callers see it.
func (s *sizer) body(params []typed.Pattern, declared typed.Result, body *typed.Exp, what string) typed.Result {
	start := s.tick()
	outer := s.params
	for _, param := range params {
		s.params = &paramScope{param, s.params}
	}
	t := s.exp(body)
	s.params = outer
	if declared.Type != nil {
		expected := s.flexibly(declared)
		s.expect(typed.ResultSpan(*body), expected, t, what)
		t = expected
	}
	isHidden, isInner := hidden(params), s.since(start, unknown)
	normal := s.normalResult(typed.Result{Type: t})
	r := s.escape(normal.Type, func(b *typed.Binding) bool { return isHidden(b) || isInner(b) }, func(old typed.Exp) *typed.Binding {
		return s.binder(typed.SizeParam, "d", old.Info().Span)
	})
	r.Exists = append(r.Exists, normal.Exists...)
	return r
}

// functionType is the type of a function whose result is normal.
func (s *sizer) functionType(params []typed.Pattern, result typed.Result) typed.Type {
	for i, param := range slices.Backward(params) {
		f := &typed.Func{Param: s.normal(param.Info().Type), Result: result}
		f.Consuming = typed.HasUnique(f.Param)
		refuseHidden(param.Info().Span, "this parameter", f.Param, params[:i])
		if name, ok := param.(*typed.NamePattern); ok && subst.Mentions(result.Type, name.Binding) {
			f.Name = name.Binding
		}
		result = typed.Result{Type: f}
	}
	return result.Type
}

// function checks a definition, and makes it polymorphic in the sizes that it leaves open.
func (s *sizer) function(def *typed.Def) {
	b, start := def.Binding, s.tick()
	for _, size := range b.SizeParams {
		s.declare(size)
	}
	s.parameters(def.Params)
	declared := s.declared(s.facts.Results[def], def.Params)
	if def.Recursive {
		s.self = s.assume(def, declared)
	}
	def.Result = s.body(def.Params, declared, &def.Body, "the result of `"+b.Name+"`")
	firstUnfolded := s.NextID()
	for _, param := range def.Params {
		s.unfoldSince(start, param.Info().Type)
	}
	s.unfoldSince(start, def.Result.Type)
	def.Result = s.normalResult(def.Result)
	b.Type = s.functionType(def.Params, def.Result)

	for _, param := range def.Params {
		if size := subst.FindInType(s.normal(param.Info().Type), s.since(start, unknown)); size != nil {
			scope.Fail(diag.Errorf(param.Info().Span, "this parameter of `%s` would need the unknown size `%s`, which no caller can know", b.Name, size.Name).
				Notef(size.Span, "`%s` is %s", size.Name, s.variables[size].origin).Hintf(coercionHint))
		}
	}
	for _, size := range def.Result.Exists {
		if !subst.IsDimension(def.Result.Type, size) {
			scope.Fail(diag.Errorf(b.Span, "`%s` gives a function with an unknown size in its parameter, which no caller can know: `%s`", b.Name, s.show(def.Result.Type)).
				Hintf("let the function take any size, and coerce its parameter"))
		}
	}
	for _, size := range b.SizeParams {
		if !subst.Mentions(b.Type, size) {
			scope.Failf(size.Span, "the size parameter `%s` is unused in the type of `%s`, so nothing gives it a value", size.Name, b.Name)
		}
	}
	isOpen := s.since(start, flexible)
	typed.EachSize(b.Type, func(size typed.Exp) {
		subst.EachFree(size, func(open *typed.Binding) {
			if isOpen(open) {
				s.variables[open].state, s.variables[open].incidental = named, open.ID > firstUnfolded
				b.SizeParams = append(b.SizeParams, open)
			}
		})
	})
}

// recursion is the type that a function has inside its own body.
type recursion struct {
	binding *typed.Binding
	sizes   []*typed.Binding // the declared size parameters, which alone may differ between calls
	params  []typed.Pattern
	result  typed.Result
}

// assume takes every size that the result does not declare to be existential.
func (s *sizer) assume(def *typed.Def, result typed.Result) *recursion {
	if result.Type == nil {
		result.Type = mapDimensions(subst.WithUnique(s.facts.Skeleton(def.Result.Type), false), func(typed.Exp) typed.Exp {
			size := s.binder(typed.SizeParam, "d", def.Binding.Span)
			result.Exists = append(result.Exists, size)
			return subst.SizeOf(size)
		}, nil)
	}
	return &recursion{binding: def.Binding, sizes: def.Binding.SizeParams, params: def.Params, result: result}
}

func (s *sizer) recursiveUse(e *typed.Var) {
	// The arguments may mention the parameters, so the type needs names of its own for them.
	renamed := map[*typed.Binding]*typed.Binding{}
	for _, param := range s.self.params {
		if name, ok := param.(*typed.NamePattern); ok {
			renamed[name.Binding] = s.NewBinding(name.Binding.Name, typed.Local, name.Span, name.Type)
			s.locals = append(s.locals, renamed[name.Binding])
		}
	}
	_, e.SizeArgs = s.instances(flexible, s.self.sizes, e.Span, "a size parameter of this function")
	m := subst.Replacing(nil, nil, s.self.sizes, e.SizeArgs)
	m.OnBinding = func(b *typed.Binding) *typed.Binding {
		if fresh := renamed[b]; fresh != nil {
			return fresh
		}
		return b
	}
	e.Type = m.Type(s.functionType(s.self.params, s.self.result))
}

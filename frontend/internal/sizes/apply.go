package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// use instantiates the type of a variable.
func (s *sizer) use(e *typed.Var) {
	b := e.Binding
	if s.self != nil && b == s.self.binding {
		s.recursiveUse(e)
		return
	}
	for i, arg := range e.TypeArgs {
		e.TypeArgs[i] = s.open(arg, e.Span, b.TypeParams[i].Lifted != typed.Unlifted)
	}
	s.instantiate(e)
}

// instantiate completes a variable that has its type arguments.
func (s *sizer) instantiate(e *typed.Var) {
	b := e.Binding
	e.Type = subst.WithUnique(b.Type, false)
	if len(b.TypeParams)+len(b.SizeParams) == 0 {
		return
	}
	sizes := make([]typed.Exp, len(b.SizeParams))
	e.SizeArgs = make([]typed.Exp, len(b.SizeParams))
	for i, param := range b.SizeParams {
		if param.Kind == typed.Unknown { // hidden in a module's constant, which alone knows it
			sizes[i], e.SizeArgs[i] = s.unknownSize(&e.Node, "a size that the type of this value hides"), subst.AnySize()
		} else {
			v := s.invent(flexible, param.Name, e.Span, "a size parameter of this function")
			v.incidental = s.variables[param] != nil && s.variables[param].incidental
			sizes[i] = v.size()
			e.SizeArgs[i] = sizes[i]
		}
	}
	e.Type = subst.Replacing(b.TypeParams, e.TypeArgs, b.SizeParams, sizes).Type(e.Type)
}

func (s *sizer) apply(e *typed.Apply) {
	t := s.exp(&e.Fun)
	for i := range e.Args {
		s.exp(&e.Args[i].Value)
	}
	for i := range e.Args {
		arg := &e.Args[i]
		f, value := s.unfold(t).(*typed.Func), arg.Value.Info()
		if problem := s.unify(f.Param, value.Type); problem != nil {
			scope.Fail(s.mismatch(value.Span, f.Param, value.Type, problem, infer.DescribeArgument(e, i)))
		}
		result := f.Result
		if s.hasCaptures {
			result = s.normalResult(result)
		}
		for _, size := range result.Exists {
			if !subst.IsDimension(result.Type, size) && subst.Mentions(result.Type, size) {
				scope.Fail(diag.Errorf(e.Span, "this gives a function of type `%s`, whose parameter has the existential size `%s`, which no caller could supply", s.show(result.Type), size.Name).
					Hintf("apply the functions one after the other, as in `xs |> f |> g`, instead of composing them"))
			}
		}
		unknowns, sizes := s.instances(unknown, result.Exists, e.Span, "an unknown size in the result of this call")
		replaced := result.Exists
		if f.Name != nil && subst.Mentions(result.Type, f.Name) {
			size := arg.Value
			if !s.asSize(size) {
				v := s.invent(unknown, f.Name.Name, value.Span, "the value of this argument")
				v.binding.Type, arg.Size = value.Type, v.binding
				s.locals = append(s.locals, v.binding)
				size = &typed.Var{Node: typed.Node{Span: value.Span, Type: value.Type}, Binding: v.binding}
			}
			replaced, sizes = append(slices.Clip(replaced), f.Name), append(sizes, size)
		}
		t = subst.Sizes(result.Type, replaced, sizes)
		e.Binds = append(e.Binds, unknowns...)
	}
	e.Type = subst.WithUnique(t, false)
	s.pin(e.Type)
}

// pin stops the lazy variables that a value has in its type from becoming
// existential later: the value has particular sizes.
func (s *sizer) pin(t typed.Type) {
	t, l := s.head(t)
	if l != nil {
		l.captures = false
	} else if _, isFunc := t.(*typed.Func); !isFunc {
		subst.EachPart(t, s.pin)
	}
}

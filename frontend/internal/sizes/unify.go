package sizes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// conflict says why a value of one type cannot be used at another.
type conflict struct {
	detail string // empty if the structures differ
	hint   string
	sizes  []typed.Exp // the sizes at fault
}

const coercionHint = "if the sizes are equal at run time, say so with a coercion: `e :> [n]t`"

// unify makes the actual type fit the expected one. They must be equal, except
// that the actual type's functions may consume less, and promise more of their results.
func (s *sizer) unify(expected, actual typed.Type) *conflict {
	return s.fit(expected, actual, false)
}

// fit is unify; inResult makes the stars of the expected type binding.
func (s *sizer) fit(expected, actual typed.Type, inResult bool) *conflict {
	if expected == actual {
		return nil
	}
	expected, first := s.head(expected)
	actual, second := s.head(actual)
	if inResult && (first != nil || second != nil) && typed.HasUnique(expected) {
		if problem := s.fit(expected, actual, false); problem != nil {
			return problem
		}
		// Only now is it known whether there are arrays for the stars to stand on.
		return needFresh(typed.HasUnique(s.normal(expected)) && !typed.HasUnique(s.normal(actual)))
	}
	switch {
	case first != nil && first == second:
		return nil
	case first != nil && second != nil:
		if first.time > second.time {
			first, second = second, first
		}
		first.captures = first.captures && second.captures
		second.link.Type = &first.named
		return nil
	case first != nil:
		return s.solve(first, actual, func() *conflict { return s.fit(expected, actual, inResult) })
	case second != nil:
		return s.solve(second, expected, func() *conflict { return s.fit(expected, actual, inResult) })
	}
	return s.fitStructure(expected, actual, inResult)
}

func needFresh(failed bool) *conflict {
	if !failed {
		return nil
	}
	return &conflict{detail: "the result must be fresh, as `*` marks it, but it may alias something", hint: "declare the result with `*`"}
}

func (s *sizer) fitStructure(expected, actual typed.Type, inResult bool) (problem *conflict) {
	parts := func(a, b typed.Type) bool {
		problem = s.fit(a, b, inResult)
		return problem == nil
	}
	same := false
	switch a := expected.(type) {
	case typed.Prim:
		same = expected == actual
	case *typed.Array:
		if b, ok := actual.(*typed.Array); ok {
			if problem = s.unifySizes(a.Size, b.Size); problem == nil && parts(a.Elem, b.Elem) {
				return needFresh(inResult && a.Unique && !b.Unique)
			}
		}
	case *typed.Record:
		// One fresh field will do, which libraries rely on. The elaborator copies another if it is consumed.
		inResult = inResult && !typed.HasUnique(s.normal(actual))
		b, ok := actual.(*typed.Record)
		same = ok && slices.EqualFunc(a.Fields, b.Fields, func(x, y typed.Field) bool { return x.Name == y.Name && parts(x.Type, y.Type) })
	case *typed.Sum:
		b, ok := actual.(*typed.Sum)
		same = ok && slices.EqualFunc(a.Cases, b.Cases, func(x, y typed.Case) bool {
			return x.Name == y.Name && slices.EqualFunc(x.Payload, y.Payload, parts)
		})
	case *typed.Func:
		if b, ok := actual.(*typed.Func); ok {
			return s.fitFunction(a, b)
		}
	case *typed.Named:
		b, ok := actual.(*typed.Named)
		same = ok && a.Name == b.Name && slices.EqualFunc(a.Args, b.Args, func(x, y typed.TypeArg) bool {
			if x.Type != nil {
				problem = s.unify(x.Type, y.Type)
			} else {
				problem = s.unifySizes(x.Size, y.Size)
			}
			return problem == nil
		})
		if same {
			return needFresh(inResult && a.Unique && !b.Unique)
		}
	}
	if problem == nil && !same {
		return &conflict{}
	}
	return problem
}

func (s *sizer) fitFunction(expected, actual *typed.Func) *conflict {
	if actual.Consuming && !expected.Consuming {
		return &conflict{
			detail: "the function consumes its argument, but one that leaves it alone is expected",
			hint:   "wrap it in a function that passes it a `copy`",
		}
	}
	outer := s.inParameter
	s.inParameter = true
	problem := s.unify(actual.Param, expected.Param)
	if s.inParameter = outer; problem != nil {
		return problem
	}
	want, got := expected.Result, actual.Result
	if s.hasCaptures {
		want, got = s.normalResult(want), s.normalResult(got)
	}
	if expected.Name == nil && actual.Name == nil {
		return s.fitResult(want, got)
	}
	names := slices.DeleteFunc([]*typed.Binding{expected.Name, actual.Name}, func(b *typed.Binding) bool { return b == nil })
	name := names[len(names)-1]
	param := s.invent(named, name.Name, name.Span, "")
	param.bound, param.binding.Name = true, name.Name
	if expected.Name != nil {
		param.filledBy = actual
	}
	sizes := []typed.Exp{param.size(), param.size()}
	want.Type, got.Type = subst.Sizes(want.Type, names, sizes), subst.Sizes(got.Type, names, sizes)
	mark := len(s.standIns)
	problem = s.fitResult(want, got)
	return cmp.Or(problem, s.release(s.standIns[mark:], param.binding, want.Type))
}

// fitResult lets the existential sizes of the expected type be whatever the actual type has.
func (s *sizer) fitResult(expected, actual typed.Result) *conflict {
	open := func(st state, r typed.Result) typed.Type {
		bindings, sizes := s.instances(st, r.Exists, diag.Span{}, "")
		for _, b := range bindings {
			s.variables[b].bound = true
		}
		return subst.Sizes(r.Type, r.Exists, sizes)
	}
	got := open(named, actual)
	return s.fit(open(flexible, expected), got, true)
}

func (s *sizer) isBound(b *typed.Binding) bool {
	v := s.variables[b]
	return v != nil && v.bound
}

// solve makes l stand for t. Where it cannot as a whole, it unfolds and tries again.
func (s *sizer) solve(l *lazy, t typed.Type, again func() *conflict) *conflict {
	link := typed.Result{Type: subst.WithUnique(s.normal(t), false)}
	if s.inParameter && subst.FindInType(link.Type, s.mayStandIn) != nil {
		link.Type = s.withStandIns(link.Type, l.span)
		if problem := s.link(l, link); problem != nil {
			return problem
		}
		return again()
	}
	if varying := subst.FindInType(link.Type, s.isBound); varying != nil {
		if !l.captures {
			if l.skeleton == nil {
				return varies(varying)
			}
			s.unfold(&l.named)
			return again()
		}
		link = s.escape(link.Type, s.isBound, func(typed.Exp) *typed.Binding { return s.binder(typed.SizeParam, "d", l.span) })
		if slices.ContainsFunc(link.Exists, func(b *typed.Binding) bool { return !subst.IsDimension(link.Type, b) }) {
			return &conflict{detail: fmt.Sprintf("the size `%s` would be existential in the parameter of a function, where no caller could supply it", varying.Name)}
		}
		s.hasCaptures = true
	}
	return s.link(l, link)
}

func (s *sizer) link(l *lazy, link typed.Result) *conflict {
	if problem := s.admitType(l.time, link.Type, nil); problem != nil {
		return problem
	}
	s.age(link.Type, l.time)
	l.link = link
	return nil
}

func varies(b *typed.Binding) *conflict {
	return &conflict{
		detail: fmt.Sprintf("the size `%s` can differ from call to call, but here it must be the same for all calls", b.Name),
		hint:   "compute the size outside of the function, or coerce the result to a size that is known outside",
	}
}

// age makes the lazy variables in t no younger than a time.
func (s *sizer) age(t typed.Type, time int) {
	if l := s.lazyOf(t); l != nil {
		l.time = min(l.time, time)
	}
	subst.EachPart(t, func(part typed.Type) { s.age(part, time) })
}

// admit checks that a normal size can be known at a time, and ages its flexible variables to then.
func (s *sizer) admit(time int, size typed.Exp, exempt ...*typed.Binding) (problem *conflict) {
	subst.EachFree(size, func(b *typed.Binding) {
		switch v := s.variables[b]; {
		case v == nil || v.time <= time || slices.Contains(exempt, b):
		case v.state == flexible:
			v.time = time
		case v.state == named && problem == nil:
			problem = &conflict{
				detail: fmt.Sprintf("this makes a size depend on `%s`, which is not in scope where that size arises", b.Name),
				hint:   fmt.Sprintf("bind `%s` earlier, or use a coercion: `e :> [%s]t`", b.Name, typed.SizeString(size)),
			}
		}
	})
	return problem
}

// admitType is admit for all the sizes of t, which may use the parameters of its function types.
func (s *sizer) admitType(time int, t typed.Type, exempt []*typed.Binding) (problem *conflict) {
	mapDimensions(t, func(size typed.Exp) typed.Exp {
		if problem == nil {
			problem = s.admit(time, size, exempt...)
		}
		return size
	}, func(f *typed.Func) typed.Type {
		if problem == nil {
			problem = s.admitType(time, f.Param, exempt)
		}
		if problem == nil {
			problem = s.admitType(time, f.Result.Type, append(slices.Clip(exempt), f.Name))
		}
		return f
	})
	return problem
}

func (s *sizer) unifySizes(expected, actual typed.Exp) *conflict {
	expected, first := s.headSize(expected)
	actual, second := s.headSize(actual)
	switch {
	case first != nil && first == second:
		return nil
	case second != nil && (first == nil || second.bound && !first.bound || second.bound == first.bound && second.time > first.time):
		return s.solveSize(second, expected)
	case first != nil:
		return s.solveSize(first, actual)
	case isAnySize(expected) || isAnySize(actual):
		return nil
	}
	if len(s.standIns) > 0 {
		expected, actual = s.meaning(expected, actual), s.meaning(actual, expected)
	}
	var problem *conflict
	if subst.Similar(expected, actual, func(a, b typed.Exp) bool {
		problem = s.unifySizes(a, b)
		return problem == nil
	}) {
		return nil
	}
	if problem != nil && problem.sizes == nil {
		return problem
	}
	expected, actual = s.normalSize(expected), s.normalSize(actual)
	got, want := typed.ContrastSizes(actual, expected)
	return &conflict{
		detail: fmt.Sprintf("the sizes `%s` and `%s` do not match", got, want),
		hint:   coercionHint, sizes: []typed.Exp{actual, expected},
	}
}

func isAnySize(size typed.Exp) bool {
	_, is := size.(*typed.AnySize)
	return is
}

func (s *sizer) solveSize(v *variable, size typed.Exp) *conflict {
	if subst.AsVariable(size) == nil {
		size = s.normalSize(size)
	}
	if subst.Find(size, func(b *typed.Binding) bool { return b == v.binding }) != nil {
		return &conflict{detail: fmt.Sprintf("the size `%s` would have to be `%s`, which contains itself", v.binding.Name, typed.SizeString(size)), hint: coercionHint}
	}
	if v.incidental && subst.Find(size, s.mayStandIn) != nil {
		size = s.standIn(size, v.binding.Span)
	} else if !v.bound {
		if varying := subst.Find(size, s.isBound); varying != nil {
			problem := varies(varying)
			if s.mayStandIn(varying) {
				problem.hint = perCallHint
			}
			return problem
		}
		if problem := s.admit(v.time, size); problem != nil {
			return problem
		}
	}
	if other := s.variables[subst.AsVariable(size)]; other != nil && other.state == flexible {
		other.incidental = other.incidental && v.incidental
	}
	v.link = size
	return nil
}

// expect demands that what stands at span fits the expected type.
func (s *sizer) expect(span diag.Span, expected, actual typed.Type, what string) {
	if problem := s.unify(expected, actual); problem != nil {
		scope.Fail(s.mismatch(span, expected, actual, problem, what))
	}
}

func (s *sizer) mismatch(span diag.Span, expected, actual typed.Type, problem *conflict, what string) *diag.Diagnostic {
	got, want := typed.Contrast(s.shown(actual), s.shown(expected))
	d := typed.NotePrimes(diag.Errorf(span, "%s has type `%s`, but `%s` is expected", what, got, want))
	s.explain(d, problem)
	return d
}

func (s *sizer) explain(d *diag.Diagnostic, problem *conflict) {
	if problem.detail != "" {
		d.Notef(diag.Span{}, "%s", problem.detail)
	}
	d.Hint = problem.hint
	var noted []*typed.Binding
	for _, size := range problem.sizes {
		subst.EachFree(size, func(b *typed.Binding) {
			if v := s.variables[b]; v != nil && v.origin != "" && !slices.Contains(noted, b) {
				noted = append(noted, b)
				d.Notef(b.Span, "`%s` is %s", b.Name, v.origin)
			}
		})
	}
}

// show writes t, with [] for the sizes that nothing is known about.
func (s *sizer) show(t typed.Type) string { return typed.TypeString(s.shown(t)) }

func (s *sizer) shown(t typed.Type) typed.Type {
	m := subst.Mapper{OnNamed: func(t *typed.Named) typed.Type {
		switch l := s.lazyOf(t); {
		case l == nil:
			return nil
		case l.skeleton == nil:
			return &typed.Named{Name: &typed.TypeName{Name: "_"}}
		default:
			return &typed.Named{Name: &typed.TypeName{Name: typed.ShapeString(l.skeleton)}}
		}
	}}
	return m.Type(s.normal(t))
}

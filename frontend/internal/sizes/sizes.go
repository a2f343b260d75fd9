package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Def infers the sizes of a top-level definition, and returns its finished tree.
// Each call of build runs the first phase anew.
//
// Inference has to guess twice, and tries the guesses that ask least of callers first.
// Where the branches of a conditional, or a loop's parameter and body, differ in a
// size that is yet to be inferred, either the result has an unknown size or the two
// are equal. And the body of a loop is checked either for any sizes of its
// parameter, or for the initial ones, which it must then keep.
func Def(c *scope.Context, build func() (*typed.Def, *infer.Facts)) (def *typed.Def) {
	var last *sizer
	try := func(g guesses) (*diag.Diagnostic, bool) {
		unsized, facts := build()
		last = newSizer(c, facts)
		last.guesses = g
		return scope.Try(func() { def = last.def(unsized) })
	}
	reason, ok := try(guesses{})
	if !ok && last.couldEquate {
		_, ok = try(guesses{equate: true})
	}
	for _, equate := range [...]bool{false, true} {
		if ok || !last.hasLoopSizes {
			break
		}
		g := guesses{equate: equate, changing: map[loopPlace]bool{}}
		for range maxWithdrawals {
			known := len(g.changing)
			if _, ok = try(g); ok || len(g.changing) == known {
				break
			}
		}
	}
	if !ok {
		scope.Fail(reason)
	}
	return def
}

// guesses says how one try at a definition goes about it.
type guesses struct {
	// With equate, a flexible size takes the size that another branch has in its place.
	equate bool
	// If changing is not nil, loops are assumed to keep all their other sizes. A try that
	// finds such an assumption wrong adds the place, and stops.
	changing map[loopPlace]bool
}

// maxWithdrawals bounds the tries, so that a mistake in a long definition is reported soon.
const maxWithdrawals = 32

func (s *sizer) def(def *typed.Def) *typed.Def {
	s.function(def)
	b := def.Binding
	if len(def.Params) == 0 && len(def.Result.Exists) > 0 && len(b.SizeParams) > 0 {
		scope.Fail(diag.Errorf(b.Span, "the constant `%s` is size-polymorphic, so its type cannot have an unknown size, but it is `%s`", b.Name, s.show(b.Type)).
			Hintf("make it a function"))
	}

	m := s.finisher(func(v *variable) typed.Exp {
		scope.Fail(diag.Errorf(v.binding.Span, "the size `%s` is ambiguous: it is %s, and nothing decides it", v.binding.Name, v.origin).
			Hintf("add a type annotation that gives the size"))
		return nil
	})
	m.OnBinding = func(b *typed.Binding) *typed.Binding { return b }
	solve := m.OnExp
	m.OnExp = func(e typed.Exp) typed.Exp {
		if use, ok := e.(*typed.Var); ok && use.Binding == b { // inferred size parameters stay the same in a recursive call
			for _, param := range b.SizeParams[len(use.SizeArgs):] {
				use.SizeArgs = append(slices.Clip(use.SizeArgs), subst.SizeOf(param))
			}
		}
		return solve(e)
	}
	def = m.Def(def)
	for _, local := range append(s.locals, b) {
		local.Type = m.Type(local.Type)
	}
	if s.hasUnknowns {
		s.checkCausality(def)
	}
	if len(s.standIns) > 0 {
		checkPerCall(def)
	}
	if len(def.Params) == 0 {
		for _, size := range def.Result.Exists {
			size.Kind = typed.Unknown
			if len(b.TypeParams) == 0 {
				size.Def = def
			} else { // each use computes the constant anew, and so has sizes of its own
				b.SizeParams = append(b.SizeParams, size)
			}
		}
	}
	return def
}

// Type completes a type that stands outside of any definition.
func Type(c *scope.Context, a *infer.Annotation, facts *infer.Facts) typed.Result {
	if len(a.Sizes) == 0 {
		return a.Result
	}
	s := newSizer(c, facts)
	r := s.complete(a)
	m := s.finisher(func(*variable) typed.Exp { return subst.AnySize() })
	r = m.Result(r)
	for _, local := range s.locals {
		local.Type = m.Type(local.Type)
	}
	return r
}

// finisher returns a Mapper that leaves no variable of this phase behind.
func (s *sizer) finisher(undecided func(*variable) typed.Exp) *subst.Mapper {
	m := s.solutions(anySize)
	m.Memo = map[typed.Type]typed.Type{}
	onNamed, onExp := m.OnNamed, m.OnExp
	m.OnNamed = func(t *typed.Named) typed.Type {
		if l := s.lazyOf(t); l != nil && l.link.Type == nil {
			s.unfold(t)
		}
		return onNamed(t)
	}
	m.OnExp = func(e typed.Exp) typed.Exp {
		if use, ok := e.(*typed.Var); ok && use.Binding.Invented {
			if v := s.variables[use.Binding]; v != nil && v.state == flexible && v.link == nil {
				return undecided(v)
			}
		}
		return onExp(e)
	}
	return m
}

// Implement checks that a value can be used at the type that a module type wants.
// It returns that use, or adds the reason to the diagnostic that fail makes and stops.
// The type and size variables of wanted are rigid; its hidden sizes come out as AnySize.
func Implement(c *scope.Context, wanted typed.Result, value *typed.Binding, fail func() *diag.Diagnostic) *typed.Var {
	s := newSizer(c, nil)
	use := &typed.Var{Binding: value}
	for _, param := range value.TypeParams {
		l := s.newLazy(nil, diag.Span{}, s.tick())
		l.captures = param.Lifted != typed.Unlifted
		use.TypeArgs = append(use.TypeArgs, &l.named)
	}
	s.instantiate(use)
	if problem := s.unify(wanted.Type, use.Type); problem != nil {
		d := fail()
		s.explain(d, &conflict{detail: problem.detail})
		scope.Fail(d)
	}
	if len(use.TypeArgs)+len(use.SizeArgs) == 0 {
		return use
	}
	use = s.finisher(func(*variable) typed.Exp { return subst.Constant(0) }).Use(use) // any size would do
	if (neededSizes{}).add(use) != nil {
		scope.Fail(fail().Notef(diag.Span{}, "`%s` needs a size to be the same for all calls, but it can differ", value.Name).Hintf("%s", perCallHint))
	}

	m := subst.Mapper{OnExp: func(e typed.Exp) typed.Exp {
		if v, ok := e.(*typed.Var); ok && (isPerCall(v.Binding) || slices.Contains(wanted.Exists, v.Binding)) {
			return subst.AnySize()
		}
		return nil
	}}
	use = m.Use(use)
	for i, arg := range use.TypeArgs {
		if lifted := subst.Liftedness(arg); lifted > value.TypeParams[i].Lifted {
			scope.Fail(fail().Notef(diag.Span{}, "`%s` %s, so it cannot be the type parameter `%s`", typed.TypeString(arg), infer.Danger(lifted), value.TypeParams[i].Name))
		}
		if !infer.Overloads(c, value, arg) {
			scope.Fail(fail().Notef(diag.Span{}, "`%s` is not defined on `%s`", value.Name, typed.TypeString(arg)))
		}
	}
	return use
}

// SameType reports whether two types without free flexible sizes are equal.
func SameType(c *scope.Context, a, b typed.Result) bool {
	if a.Type == b.Type {
		return true
	}
	a.Type, b.Type = subst.WithUnique(a.Type, false), subst.WithUnique(b.Type, false)
	s := newSizer(c, nil)
	return s.fitResult(a, b) == nil && s.fitResult(b, a) == nil
}

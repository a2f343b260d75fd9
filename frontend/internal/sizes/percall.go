package sizes

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A function that would take a value of any type can be used where the size of that
// value depends on an earlier argument:
//
//	(\_ xs -> xs) : (k: i64) -> [k + 1]t -> [k + 1]t
//
// The size of xs cannot be solved with k + 1, since the function does not know k. It
// becomes a per-call size, which each call reads from its argument, and which stands for
// k + 1 while the two types are compared. The expected type must not come to mention it,
// or the arrays of two calls would seem to have one size.
//
// The language refuses a function that uses xs as an array or puts it in one, such as
// \_ xs -> reverse xs. So no array is ever made from a per-call size.

// A paramScope lists the parameters that are in scope, innermost first.
type paramScope struct {
	param typed.Pattern
	outer *paramScope
}

func isPerCall(b *typed.Binding) bool { return b.Kind == typed.PerCall }

// mayStandIn reports whether a bound variable can be left to a per-call size.
func (s *sizer) mayStandIn(b *typed.Binding) bool {
	return s.inParameter && s.isBound(b) && !isPerCall(b) && s.variables[b].filledBy != nil
}

// standIn returns a per-call size for a normal size that depends on a parameter of the
// expected function type. It returns any other size itself.
func (s *sizer) standIn(size typed.Exp, at diag.Span) typed.Exp {
	param := subst.Find(size, s.mayStandIn)
	if param == nil {
		return size
	}
	v := s.invent(unknown, "d", at, "a size that differs from call to call")
	v.binding.Kind, v.filledBy = typed.PerCall, s.variables[param].filledBy
	s.standFor(v, size)
	return v.size()
}

func (s *sizer) standFor(v *variable, size typed.Exp) {
	v.bound, v.standsFor = true, size
	s.standIns = append(s.standIns, v)
}

// withStandIns applies standIn to every size of a normal type.
func (s *sizer) withStandIns(t typed.Type, at diag.Span) typed.Type {
	return mapDimensions(t, func(size typed.Exp) typed.Exp { return s.standIn(size, at) }, func(f *typed.Func) typed.Type {
		mapped := *f
		mapped.Param, mapped.Result.Type = s.withStandIns(f.Param, at), s.withStandIns(f.Result.Type, at)
		return &mapped
	})
}

// meaning returns what size stands for, if it is a per-call size, in a comparison with another.
// One from an earlier comparison stands for a new size if the same lambda fills another type.
func (s *sizer) meaning(size, other typed.Exp) typed.Exp {
	v := s.variables[subst.AsVariable(size)]
	if v == nil || !isPerCall(v.binding) {
		return size
	}
	other = s.normalSize(other)
	if param := subst.Find(other, s.mayStandIn); v.standsFor == nil && param != nil && s.variables[param].filledBy == v.filledBy && s.isGeneral(v) {
		s.standFor(v, other)
	}
	if v.standsFor == nil {
		return size
	}
	return v.standsFor
}

// isGeneral reports whether the function of a per-call size cannot have captured an array of that size.
func (s *sizer) isGeneral(v *variable) bool {
	outside, isLambda := s.outside[v.filledBy]
	for ; outside != nil; outside = outside.outer {
		if subst.Mentions(s.normal(outside.param.Info().Type), v.binding) {
			return false
		}
	}
	return isLambda
}

// noteLambda remembers the parameters outside each arrow of a lambda's type.
func (s *sizer) noteLambda(e *typed.Lambda) {
	t, outside := e.Type, s.params
	for _, param := range e.Params {
		f := t.(*typed.Func)
		s.outside[f] = outside
		t, outside = f.Result.Type, &paramScope{param, outside}
	}
}

// release ends the stand-ins that depend on the parameter of a function type, whose result is expected.
func (s *sizer) release(standIns []*variable, param *typed.Binding, expected typed.Type) (problem *conflict) {
	for _, v := range standIns {
		if v.standsFor == nil || subst.Find(v.standsFor, func(b *typed.Binding) bool { return b == param }) == nil {
			continue
		}
		v.bound, v.standsFor = false, nil
		if subst.Mentions(s.normal(expected), v.binding) {
			problem = varies(param)
		}
	}
	return problem
}

// checkPerCall checks that a finished definition makes no array from a per-call size.
func checkPerCall(def *typed.Def) {
	needed := neededSizes{}
	var visit func(typed.Exp)
	visit = func(e typed.Exp) {
		if size := needed.add(e); size != nil {
			scope.Fail(diag.Errorf(e.Info().Span, "this has type `%s`, and needs the size `%s` to be the same for all calls, but it can differ", typed.TypeString(e.Info().Type), size.Name).
				Notef(size.Span, "the size depends on an earlier argument of the function here").Hintf("%s", perCallHint))
		}
		typed.EachChild(e, visit)
	}
	visit(def.Body)
}

const perCallHint = "name the parameter that decides the size, and use it in a type annotation: `\\k (xs: [k]t) -> ...`"

// neededSizes holds the variables of the sizes from which arrays may be made.
type neededSizes map[*typed.Binding]bool

// add notes the sizes that e itself needs. It returns one that is per-call, if there is any.
// The body of a local function must be added before its uses.
func (needed neededSizes) add(e typed.Exp) (perCall *typed.Binding) {
	need := func(size typed.Exp) {
		subst.EachFree(size, func(b *typed.Binding) {
			if needed[b] = true; isPerCall(b) {
				perCall = b
			}
		})
	}
	switch e := e.(type) { // partial
	case *typed.Var:
		for i, arg := range e.TypeArgs {
			if e.Binding.TypeParams[i].Lifted == typed.Unlifted {
				typed.EachSize(arg, need)
			}
		}
		for i, arg := range e.SizeArgs {
			if param := e.Binding.SizeParams[i]; e.Binding.Kind != typed.Local || !param.Invented || needed[param] {
				need(arg)
			}
		}
	case *typed.ArrayLit:
		typed.EachSize(e.Type, need)
	}
	return perCall
}

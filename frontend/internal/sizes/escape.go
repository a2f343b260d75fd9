package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// escape rewrites a normal type for use where some variables are dead. It puts
// new variables in place of the sizes that mention them, and keeps what it can of
// their relations. With m dead:
//
//	([m]t, [m+1]t)      becomes   ?[d].([d]t, [d+1]t)
//	[m+1]t              becomes   ?[d].[d]t
//	bool -> [m]t        becomes   bool -> ?[d].[d]t
func (s *sizer) escape(t typed.Type, dead func(*typed.Binding) bool, fresh func(old typed.Exp) *typed.Binding) typed.Result {
	if subst.FindInType(t, dead) == nil {
		return typed.Result{Type: t}
	}
	newest := s.NextID()
	e := escaper{sizer: s, dead: func(b *typed.Binding) bool { return b.ID < newest && dead(b) }}
	return e.result(t, fresh)
}

type escaper struct {
	*sizer
	dead     func(*typed.Binding) bool
	old, new []typed.Exp
}

func (e *escaper) result(t typed.Type, fresh func(typed.Exp) *typed.Binding) (r typed.Result) {
	replacement := func(part typed.Exp) typed.Exp {
		if i := slices.IndexFunc(e.old, func(old typed.Exp) bool { return subst.Same(old, part) }); i >= 0 {
			return e.new[i]
		}
		return nil
	}
	replace := func(size typed.Exp) typed.Exp {
		if subst.Find(size, e.dead) == nil {
			return size
		}
		known := subst.Mapper{MatchesParts: true, OnExp: replacement}
		if replaced := known.Size(size); subst.Find(replaced, e.dead) == nil {
			return replaced
		}
		b := fresh(size)
		r.Exists, e.old, e.new = append(r.Exists, b), append(e.old, size), append(e.new, subst.SizeOf(b))
		return subst.SizeOf(b)
	}

	// Small sizes go first, so that larger ones can be expressed by them.
	var dimensions []typed.Exp
	subst.EachDimension(t, func(size typed.Exp) { dimensions = append(dimensions, size) })
	slices.SortStableFunc(dimensions, func(a, b typed.Exp) int { return nodes(a, maxSizeNodes) - nodes(b, maxSizeNodes) })
	for _, size := range dimensions {
		replace(size)
	}

	var function func(*typed.Func) typed.Type
	function = func(f *typed.Func) typed.Type {
		mapped, outer := *f, e.dead
		mapped.Param = mapDimensions(f.Param, replace, function)
		e.dead = func(b *typed.Binding) bool { return b != f.Name && outer(b) }
		if _, curried := f.Result.Type.(*typed.Func); curried {
			mapped.Result.Type = mapDimensions(f.Result.Type, replace, function)
		} else {
			mark := len(e.old)
			inner := e.result(f.Result.Type, func(typed.Exp) *typed.Binding { return e.binder(typed.SizeParam, "d", diag.Span{}) })
			mapped.Result = typed.Result{Exists: slices.Concat(f.Result.Exists, inner.Exists), Type: inner.Type}
			e.old, e.new = e.old[:mark], e.new[:mark]
		}
		e.dead = outer
		return &mapped
	}
	r.Type = mapDimensions(t, replace, function)
	return r
}

// leave gives node the type t, with unknown sizes for those that mention dead variables.
func (s *sizer) leave(node *typed.Node, t typed.Type, dead func(*typed.Binding) bool, origin string) {
	r := s.escape(t, dead, func(typed.Exp) *typed.Binding { return s.invent(unknown, "d", node.Span, origin).binding })
	node.Type, node.Binds = r.Type, r.Exists
}

// maxSizeNodes bounds a size expression. Substituting a chain of lets into one
// another could otherwise double it at each step.
const maxSizeNodes = 400

// nodes counts the nodes of e, but stops counting soon after limit.
func nodes(e typed.Exp, limit int) int {
	n := 1
	typed.EachChild(e, func(child typed.Exp) {
		if n <= limit {
			n += nodes(child, limit-n)
		}
	})
	return n
}

// isSize reports whether e can stand in a type: it binds no names of the
// source, consumes nothing and is not huge.
func (s *sizer) isSize(e typed.Exp) bool {
	return nodes(e, maxSizeNodes) <= maxSizeNodes && !hasBinding(e) && !s.consumes(e)
}

func hasBinding(e typed.Exp) (found bool) {
	switch e.(type) { // partial
	case *typed.Loop, *typed.Match:
		return true
	default:
		found = slices.ContainsFunc(subst.Binders(e), func(b *typed.Binding) bool { return !b.Invented })
	}
	if lambda, ok := e.(*typed.Lambda); ok && len(subst.Binders(lambda)) == 0 {
		return true
	}
	typed.EachChild(e, func(child typed.Exp) { found = found || hasBinding(child) })
	return found
}

func (s *sizer) consumes(e typed.Exp) (found bool) {
	switch e := e.(type) { // partial
	case *typed.Update:
		return true
	case *typed.Apply:
		t := e.Fun.Info().Type
		for range e.Args {
			f := s.unfold(t).(*typed.Func)
			found, t = found || f.Consuming, f.Result.Type
		}
	}
	typed.EachChild(e, func(child typed.Exp) { found = found || s.consumes(child) })
	return found
}

// asSize is isSize, with a warning if it is a binding that is in the way.
func (s *sizer) asSize(e typed.Exp) bool {
	if s.isSize(e) {
		return true
	}
	if hasBinding(e) {
		s.Warnf(e.Info().Span, "a size expression with bindings cannot stand in a type, so the size is unknown").
			Hintf("bind it to a name first")
	}
	return false
}

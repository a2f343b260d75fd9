package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// loopSize follows one dimension of a loop's parameter.
type loopSize struct {
	param         *variable
	initial, next typed.Exp
}

// loopPlace names such a dimension in every try at a definition.
type loopPlace struct {
	loop      diag.Span
	dimension int
}

func (s *sizer) assumesKept(place loopPlace) bool { return s.changing != nil && !s.changing[place] }

// loop treats a loop as a function whose parameter has flexible sizes. Those that
// the body keeps become the initial ones; the others vary, and are unknown at the end.
func (s *sizer) loop(e *typed.Loop) {
	beforeInit := s.tick()
	initial := s.exp(&e.Init)
	var elem typed.Type
	switch form := e.Form.(type) {
	case *typed.For:
		form.Index.Type = s.exp(&form.Bound)
	case *typed.ForIn:
		elem = s.unfold(s.exp(&form.Array)).(*typed.Array).Elem
	case *typed.While:
	}

	s.unfoldSince(-1, initial)
	start := s.tick()
	var sizes []loopSize
	param := mapDimensions(s.normal(initial), func(size typed.Exp) typed.Exp {
		v := s.invent(flexible, "d", e.Param.Info().Span, "a size of this loop parameter")
		if s.hasLoopSizes = true; s.assumesKept(loopPlace{e.Span, len(sizes)}) {
			v.link = size
		}
		sizes = append(sizes, loopSize{param: v, initial: size})
		return v.size()
	}, nil)
	inBody := s.tick()
	s.destructure(e.Param, param, nil)
	switch form := e.Form.(type) {
	case *typed.For:
		s.declare(form.Index)
	case *typed.ForIn:
		s.destructure(form.Elem, elem, nil)
	case *typed.While:
		s.exp(&form.Cond)
	}
	body := s.exp(&e.Body)

	i := 0
	adopt := func(l *lazy, _ typed.Type) bool {
		s.couldEquate = s.couldEquate || l.time < inBody
		return l.time > inBody || s.equate
	}
	s.zip(param, body, adopt, func(size, next typed.Exp) typed.Exp {
		s.settle(next, size, inBody)
		sizes[i].next = next
		i++
		return size
	})
	s.confirmKept(e.Span, sizes, beforeInit, start)
	for _, size := range sizes {
		// Where the body has fixed a size, what follows from that can show that others are
		// kept. A conflict is reported below, with the whole types.
		if fixed := s.normalSize(size.param.size()); subst.Find(fixed, s.since(start, flexible)) == nil {
			_, _ = s.unifySizes(fixed, size.initial), s.unifySizes(fixed, size.next)
		}
		if next := s.normalSize(size.next); subst.Find(next, s.since(start, flexible)) == nil {
			if !s.settle(size.initial, next, beforeInit) && subst.Find(next, s.rigidSince(start)) == nil {
				s.mayEquate(s.normalSize(size.initial), next)
			}
		}
	}
	e.Sizes = s.varying(sizes)
	for _, b := range e.Sizes {
		v := s.variables[b]
		if v.time < start {
			scope.Fail(diag.Errorf(e.Param.Info().Span, "a size of this loop parameter changes from one iteration to the next, yet the type of something outside of the loop depends on it").
				Hintf("give the sizes of the arrays that the loop uses in type annotations"))
		}
		v.state, v.origin = named, "a size of this loop parameter that changes between iterations"
	}

	param = s.normal(param)
	if b := subst.FindInType(param, s.since(inBody, unknown)); b != nil {
		scope.Fail(diag.Errorf(e.Param.Info().Span, "this loop parameter would have type `%s`, but the size `%s` is computed inside the loop body", s.show(param), b.Name).
			Notef(b.Span, "`%s` is %s", b.Name, s.variables[b].origin).Hintf(coercionHint))
	}
	instance := func(st state, origin string) ([]*typed.Binding, typed.Type) {
		bindings, sizes := s.instances(st, e.Sizes, e.Span, origin)
		return bindings, subst.Sizes(param, e.Sizes, sizes)
	}
	_, expected := instance(flexible, "")
	s.expect(e.Init.Info().Span, expected, initial, "the initial value of this loop")
	_, expected = instance(flexible, "")
	s.expect(typed.ResultSpan(e.Body), expected, body, "the body of this loop")
	e.Binds, e.Type = instance(unknown, "a size that changes in this loop")
}

// confirmKept ends this try if the body of a loop changes a size that it was assumed to keep.
func (s *sizer) confirmKept(loop diag.Span, sizes []loopSize, beforeInit, start int) {
	known := len(s.changing)
	for i, size := range sizes {
		if !s.assumesKept(loopPlace{loop, i}) {
			continue
		}
		initial, next := s.normalSize(size.initial), s.normalSize(size.next)
		outer := subst.Find(next, s.since(start, flexible)) == nil && subst.Find(next, s.rigidSince(start)) == nil
		if !subst.Same(initial, next) && (!outer || !s.settle(initial, next, beforeInit) && !s.mayEquate(initial, next)) {
			s.changing[loopPlace{loop, i}] = true
		}
	}
	if len(s.changing) > known {
		scope.Abandon()
	}
}

// varying finds the sizes that an iteration changes. It assumes that none does, and
// withdraws that for one size after another until the assumption confirms itself.
func (s *sizer) varying(sizes []loopSize) (changing []*typed.Binding) {
	var kept []*typed.Binding
	var initial []typed.Exp
	for _, size := range sizes {
		if size.param.link == nil {
			kept, initial = append(kept, size.param.binding), append(initial, s.normalSize(size.initial))
		}
	}
	for changed := true; changed; {
		changed = false
		for _, size := range sizes {
			i := slices.Index(kept, subst.AsVariable(s.normalSize(size.param.size())))
			if i < 0 || subst.Same(subst.Replacing(nil, nil, kept, initial).Size(s.normalSize(size.next)), initial[i]) {
				continue
			}
			changing, changed = append(changing, kept[i]), true
			kept, initial = slices.Delete(kept, i, i+1), slices.Delete(initial, i, i+1)
		}
	}
	return changing
}

package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// zip combines the corresponding sizes of two first-order types of the same
// structure. A lazy variable that meets a type for which adopt holds becomes it.
func (s *sizer) zip(a, b typed.Type, adopt func(*lazy, typed.Type) bool, combine func(a, b typed.Exp) typed.Exp) typed.Type {
	if _, isPrim := a.(typed.Prim); isPrim {
		return a
	}
	a, first := s.head(a)
	b, second := s.head(b)
	if first != nil && adopt(first, b) || second != nil && adopt(second, a) {
		// On a conflict the variable unfolds below, and its sizes count as different.
		if s.unify(a, b) == nil && first != nil && second != nil {
			return a
		}
	}
	a, b = s.unfold(a), s.unfold(b)
	var parts []typed.Type
	subst.EachPart(b, func(part typed.Type) { parts = append(parts, part) })
	next := func(part typed.Type) typed.Type {
		other := parts[0]
		parts = parts[1:]
		return s.zip(part, other, adopt, combine)
	}
	switch a := a.(type) { // partial
	case *typed.Array:
		return &typed.Array{Size: combine(a.Size, b.(*typed.Array).Size), Elem: next(a.Elem)}
	case *typed.Named:
		args := slices.Clone(a.Args)
		for i, arg := range args {
			if arg.Type != nil {
				args[i].Type = next(arg.Type)
			} else {
				args[i].Size = combine(arg.Size, b.(*typed.Named).Args[i].Size)
			}
		}
		return &typed.Named{Name: a.Name, Args: args}
	default:
		return subst.MapParts(a, next)
	}
}

// join gives a conditional the type that its branches, checked since start, have in
// common. Sizes on which they differ are unknown, and equal where all branches agree on that.
func (s *sizer) join(node *typed.Node, start int, branches ...typed.Type) {
	t := branches[0]
	if _, isPrim := t.(typed.Prim); isPrim {
		node.Type = t
		return
	}
	const origin = "a size on which the branches of this expression differ"
	inner := s.rigidSince(start)
	adopt := func(l *lazy, other typed.Type) bool {
		return l.time > start || subst.FindInType(s.normal(other), inner) == nil
	}
	for _, branch := range branches[1:] {
		var differing [][3]typed.Exp
		t = s.zip(t, branch, adopt, func(a, b typed.Exp) typed.Exp {
			a, b = s.normalSize(a), s.normalSize(b)
			if subst.Same(a, b) || s.settle(a, b, start) {
				return b
			}
			if s.settle(b, a, start) {
				return a
			}
			if subst.Find(a, inner) == nil && subst.Find(b, inner) == nil && s.mayEquate(a, b) {
				return a
			}
			for _, seen := range differing {
				if subst.Same(seen[0], a) && subst.Same(seen[1], b) {
					return seen[2]
				}
			}
			size := s.invent(unknown, "d", node.Span, origin).size()
			differing = append(differing, [...]typed.Exp{a, b, size})
			return size
		})
	}
	s.leave(node, s.normal(t), inner, origin)
}

// mayEquate makes two sizes one on the second try, if either is yet to be inferred. See Def.
func (s *sizer) mayEquate(a, b typed.Exp) bool {
	if isOpen := s.since(-1, flexible); !isOpen(subst.AsVariable(a)) && !isOpen(subst.AsVariable(b)) {
		return false
	}
	s.couldEquate = true
	return s.equate && s.unifySizes(a, b) == nil
}

// settle solves a size that arose since start and that nothing has decided, as in
// `rep 0`, with another that was known before.
func (s *sizer) settle(size, with typed.Exp, start int) bool {
	_, open := s.headSize(size)
	return open != nil && open.time > start && subst.Find(with, s.rigidSince(start)) == nil && s.unifySizes(with, size) == nil
}

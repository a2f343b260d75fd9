package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// deepestBranch is how far branches nest before they are laid side by side.
// Lavapipe corrupts a kernel whose branches nest 80 deep once its calls are
// inlined, and a match on many cases is such a nest:
//
//	if c { a } else { b; if d { e } }
//	    p = c;  if p { a };  q = !p;  if q { b };  r = false;  if q { r = d };  if r { e }
const deepestBranch = 20

// unnest returns legal statements, inside depth branches, with a bound on their own.
func (f *function) unnest(body []imp.Stmt, depth int) []imp.Stmt {
	return f.Collect(func() {
		for _, stmt := range f.cutChains(body) {
			isBranch := imp.Is[*imp.If](stmt)
			if isBranch && depth >= deepestBranch {
				f.sideBySide([]imp.Stmt{stmt}, build.Bool(true))
				continue
			}
			f.Emit(imp.MapBodies(stmt, func(body []imp.Stmt) []imp.Stmt {
				if isBranch {
					return f.unnest(body, depth+1)
				}
				return f.groupExits(f.unnest(body, depth))
			}))
		}
	})
}

// linksPerPart is the length of the parts that a long chain of "else if" is cut into.
// Unlike arms side by side, they keep what a test computes out of the later ones' way:
//
//	if c { a } else { ... else { if d { e } } }
//	    more = false;  if c { a } else { ... else { more = true } };  if more { if d { e } }
const linksPerPart = 8

// cutChains returns statements of which none starts a chain as long as deepestBranch.
func (f *function) cutChains(body []imp.Stmt) []imp.Stmt {
	isLong := func(stmt imp.Stmt) bool { return laterLink(stmt, deepestBranch) != nil }
	if !slices.ContainsFunc(body, isLong) {
		return body
	}
	return f.Collect(func() {
		for _, stmt := range body {
			reached := build.Bool(true)
			for isLong(stmt) || !reached.Is(1) && laterLink(stmt, linksPerPart) != nil {
				more := f.Var("more", build.Bool(false))
				f.when(reached, []imp.Stmt{withLink(stmt.(*imp.If), linksPerPart, &imp.Assign{Var: more.Name(), Value: build.Bool(true).Expr})})
				stmt, reached = laterLink(stmt, linksPerPart), more
			}
			f.when(reached, []imp.Stmt{stmt})
		}
	})
}

// laterLink returns the branch that is n further down a chain, or nil.
func laterLink(stmt imp.Stmt, n int) imp.Stmt {
	switch s, ok := stmt.(*imp.If); {
	case !ok || n > 0 && len(s.Else) == 0:
		return nil
	case n == 0:
		return s
	default:
		return laterLink(s.Else[len(s.Else)-1], n-1)
	}
}

// withLink returns a chain with another statement in place of that branch.
func withLink(s *imp.If, n int, instead imp.Stmt) imp.Stmt {
	last := len(s.Else) - 1
	if n > 1 {
		instead = withLink(s.Else[last].(*imp.If), n-1, instead)
	}
	return &imp.If{Cond: s.Cond, Then: s.Then, Else: append(s.Else[:last:last], instead)}
}

// sideBySide emits statements that have their effect where active holds, with no
// branch inside another unless there is a loop between them.
func (f *function) sideBySide(body []imp.Stmt, active Value) {
	start := 0
	for i, stmt := range body {
		if branch, ok := stmt.(*imp.If); ok {
			f.when(active, f.unnest(body[start:i], deepestBranch))
			f.eachArm(branch, active, f.sideBySide)
			start = i + 1
		}
	}
	f.when(active, f.unnest(body[start:], deepestBranch))
}

// mostExits bounds the breaks that are directly in one loop. Lavapipe turns each into a
// branch around all that follows it, and a series of assertions is such a nest.
const mostExits = 20

// groupExits returns a loop's body, with any more breaks than that in loops of one iteration.
// Vector lanes need them as they are; see imp.Decl.ForFailure.
func (f *function) groupExits(body []imp.Stmt) []imp.Stmt {
	var exits []int
	for i, stmt := range body {
		if breaks(stmt) {
			exits = append(exits, i)
		}
	}
	if len(exits) <= mostExits || f.Query(imp.VectorLanes) > 0 || slices.ContainsFunc(body, holdsBarrier) {
		return body
	}
	return f.Collect(func() {
		g, start := guard{build.Bool(true), f.Var("", build.Bool(true))}, 0
		for group := range slices.Chunk(exits, mostExits/2) {
			end := group[len(group)-1] + 1
			f.predicateWork(body[start:end], g)
			start = end
		}
		f.BreakIf(g.going.Not())
		f.Emit(body[start:]...)
	})
}

package legalise

import (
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
		for _, stmt := range body {
			inside := depth
			if _, isBranch := stmt.(*imp.If); isBranch {
				inside++
			}
			if inside > deepestBranch {
				f.sideBySide([]imp.Stmt{stmt}, build.Bool(true))
			} else {
				f.Emit(imp.MapBodies(stmt, func(body []imp.Stmt) []imp.Stmt { return f.unnest(body, inside) }))
			}
		}
	})
}

// sideBySide emits statements that have their effect where active holds, with no
// branch inside another unless there is a loop between them.
func (f *function) sideBySide(body []imp.Stmt, active Value) {
	start := 0
	for i, stmt := range body {
		if branch, ok := stmt.(*imp.If); ok {
			f.when(active, f.unnest(body[start:i], deepestBranch))
			taken := f.testWhen(active, f.ValueOf(branch.Cond))
			f.sideBySide(branch.Then, taken)
			if len(branch.Else) > 0 {
				f.sideBySide(branch.Else, f.testWhen(active, taken.Not()))
			}
			start = i + 1
		}
	}
	f.when(active, f.unnest(body[start:], deepestBranch))
}

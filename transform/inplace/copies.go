package inplace

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// withoutCopiesToRead drops each copy that is dead before its body ends, and before anything
// overwrites either array.
func withoutCopiesToRead(fun *ir.Fun, funs map[string]*ir.Fun) *ir.Fun {
	if !ir.Any(fun.Body, ir.Is[*ir.Manifest]) {
		return fun
	}
	classes := alias.ClassesOf(fun, funs)
	// The classes do not know the new aliases, so no copy that goes is the source of another that does.
	sources, dropped := map[ir.Name]bool{}, map[ir.Name]bool{}
	isCandidate := func(stm *ir.Stm) bool { return copied(stm) > 0 && !classes.Exclusive(stm.Results[0].Name) }
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		if !slices.ContainsFunc(body.Stms, isCandidate) {
			return m.InBody(body)
		}
		overwrites, lastUse := uses.OverwritesIn(body, classes, funs), map[ir.Name]int{}
		for name, at := range uses.Last(body) {
			lastUse[classes.Class(name)] = max(lastUse[classes.Class(name)], at)
		}
		stms := slices.Clone(body.Stms)
		for at, stm := range stms {
			if !isCandidate(stm) {
				continue
			}
			source, own := classes.Class(copied(stm)), classes.Class(stm.Results[0].Name)
			if lastUse[own] < min(len(stms), overwrites.FirstAfter(at, source)) && !dropped[source] && !sources[own] {
				stms[at], sources[source], dropped[own] = stm.With(&ir.Identity{Value: ir.Var(copied(stm))}), true, true
			}
		}
		return m.InBody(&ir.Body{Stms: stms, Results: body.Results})
	}
	if out := m.Fun(fun); len(dropped) > 0 {
		return out
	}
	return fun
}

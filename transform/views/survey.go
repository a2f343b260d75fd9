package views

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// mayHaveWork is a quick test for whether anything in a body passes an array on, or reshapes one.
func mayHaveWork(body *ir.Body, funs map[string]*ir.Fun) bool {
	return ir.Any(body, func(stm *ir.Stm) bool {
		if call, ok := stm.Exp.(*ir.Call); ok {
			return passesArrays(funs[call.Fun])
		}
		return ir.Is[*ir.Reshape](stm) || ir.IsControl(stm.Exp) && ir.HasArray(stm.Results)
	})
}

func passesArrays(fun *ir.Fun) bool { return ir.HasArray(fun.Params) || ir.HasArray(fun.Results) }

// survey is what is known of a body before it is rewritten.
type survey struct {
	defs uses.Definitions
	// consumed has the arrays that are overwritten under their own names, or those of their aliases.
	consumed map[ir.Name]bool
	// wanted has those of which something is read or passed on in a way that a copy would make dearer.
	wanted map[ir.Name]bool
	// whole has those of which a part is needed as an array, as an operand of a concatenation is.
	whole map[ir.Name]bool
	// fresh has the state variables that every trip of their loop makes anew.
	fresh map[ir.Name]bool
}

// surveyOf surveys the body of a function. Its results are wanted if they may be passed as
// scalars, and whole unless they may have an own array beside those.
func surveyOf(body *ir.Body, funs map[string]*ir.Fun, wantsResults, needsResultsWhole bool) survey {
	flow := alias.FlowIn(body, funs)
	s := survey{defs: uses.DefinitionsIn(body), consumed: flow.Consumed(), fresh: map[ir.Name]bool{}}
	u := usage{survey: s, bodyOf: map[ir.Name]*ir.Body{}}
	if wantsResults {
		u.read = ir.NamesOf(body.Results)
	}
	if needsResultsWhole {
		u.needed = ir.NamesOf(body.Results)
	}
	u.body(body, false)
	s.wanted, s.whole = flow.Behind(u.read), flow.Behind(u.needed)
	return s
}

// usage collects the arrays from which wanted and whole spread to their sources.
type usage struct {
	survey
	read, needed []ir.Name
	bodyOf       map[ir.Name]*ir.Body
}

// body does not count what an arm needs of the arrays from outside it, since it may seldom run.
func (u *usage) body(body *ir.Body, isArm bool) {
	need := func(name ir.Name) {
		if !isArm || u.bodyOf[name] == body {
			u.needed = append(u.needed, name)
		}
	}
	operands := ir.Walker{OnUse: need, OnParam: func(ir.Param) bool { return false }, OnBody: func(inner *ir.Body) bool {
		u.body(inner, false)
		u.needed = append(u.needed, ir.NamesOf(inner.Results)...)
		return false
	}}
	for _, stm := range body.Stms {
		switch e := stm.Exp.(type) { // partial
		case *ir.Apply, *ir.Convert, *ir.Assert, *ir.Identity, *ir.FlatIndex, *ir.Rearrange, *ir.Reshape:
		case *ir.Index:
			u.read = append(u.read, e.Array)
		case *ir.Call:
			u.read = append(u.read, ir.NamesOf(e.Args)...)
		case *ir.If:
			u.body(e.Then, true)
			u.body(e.Else, true)
		case *ir.For, *ir.While:
			_, state, next := ir.LoopOf(e)
			u.body(next, false)
			u.findFresh(state, next)
			for i, p := range state {
				if u.read = append(u.read, p.Name); !p.Type.HasSizeIn(state) {
					u.needed = append(u.needed, next.Results[i].Name)
				}
			}
		default:
			operands.Exp(e)
		}
		for _, p := range stm.Results {
			if p.IsArray() {
				u.bodyOf[p.Name] = body
			}
		}
	}
}

// findFresh saves the search for views where there plainly are none, as in most loops.
func (s survey) findFresh(params []ir.Param, body *ir.Body) {
	if !ir.HasArray(params) {
		return
	}
	made := map[ir.Name]bool{}
	for _, stm := range body.Stms {
		does := effects.Of(stm)
		if !does.Has(effects.Arrays) || ir.Is[*ir.Iota](stm) || ir.Is[*ir.Replicate](stm) || ir.Is[*ir.Scratch](stm) || ir.Is[*ir.ArrayLit](stm) {
			continue
		}
		for _, p := range stm.Results {
			made[p.Name] = does.Has(effects.Spawns|effects.Consumes|effects.Allocates) || does.Has(effects.Views) && made[ir.SourceOf(stm.Exp, 0)]
		}
	}
	for i, p := range params {
		if made[body.Results[i].Name] {
			s.fresh[p.Name] = true
		}
	}
}

// selects reports whether a binder is worth describing by views, and may be.
func (s survey) selects(p ir.Param) bool {
	return s.mayDescribe(p) && s.wanted[p.Name] && !s.fresh[p.Name]
}

func (s survey) mayDescribe(p ir.Param) bool {
	return p.IsArray() && p.Type.Elem != prim.Unit && !s.consumed[p.Name]
}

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
	// fresh has the binders of branches and loops that certainly get an array which is made in them.
	fresh map[ir.Name]bool
}

// surveyOf also wants the results of the body, if those may be passed as scalars.
func surveyOf(body *ir.Body, funs map[string]*ir.Fun, wantsResults bool) survey {
	flow := alias.FlowIn(body, funs)
	s := survey{defs: uses.DefinitionsIn(body), consumed: flow.Consumed(), fresh: map[ir.Name]bool{}}
	var wanted []ir.Name
	if wantsResults {
		wanted = ir.NamesOf(body.Results)
	}
	ir.Each(body, func(stm *ir.Stm) {
		switch e := stm.Exp.(type) { // partial
		case *ir.Index:
			wanted = append(wanted, e.Array)
		case *ir.Call:
			wanted = append(wanted, ir.NamesOf(e.Args)...)
		case *ir.For, *ir.While:
			_, state, next := ir.LoopOf(e)
			wanted = append(wanted, ir.Names(state)...)
			s.findFresh(state, next)
		case *ir.If:
			s.findFresh(stm.Results, e.Then)
			s.findFresh(stm.Results, e.Else)
		}
	})
	s.wanted = flow.Behind(wanted)
	return s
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
	return p.IsArray() && p.Type.Elem != prim.Unit && s.wanted[p.Name] && !s.consumed[p.Name] && !s.fresh[p.Name]
}

// affords reports whether a body visits as many points as a shape has whenever it runs,
// so that a copy of that shape adds only a constant factor.
func affords(body *ir.Body, shape []ir.Atom) bool {
	if len(shape) == 0 {
		return true
	}
	for _, stm := range body.Stms {
		if !ir.IsSOAC(stm.Exp) {
			continue
		}
		p := ir.ParallelOf(stm.Exp)
		if p.Space[0].Size == shape[0] && affords(p.Body, shape[1:]) {
			return true
		}
	}
	return false
}

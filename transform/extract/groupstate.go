package extract

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// A group cannot pass shared memory on. Its loop copies an array in every trip, unless all trips
// leave that in its place or in that of other state. The copy is free only beside a step as large.

// refuseCopiedState spoils the attempt if a loop in a group's body would copy more than its trips make.
func (f *nestExtractor) refuseCopiedState(group *ir.Body) {
	var origins, reshaped *alias.Origins
	var w ir.Walker
	w.OnStm = func(stm *ir.Stm) bool {
		if _, state, body := ir.LoopOf(stm.Exp); ir.HasArray(state) && !cost.HasFewTrips(stm.Exp) {
			if origins == nil {
				origins, reshaped = f.originsIn(group, map[string][]int{}, false), f.originsIn(group, map[string][]int{}, true)
			}
			for i, p := range state {
				sizes := list.Filter(p.Type.Shape, ir.Atom.IsVar)
				stays := staysAmongState(origins, state, body, i) || reshaped.Keeps(state, body, i)
				if len(sizes) > 0 && !stays && !cost.AlwaysSpans(body, sizes) && mayPassOn(origins, body, i) {
					f.refuse(fmt.Sprintf("a group would copy %s in every trip of the loop at %v", p.Spoken("an array"), stm.Pos))
				}
			}
		}
		return ir.IsControl(stm.Exp)
	}
	w.Body(group)
}

// staysAmongState reports whether state variable i only ever takes its own place, or that of others like it.
func staysAmongState(origins *alias.Origins, state []ir.Param, body *ir.Body, i int) bool {
	for range state {
		if i = ir.Position(state, origins.Of(body.Results[i].Name)); i < 0 {
			return false
		}
	}
	return true
}

// mayPassOn reports whether result i of a body may be in the memory of an array from outside it.
func mayPassOn(origins *alias.Origins, body *ir.Body, i int) bool {
	makers, seen := uses.DefinitionsIn(body), map[ir.Name]bool{}
	var isOld func(array ir.Name) bool
	isOld = func(array ir.Name) bool {
		array = origins.Of(array)
		stm := makers[array]
		if stm == nil || seen[array] {
			return stm == nil
		}
		seen[array] = true
		at := ir.Position(stm.Results, array)
		if init, _, inner := ir.LoopOf(stm.Exp); inner != nil {
			return isOld(init[at].Name) && isOld(inner.Results[at].Name)
		}
		if effects.IsView(stm) {
			return isOld(ir.SourceOf(stm.Exp, 0))
		}
		return slices.ContainsFunc(ir.ArmsOf(stm.Exp), func(arm *ir.Body) bool { return isOld(arm.Results[at].Name) })
	}
	return isOld(body.Results[i].Name)
}

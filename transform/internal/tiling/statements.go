package tiling

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// isView leaves out Reshape, which allocation may turn into a copy.
func isView(stm *ir.Stm) bool { return effects.Of(stm)|effects.Unchecked == effects.Slices }

func makesArray(stm *ir.Stm) bool { return effects.Of(stm).Has(effects.Arrays) && !isView(stm) }

// isCostly reports whether a statement itself is more than arithmetic, a check, a read, a view or a branch.
func isCostly(stm *ir.Stm) bool { return !effects.Of(stm).Only(effects.Straight) && !isView(stm) }

// loadsAcross reports whether a statement reads neighbouring elements at neighbouring columns.
func (p *Plan) loadsAcross(stm *ir.Stm) bool {
	if !effects.IsLoad(stm) {
		return false
	}
	indices := ir.Starts(stm.Exp.(*ir.Index).Slice)
	outer, last := indices[:len(indices)-1], indices[len(indices)-1]
	return p.values.Consecutive(last, p.column) &&
		!slices.ContainsFunc(p.values.Sources(last), func(source ir.Name) bool { return p.facts[source].opaque }) &&
		!slices.ContainsFunc(outer, func(index ir.Atom) bool { return p.Variance(index.Name)&ByColumn != 0 })
}

// eachInStep visits the statements of the loops that run in step, other than such loops.
func (p *Plan) eachInStep(visit func(stm *ir.Stm, ofPoint bool)) {
	for _, l := range p.Loops {
		for _, stm := range l.For().Body.Stms {
			if p.loops[stm] == nil {
				visit(stm, len(stm.Results) == 0 || p.Variance(stm.Results[0].Name) == p.ByPoint)
			}
		}
	}
}

// OwnReads reports whether the loops read anything that no two points share, and whether
// some of that is not side by side for neighbouring columns.
func (p *Plan) OwnReads() (reads, gathers bool) {
	p.eachInStep(func(stm *ir.Stm, ofPoint bool) {
		if ofPoint && effects.IsLoad(stm) {
			reads, gathers = true, gathers || !p.loadsAcross(stm)
		}
	})
	return reads, gathers
}

// SuitsCPU reports whether one thread is faster with a tile than with its points in turn.
// A run is if its loops are straight-line code, unless a compiler would have made vectors
// of a loop's trips, as it can for a row of integers.
func (p *Plan) SuitsCPU() bool {
	if p.MakesArrays || len(p.Loops) == 0 {
		return false
	}
	if p.IsProduct() {
		return true
	}
	straight := true
	p.eachInStep(func(stm *ir.Stm, ofPoint bool) {
		straight = straight && (!ofPoint || effects.Of(stm).Only(effects.Computes|effects.Loads|effects.Slices))
	})
	_, gathers := p.OwnReads()
	return straight && (!gathers || slices.ContainsFunc(p.Loops[0].For().State, func(s ir.Param) bool { return s.Type.Elem.IsFloat() }))
}

// AlongLoop reports whether a stage's first read from memory finds neighbouring
// elements in successive trips, rather than at neighbouring points. It is given the
// places of arrays. Where it cannot tell, it takes a row's operand to be a row.
func (p *Plan) AlongLoop(l *Loop, s Stage, home func(ir.Name) *ir.Place) bool {
	for _, stm := range s.Stms {
		if !effects.IsLoad(stm) || p.facts[stm.Results[0].Name].loadedIn != l.For() {
			continue
		}
		e := stm.Exp.(*ir.Index)
		var place *ir.Place
		if view := p.defs[e.Array]; view != nil {
			place = view.Results[0].Home
		} else {
			place = home(e.Array)
		}
		adjacent := len(e.Slice) - 1
		if d := slices.IndexFunc(place.Strides, ir.PolyConst(1).Same); d >= 0 {
			adjacent = d
		}
		if index := e.Slice[adjacent].Start.Name; p.Variance(index) == 0 || p.defs[index] == nil {
			return p.Variance(index) == 0
		}
	}
	return s.By != ByColumn
}

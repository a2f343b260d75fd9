package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// branch rewrites an If, and returns what is left of it, if anything.
func (r *rewriter) branch(stm *ir.Stm, e *ir.If) *ir.Stm {
	if !r.isPlaced(stm) && r.takeKnownArm(stm, e) {
		return nil
	}
	then := r.body(e.Then, stm.Results, func() { r.ranges.Assume(e.Cond, true) })
	otherwise := r.body(e.Else, stm.Results, func() { r.ranges.Assume(e.Cond, false) })
	if then != e.Then || otherwise != e.Else {
		e = &ir.If{Cond: e.Cond, Then: then, Else: otherwise}
		stm = withExp(stm, e)
	}
	if r.isPlaced(stm) {
		return stm
	}
	if r.turnBranchToSelect(stm, e) || r.liftCheckedResult(stm, e) {
		return nil
	}
	return r.liftBranchResults(stm, e)
}

func (r *rewriter) takeKnownArm(stm *ir.Stm, e *ir.If) bool {
	value, known := r.ranges.Truth(e.Cond)
	if !known {
		return false
	}
	arm := e.Else
	if value {
		arm = e.Then
	}
	r.splice(arm, stm.Certs)
	r.forwardAll(stm.Results, arm.Results, stm.Certs)
	return true
}

// maxSpeculated bounds the operations that are done in vain to save a branch. They take
// less time than a processor loses by guessing one wrong.
const maxSpeculated = 16

func (r *rewriter) turnBranchToSelect(stm *ir.Stm, e *ir.If) bool {
	if len(e.Then.Stms)+len(e.Else.Stms) > maxSpeculated || ir.HasArray(stm.Results) ||
		slices.ContainsFunc(e.Then.Stms, isDear) || slices.ContainsFunc(e.Else.Stms, isDear) || r.spoilsSlopes(stm) {
		return false
	}
	r.splice(e.Then, nil)
	r.splice(e.Else, nil)
	for i := range stm.Results {
		result := &stm.Results[i]
		r.stm(&ir.Stm{
			Certs: stm.Certs, Results: stm.Results[i : i+1 : i+1], Pos: stm.Pos,
			Exp: &ir.Apply{Op: prim.Select, Type: result.Type.Elem, Args: []ir.Atom{e.Cond, e.Then.Results[i], e.Else.Results[i]}},
		})
	}
	return true
}

func isDear(stm *ir.Stm) bool { return !cost.IsCheap(stm, effects.Computes|effects.Views) }

// liftBranchResults takes out of a branch the results that need none: a value that
// both arms yield, a scalar that repeats an earlier result, and a choice between
// two scalars from outside. Where that choice is a size, the arms' arrays are
// reshaped to it.
func (r *rewriter) liftBranchResults(stm *ir.Stm, e *ir.If) *ir.Stm {
	keep := allKept(len(stm.Results))
	firstWith := map[[2]ir.Atom]int{}
	var repeats [][2]int
	for i := range stm.Results {
		result := &stm.Results[i]
		yes, no := e.Then.Results[i], e.Else.Results[i]
		first, repeated := firstWith[[2]ir.Atom{yes, no}]
		switch {
		case yes == no:
			r.forward(result, yes, stm.Certs)
		case result.Type.IsArray():
			continue
		case r.inScope(yes) && r.inScope(no):
			r.forward(result, r.apply(prim.Select, result.Type.Elem, e.Cond, yes, no), stm.Certs)
		case repeated:
			repeats = append(repeats, [2]int{i, first})
		default:
			firstWith[[2]ir.Atom{yes, no}] = i
			continue
		}
		keep[i] = false
	}
	if !slices.Contains(keep, false) {
		return stm
	}
	results := r.remainingResults(stm, keep, repeats)
	if len(results) == 0 {
		return nil
	}
	fitted := &ir.If{Cond: e.Cond, Then: r.fitted(e.Then.Keeping(keep), results), Else: r.fitted(e.Else.Keeping(keep), results)}
	r.keepWithRepeats(stm.Binding(results, fitted), stm, repeats)
	return nil
}

// remainingResults returns the results to keep, with types that do not name the
// others. Those are forwarded already, or repeat a kept result.
func (r *rewriter) remainingResults(stm *ir.Stm, keep []bool, repeats [][2]int) []ir.Param {
	gone := map[ir.Name]ir.Atom{}
	for i, result := range stm.Results {
		if !keep[i] {
			gone[result.Name] = r.resolved(result.Atom())
		}
	}
	for _, repeat := range repeats {
		gone[stm.Results[repeat[0]].Name] = stm.Results[repeat[1]].Atom()
	}
	return ir.Substituter(gone).ParamList(ir.Kept(stm.Results, keep))
}

func (r *rewriter) keepWithRepeats(stm, old *ir.Stm, repeats [][2]int) {
	r.keep(stm)
	for _, repeat := range repeats {
		r.forward(&old.Results[repeat[0]], old.Results[repeat[1]].Atom(), nil)
	}
}

// fitted reshapes the arrays that an arm yields to the types of the results.
func (r *rewriter) fitted(arm *ir.Body, results []ir.Param) *ir.Body {
	fit := &ir.Body{Stms: slices.Clip(arm.Stms), Results: slices.Clone(arm.Results)}
	sizes := map[ir.Name]ir.Atom{}
	instantiate := ir.Substituter(sizes)
	for i, result := range results {
		value := arm.Results[i]
		if !result.Type.IsArray() {
			sizes[result.Name] = value
		} else if t := instantiate.Type(result.Type); !t.Same(r.typeOf(value)) {
			reshaped := []ir.Param{{Name: r.fresh(), Type: t}}
			fit.Stms = append(fit.Stms, &ir.Stm{Exp: &ir.Reshape{Array: value.Name}, Results: reshaped, Pos: r.pos})
			fit.Results[i] = reshaped[0].Atom()
		}
	}
	return fit
}

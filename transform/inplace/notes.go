package inplace

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

func (k *keeper) note(loop *ir.Stm, array ir.Param, text string) {
	k.ctx.Note(transform.Note{Pos: loop.Pos, Topic: transform.Copies, Subject: array.Hint, Text: text})
}

// noteMoving tells of each large array that a loop under a map changes and passes on, but not in
// one place, in trips that do not pay for a copy.
func (k *keeper) noteMoving(loop *ir.Stm) {
	_, state, body := ir.LoopOf(loop.Exp)
	if !k.ctx.Explaining() || !k.underMap || !ir.HasArray(state) || cost.HasFewTrips(loop.Exp) {
		return
	}
	origins, trails := alias.PlacesIn(body, k.funs)
	for i, p := range state {
		if !isLarge(p, state) || origins.Keeps(state, body, i) || cost.Affords(body, p.Type.Shape) {
			continue
		}
		behind := trails.Behind([]ir.Name{body.Results[i].Name})
		if slices.ContainsFunc(state, func(old ir.Param) bool { return behind[old.Name] }) && changesAny(body, behind) {
			k.note(loop, p, "does not stay in one place, so the nest may copy it in every trip")
		}
	}
}

// changesAny reports whether a body makes or updates one of some arrays.
func changesAny(body *ir.Body, arrays map[ir.Name]bool) bool {
	return ir.Any(body, func(stm *ir.Stm) bool {
		return !ir.IsControl(stm.Exp) && !effects.IsView(stm) && slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return arrays[p.Name] })
	})
}

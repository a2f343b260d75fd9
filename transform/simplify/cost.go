package simplify

import (
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// effectsOf returns those of a statement and all within it. They leave out Unchecked
// where the hoister's surroundings show that it is safe.
func (h *hoister) effectsOf(stm *ir.Stm) effects.Set {
	does := effects.Of(stm)
	switch e := stm.Exp.(type) { // partial
	case *ir.Call:
		if ir.HasArray(h.funs[e.Fun].Params) {
			does |= effects.Reads
		}
		if h.funs[e.Fun].PerThread {
			does |= pinned
		}
	case *ir.Index:
		if h.inBounds(e) {
			does &^= effects.Unchecked
		}
	case *ir.Iota, *ir.Replicate, *ir.Scratch, *ir.Sweep:
		if h.hasSafeSizes(stm) {
			does &^= effects.Unchecked
		}
	}
	if effects.HasBodies(stm.Exp) {
		does |= h.effectsWithin(stm)
	}
	return does
}

func (h *hoister) effectsWithin(stm *ir.Stm) (does effects.Set) {
	if !ir.IsControl(stm.Exp) {
		for _, axis := range ir.AxesOf(stm.Exp) {
			h.at(axis.Size.Name).counted++
			defer func() { h.at(axis.Size.Name).counted-- }()
		}
	}
	ir.EachOutermost(stm.Exp, func(inner *ir.Stm) { does |= h.effectsOf(inner) })
	return does
}

const (
	// pinned statements stay with the thread that runs them.
	pinned = effects.Traces | effects.Accumulates
	// looping covers calls, since a callee may loop.
	looping = effects.Loops | effects.Calls
	// bulky statements are more than a few instructions on scalars.
	bulky = effects.Arrays | looping | effects.Spawns
)

func (h *hoister) hasSafeSizes(stm *ir.Stm) bool {
	if e, ok := stm.Exp.(*ir.Sweep); ok && ir.IsReduction(stm) && !h.canSpeculate(e.Axis.Size) {
		return false
	}
	return list.All(stm.Results, func(p ir.Param) bool { return h.canSpeculate(p.Type.Shape...) })
}

// inBounds reports whether a read is safe by its form alone. That it has no
// certificate shows nothing: its check may have followed from a branch around it.
func (h *hoister) inBounds(e *ir.Index) bool {
	shape := h.typeOf(ir.Var(e.Array)).Shape
	for dim, d := range e.Slice {
		i, isConstant := d.Start.Int()
		size, isFixedSize := shape[dim].Int()
		counts := d.Start.Name > 0 && h.at(d.Start.Name).limit == shape[dim]
		if !d.Fixed || !counts && (!isConstant || !isFixedSize || i < 0 || i >= size) {
			return false
		}
	}
	return true
}

package coalesce

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// blocks knows which names of blocks may stand for the same memory. Branches, loops
// and calls give a block more names.
type blocks struct {
	classes alias.Partition
	// order numbers the blocks by where they are bound.
	order     map[ir.Name]int
	allocated map[ir.Name]bool
	// views has the statement of each array that views or takes over another.
	views uses.Definitions
	// flat is set if the function slices by strides of its own, with which two
	// elements of an array may be at one address.
	flat bool
}

func blocksOf(fun *ir.Fun, globals map[ir.Name]ir.Param) *blocks {
	k := &blocks{classes: alias.Partition{}, order: map[ir.Name]int{}, allocated: map[ir.Name]bool{}, views: uses.Definitions{}}
	types := map[ir.Name]ir.Type{}
	declare := func(params []ir.Param) {
		for _, p := range params {
			if p.Type.IsBlock() {
				k.order[p.Name], types[p.Name] = len(k.order)+1, p.Type
			}
		}
	}
	join := func(p ir.Param, values ...ir.Atom) {
		for _, value := range values {
			t, isLocal := types[value.Name]
			if !isLocal {
				t = globals[value.Name].Type
			}
			if p.Type.IsBlock() && t.IsBlock() && t.Elem == p.Type.Elem {
				k.classes.Join(p.Name, value.Name)
			}
		}
	}
	declare(fun.Params)
	var w ir.Walker
	w.OnStm = func(stm *ir.Stm) bool {
		if !effects.HasBodies(stm.Exp) && !effects.Of(stm).Has(effects.Arrays) {
			return false
		}
		_, state, _ := ir.LoopOf(stm.Exp)
		declare(state)
		w.Exp(stm.Exp)
		declare(stm.Results)
		ir.EachPassed(stm, func(to ir.Param, from ir.Atom) { join(to, from) })
		for _, result := range stm.Results {
			switch e := stm.Exp.(type) { // partial
			case *ir.Alloc:
				k.allocated[result.Name] = true
			case *ir.FlatIndex:
				k.flat = true
			case *ir.Identity:
				join(result, e.Value)
			case *ir.Call:
				join(result, e.Args...)
				join(result, ir.Atoms(stm.Results)...)
			}
		}
		if len(stm.Results) == 1 && stm.Results[0].Type.IsArray() && ir.SourceOf(stm.Exp, 0) != 0 {
			k.views.Add(stm)
		}
		return false
	}
	w.Body(fun.Body)
	k.classes.Settle()
	return k
}

// mayBeOne is for two different names that are in scope together. A new allocation
// is never what an earlier name stands for, though that may be its forerunner in a
// loop. Parameters are apart too, since only a unique one is written.
func (k *blocks) mayBeOne(a, b ir.Name) bool {
	if k.order[a] > k.order[b] {
		a, b = b, a
	}
	return !k.allocated[b] && k.classes.Class(a) == k.classes.Class(b)
}

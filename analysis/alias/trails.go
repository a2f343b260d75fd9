package alias

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// TrailsIn is FlowIn for the places that arrays take over from each other, in some runs of a node.
// For a result of a statement that is no branch or loop, source returns that other array or zero.
func TrailsIn(node ir.Node, source func(stm *ir.Stm, result int) ir.Name) Flow {
	f := Flow{sources: map[ir.Name][]ir.Name{}}
	ir.Each(node, func(stm *ir.Stm) {
		if ir.IsControl(stm.Exp) {
			ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
				if to.IsArray() {
					f.sources[to.Name] = append(f.sources[to.Name], from.Name)
				}
			})
			return
		}
		for i, p := range stm.Results {
			if !p.IsArray() {
				continue
			}
			if from := source(stm, i); from != 0 {
				f.sources[p.Name] = []ir.Name{from}
			}
		}
	})
	return f
}

// PlacesIn tells whose place each array of some code has in all runs, and whose it has or views in some.
func PlacesIn(code ir.Node, funs map[string]*ir.Fun) (always *Origins, atTimes Flow) {
	always = NewOrigins(func(call *ir.Call) []ir.Name {
		return list.Map(ir.InOrder(len(funs[call.Fun].Results)), func(i int) ir.Name { return PlaceTaken(&ir.Stm{Exp: call}, i, funs) })
	})
	always.ThroughReshapes = true
	always.Add(code)
	return always, TrailsIn(code, func(stm *ir.Stm, i int) ir.Name { return cmp.Or(PlaceTaken(stm, i, funs), ir.SourceOf(stm.Exp, i)) })
}

// PlaceTaken returns the array that a result renames, reshapes or updates, or zero. It expects a call to
// return what it consumes in the same order, so the answer may guide a choice but proves nothing.
func PlaceTaken(stm *ir.Stm, i int, funs map[string]*ir.Fun) ir.Name {
	consumed := ir.AliasingOf(stm.Exp, funs).Consumed
	if call, ok := stm.Exp.(*ir.Call); ok {
		arrays := list.Positions(funs[call.Fun].Results, ir.Param.IsArray)
		if at := slices.Index(arrays, i); at >= 0 && len(arrays) == len(consumed) {
			return consumed[at]
		}
		return 0
	}
	if len(consumed) > 0 || ir.Is[*ir.Identity](stm) || ir.Is[*ir.Reshape](stm) {
		return ir.SourceOf(stm.Exp, i)
	}
	return 0
}

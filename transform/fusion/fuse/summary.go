package fuse

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// product is a result of a sweep or scatter in the body being planned.
type product struct {
	// maker is a position in that body.
	maker  int
	mapped bool
}

// summary is how a statement bears on the sweeps around it.
type summary struct {
	// inputs are the arrays that it reads at its own index, and others the products
	// that it uses in any other way.
	inputs, others []ir.Name
	// nested is set if its body has parallelism or yields arrays.
	nested bool
}

// summarise finds how a statement uses the products so far, and then adds its own.
func (p *plan) summarise(stm *ir.Stm, position int) (s summary) {
	axis, body := ir.AxisAndBody(stm.Exp)
	var w ir.Walker
	w.OnUse = func(name ir.Name) {
		if p.products[name] != nil {
			s.others = append(s.others, name)
		}
	}
	w.OnStm = func(inner *ir.Stm) bool {
		array := readsAt(inner, axis.Index.Name)
		if array != 0 {
			s.inputs = append(s.inputs, array)
			w.UseList(inner.Certs)
			w.DimIndexList(inner.Exp.(*ir.Index).Slice)
			w.ParamList(inner.Results)
		}
		s.nested = s.nested || inner != stm && ir.IsSOAC(inner.Exp)
		return array == 0
	}
	if w.Stm(stm); body == nil {
		return s
	}
	sweep, isSweep := stm.Exp.(*ir.Sweep)
	for k, result := range stm.Results {
		p.products[result.Name] = &product{maker: position, mapped: isSweep && k >= sweep.Folded()}
	}
	s.nested = s.nested || yieldsArrays(stm)
	return s
}

// yieldsArrays reports whether the values at one index of a sweep or scatter are arrays.
func yieldsArrays(stm *ir.Stm) bool {
	var ranks []int
	switch e := stm.Exp.(type) { // partial
	case *ir.Scatter:
		for _, target := range e.Targets {
			ranks = append(ranks, slices.Repeat([]int{target.Rank}, len(target.Dests))...)
		}
	case *ir.Sweep:
		ranks = slices.Repeat([]int{1}, len(stm.Results))
		clear(ranks[ir.OperandCount(e.Scans):e.Folded()])
	}
	return !slices.EqualFunc(stm.Results, ranks, func(result ir.Param, rank int) bool { return result.Type.Rank() == rank })
}

package fuse

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// withLateArithmetic puts off the arithmetic on the results of sweeps until
// something else needs it. A sweep can then sink past where it was:
//
//	sum = ...; mean = sum / n; squares = ...   =>   sum = ...; squares = ...; mean = sum / n
func withLateArithmetic(body *ir.Body) *ir.Body {
	swept, waiting := map[ir.Name]bool{}, map[ir.Name]*ir.Stm{}
	ordered := &ir.Body{Stms: make([]*ir.Stm, 0, len(body.Stms)), Results: body.Results}
	var w ir.Walker
	emit := func(stm *ir.Stm) {
		if len(waiting) > 0 {
			w.Stm(stm)
		}
		ordered.Stms = append(ordered.Stms, stm)
	}
	w.OnUse = func(name ir.Name) {
		if stm := waiting[name]; stm != nil {
			delete(waiting, name)
			emit(stm)
		}
	}
	for _, stm := range body.Stms {
		if effects.IsArithmetic(stm.Exp) && slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { return swept[name] || waiting[name] != nil }) {
			waiting[stm.Results[0].Name] = stm
			continue
		}
		ir.Record(swept, stm.Results, ir.Is[*ir.Sweep](stm))
		emit(stm)
	}
	w.AtomList(body.Results)
	return ordered
}

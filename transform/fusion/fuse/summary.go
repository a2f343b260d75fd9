package fuse

import (
	"math"

	"github.com/futhgo/futhgo/ir"
)

// product is a result of a sweep or scatter in the body being planned.
type product struct {
	// maker and lastUse are positions in that body.
	maker, lastUse int
	mapped         bool
}

// summary is how a statement bears on the sweeps around it.
type summary struct {
	// inputs are the arrays that it reads at its own index, and others the products
	// that it uses in any other way.
	inputs, others []ir.Name
	// It reads and consumes arrays of these classes, all consumed somewhere.
	reads, consumes []ir.Name
	// nested is set if its body has parallelism or yields arrays.
	nested bool
}

// summarise returns a summary of each statement, and the body's products.
func (f *fuser) summarise(body *ir.Body) ([]summary, map[ir.Name]*product) {
	summaries, products := make([]summary, len(body.Stms)), map[ir.Name]*product{}
	var (
		position int
		index    ir.Name
		s        *summary
		w        ir.Walker
	)
	note := func(name ir.Name) *product {
		if index != 0 && f.classes.Consumed(name) {
			s.reads = append(s.reads, f.classes.Class(name))
		}
		made := products[name]
		if made != nil {
			made.lastUse = position
		}
		return made
	}
	w.OnUse = func(name ir.Name) {
		if note(name) != nil {
			s.others = append(s.others, name)
		}
	}
	w.OnStm = func(stm *ir.Stm) bool {
		if array := readsAt(stm, index); array != 0 {
			note(array)
			s.inputs = append(s.inputs, array)
			w.UseList(stm.Certs)
			w.DimIndexList(stm.Exp.(*ir.Index).Slice)
			w.ParamList(stm.Results)
			return false
		}
		if _, isIndex := stm.Exp.(*ir.Index); !isIndex {
			for _, array := range ir.AliasingOf(stm.Exp, f.funs).Consumed {
				s.consumes = append(s.consumes, f.classes.Class(array))
			}
		}
		if _, _, parallel := axisAndBody(stm); parallel && stm != body.Stms[position] {
			s.nested = true
		}
		return true
	}
	for i, stm := range body.Stms {
		axis, _, _ := axisAndBody(stm)
		position, index, s = i, axis.Index.Name, &summaries[i]
		w.Stm(stm)
		if scatter, ok := stm.Exp.(*ir.Scatter); ok {
			for _, result := range stm.Results {
				products[result.Name] = &product{maker: i, lastUse: i}
			}
			s.nested = s.nested || writesRows(scatter, stm.Results)
		}
		if sweep, ok := stm.Exp.(*ir.Sweep); ok {
			scans, reduces := ir.OperandCount(sweep.Scans), ir.OperandCount(sweep.Reduces)
			for k, result := range stm.Results {
				products[result.Name] = &product{maker: i, lastUse: i, mapped: k >= scans+reduces}
				rank := 1
				if scans <= k && k < scans+reduces {
					rank = 0
				}
				s.nested = s.nested || result.Type.Rank() > rank
			}
		}
	}
	for _, result := range body.Results {
		if made := products[result.Name]; made != nil {
			made.lastUse = math.MaxInt
		}
	}
	return summaries, products
}

func writesRows(e *ir.Scatter, results []ir.Param) bool {
	for _, target := range e.Targets {
		for _, result := range results[:len(target.Dests)] {
			if result.Type.Rank() > target.Rank {
				return true
			}
		}
		results = results[len(target.Dests):]
	}
	return false
}

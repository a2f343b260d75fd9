package unroll

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass asks the simplifier to unroll the loops that it chooses.
var Pass = transform.Pass{Name: "unroll", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// mostStatements bounds those of all the copies of a loop, since a driver must build them.
const mostStatements = 1000

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	topLevel := globals.Literals(prog)
	marked, err := ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		tables := uses.Definitions{}
		maps.Copy(tables, topLevel)
		ir.Each(fun.Body, func(stm *ir.Stm) {
			if ir.Is[*ir.ArrayConst](stm) {
				tables.Add(stm)
			}
		})
		maps.DeleteFunc(tables, func(_ ir.Name, table *ir.Stm) bool { return !table.Results[0].Type.Elem.IsInt() })
		if len(tables) == 0 {
			return fun, nil
		}
		return withMarks(fun, tables), nil
	})
	if err != nil || slices.Equal(marked.Funs, prog.Funs) {
		return prog, err
	}
	return simplify.Pass.Run(ctx, marked)
}

// withMarks gives the chosen loops of a function's kernels the attribute unroll.
func withMarks(fun *ir.Fun, tables uses.Definitions) *ir.Fun {
	chosen := map[ir.Name]bool{}
	find := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		isShort := tripsOf(stm) > 0 && unrolledSize(stm) <= mostStatements && !effects.Any(stm, effects.Spawns)
		if isShort {
			list.Assign(chosen, indicesOfTables(stm, tables), true)
		}
		return !isShort
	}}
	for _, kernel := range ir.FindOnHost(fun.Body, func(stm *ir.Stm) bool { return ir.IsKernel(stm.Exp) }) {
		find.Exp(kernel.Exp)
	}
	if len(chosen) == 0 {
		return fun
	}
	var m ir.Mapper
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		stm = m.InStm(stm)
		if loop, ok := stm.Exp.(*ir.For); ok && chosen[loop.Index.Name] {
			stm = new(*stm)
			stm.Attrs = append(slices.Clip(stm.Attrs), "unroll")
		}
		return stm
	}
	return m.Fun(fun)
}

// tripsOf returns those of a loop that has a constant number, up to one more than could be unrolled, and otherwise zero.
func tripsOf(stm *ir.Stm) int64 {
	if loop, ok := stm.Exp.(*ir.For); ok {
		if trips, known := loop.Trips.Int(); known {
			return min(max(trips, 0), mostStatements+1)
		}
	}
	return 0
}

// unrolledSize counts the statements of one whose loops of constant trips are all written out, up to one too many.
func unrolledSize(stm *ir.Stm) int64 {
	size := int64(1)
	ir.EachOutermost(stm.Exp, func(inner *ir.Stm) { size += unrolledSize(inner) })
	return min(size*max(tripsOf(stm), 1), mostStatements+1)
}

// indicesOfTables returns the indices of those loops of a nest that decide, by themselves, an element of a table.
func indicesOfTables(nest *ir.Stm, tables uses.Definitions) (indices []ir.Name) {
	arithmetic, unrollable := uses.Definitions{}, map[ir.Name]bool{}
	var reads []*ir.Index
	ir.Each(nest, func(stm *ir.Stm) {
		switch {
		case tripsOf(stm) > 0:
			unrollable[stm.Exp.(*ir.For).Index.Name] = true
		case effects.IsLoad(stm) && tables[stm.Exp.(*ir.Index).Array] != nil:
			reads = append(reads, stm.Exp.(*ir.Index))
		case effects.Of(stm).Only(effects.Computes):
			arithmetic.Add(stm)
		}
	})
	values := variance.New(func(ir.Name) bool { return true }, arithmetic)
	for _, read := range reads {
		if sources := values.Sources(ir.Starts(read.Slice)...); list.All(sources, func(source ir.Name) bool { return unrollable[source] }) {
			indices = append(indices, sources...)
		}
	}
	return indices
}

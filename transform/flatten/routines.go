package flatten

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

// Most scans and reductions in flat code are bookkeeping: offsets from sizes, the order of a
// partition, the largest size. Each is ten times the code of a map. So a nest with many
// kernels puts the operand in a column, and calls a routine that the whole program shares.

// fewConstructs is the most sweeps and scatters in a nest that keeps its bookkeeping to itself.
const fewConstructs = 10

// isBulky reports whether the body of a nest should call routines.
func (f *flattener) isBulky(body *ir.Body) bool {
	return cost.SizeOf(body).Constructs > fewConstructs || ir.Any(body, func(stm *ir.Stm) bool {
		call, ok := stm.Exp.(*ir.Call)
		return ok && call.Fun != f.fun.Name && !f.callees.IsPlain(stm)
	})
}

// bookkeep emits what build makes of an operand that the points of s have, which is scalars
// and fresh arrays. All builds of one name must do the same.
func (f *flattener) bookkeep(name string, s *space, operand ir.Atom, build func(f *flattener, s *space, operand ir.Atom) []ir.Atom) []ir.Atom {
	if !f.sharesRoutines {
		return build(f, s, operand)
	}
	return f.routine(name, s.size, f.columnsOf(s, operand)[0], func(f *flattener, column ir.Atom) []ir.Atom {
		s, operand := f.spaceOf(f.b.Axis(f.length(column))), f.b.Param("", f.b.TypeOf(column).Row())
		f.load(s, operand, column)
		return build(f, s, operand.Atom())
	})
}

// routine emits a call of the function that build makes of a column with n elements.
func (f *flattener) routine(name string, n, column ir.Atom, build func(f *flattener, column ir.Atom) []ir.Atom) []ir.Atom {
	if f.routines[name] == nil {
		fun := &ir.Fun{Name: transform.UnusedName(name, f.funs), Body: &ir.Body{}}
		own := f.flattenerFor(fun)
		size := own.b.Param("points", i64)
		operands := own.b.Param("column", ir.ArrayOf(f.b.TypeOf(column).Row(), size.Atom()))
		fun = own.b.Finish(fun, own.b.Body(func() []ir.Atom { return build(own, operands.Atom()) }))
		for _, value := range fun.Body.Results {
			result := own.b.Lookup(value.Name)
			result.Unique = result.Type.IsArray()
			fun.Results = append(fun.Results, result)
		}
		fun.Params, fun.Results = []ir.Param{size, operands}, own.fresh(fun.Results)
		fun.Names, f.routines[name] = own.b.Names(), fun
		f.add(fun)
	}
	return f.b.Call(f.routines[name], []ir.Atom{n, column})
}

// columnsOf returns columns of scalars that are only to be read. Those that exist are not made again.
func (f *flattener) columnsOf(s *space, values ...ir.Atom) []ir.Atom {
	missing := list.AppendNew(nil, list.Filter(values, func(value ir.Atom) bool { return !s.columnOf(value).IsVar() })...)
	for i, column := range f.columns(s, ir.Just(missing...)) {
		s.remember(missing[i], column)
	}
	return list.Map(values, s.columnOf)
}

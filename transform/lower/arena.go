package lower

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// typicalSize stands for each size of an arena when kernels are emitted without
// being launched.
const typicalSize = 16

// arenaResult says which arena yields a number. Part is negative unless that is an offset.
type arenaResult struct {
	arena *ir.Arena
	part  int
}

// liveParts returns the sets of parts that do not overlap in a kernel's arena.
func (l *lowerer) liveParts(room *ir.Room) (live [][]int) {
	if result, known := l.arenas[room.Bytes.Name]; known {
		for _, moment := range result.arena.Live {
			live = append(live, moment.Parts)
		}
	}
	return live
}

// arena packs at compile time if it can, and else has the host do it.
func (l *lowerer) arena(e *ir.Arena, results []ir.Param) {
	numbers := e.Pack(func(ir.Name) int64 { return typicalSize }).Numbers()
	if l.arenas == nil {
		l.arenas = map[ir.Name]arenaResult{}
	}
	for i, result := range results {
		l.arenas[result.Name] = arenaResult{e, i - (len(results) - len(e.Parts))}
	}
	if len(ir.Free(e)) == 0 {
		for i, n := range numbers {
			l.bind(&results[i], build.Int(n))
		}
		return
	}
	stmt := &imp.Pack{}
	for _, part := range e.Parts {
		stmt.Parts = append(stmt.Parts, imp.Part{Type: part.Elem, Count: l.saturated(part.Count).Expr})
	}
	for _, moment := range e.Live {
		stmt.Live = append(stmt.Live, imp.Moment(moment))
	}
	for i, n := range numbers {
		variable := l.b.Declare(results[i].Hint, prim.I64, imp.NoSpace)
		l.bindings[results[i].Name] = binding{param: &results[i], value: variable, typical: n}
		stmt.Results = append(stmt.Results, variable.Name())
	}
	l.b.Emit(stmt)
}

// fromArena makes a result of an arena a constant of the kernel. Its size has to be
// one, and constant offsets then cost few builds more, and show the driver which
// blocks are apart.
func (l *lowerer) fromArena(number ir.Atom) build.Value {
	if !number.IsVar() {
		return l.value(number)
	}
	found := l.lookup(number.Name)
	return l.b.Static(found.param.Hint, found.value, found.typical)
}

func (l *lowerer) carve(result *ir.Param, e *ir.Carve) {
	if result.Type.Elem != prim.Unit {
		l.bind(result, l.b.Carve(result.Hint, result.Type.Elem, l.fromArena(e.Offset)))
	}
}

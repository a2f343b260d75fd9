package lower

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// typicalSize stands for each size of an arena when kernels are emitted without
// being launched.
const typicalSize = 16

// arenaResult describes a number that an arena yields.
type arenaResult struct {
	live []imp.Moment
	// part is negative unless the number is the offset of a part.
	part int
	// typical is as in imp.Static.
	typical int64
}

// arenaResult returns nil for a number that no arena has yielded.
func (l *lowerer) arenaResult(number ir.Atom) *arenaResult {
	if number.Name <= 0 {
		return nil
	}
	return l.bindings[number.Name].arena
}

// liveParts returns the sets of parts that do not overlap in the arena of this size.
func (l *lowerer) liveParts(bytes ir.Atom) []imp.Moment {
	if result := l.arenaResult(bytes); result != nil {
		return result.live
	}
	return nil
}

// arena packs at compile time if it can, and else has the host do it.
func (l *lowerer) arena(e *ir.Arena, results []ir.Param) {
	stmt := &imp.Pack{Live: list.Map(e.Live, func(moment ir.Moment) imp.Moment { return imp.Moment(moment) })}
	isConstant := len(ir.Free(e)) == 0
	for i, n := range e.Pack(func(ir.Name) int64 { return typicalSize }).Numbers() {
		value := build.Int(n)
		if !isConstant {
			value = l.b.Declare(results[i].Hint, prim.I64, imp.NoSpace)
			stmt.Results = append(stmt.Results, value.Name())
		}
		l.bindings[results[i].Name] = binding{&results[i], value, &arenaResult{stmt.Live, i - (len(results) - len(e.Parts)), n}}
	}
	if !isConstant {
		for _, part := range e.Parts {
			stmt.Parts = append(stmt.Parts, imp.Part{Type: part.Elem, Count: l.saturated(part.Count).Expr})
		}
		l.b.Emit(stmt)
	}
}

// fromArena makes a result of an arena a constant of the kernel. Its size has to be
// one, and constant offsets then cost few builds more, and show the driver which
// blocks are apart.
func (l *lowerer) fromArena(number ir.Atom) build.Value {
	if !number.IsVar() {
		return l.value(number)
	}
	found, typical := l.lookup(number.Name), int64(0)
	if found.arena != nil {
		typical = found.arena.typical
	}
	return l.b.Static(found.param.Hint, found.value, typical)
}

func (l *lowerer) carve(result *ir.Param, e *ir.Carve) {
	if result.Type.Elem != prim.Unit {
		l.bind(result, l.b.Carve(result.Hint, result.Type.Elem, l.fromArena(e.Offset)))
	}
}

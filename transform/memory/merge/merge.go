package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/interference"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Pass merges blocks. It follows package arena, and comes before package expand.
var Pass = passWith(interference.Of)

// analyser is a parameter so that a test can show what a wrong graph does.
type analyser func(*ir.Body, ir.Space) *interference.Graph

func passWith(analyse analyser) transform.Pass {
	run := func(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
		globals := prog.Globals()
		return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
			if !ir.Any(fun.Body, makesBlocksInKernel) {
				return fun, nil
			}
			m := &merger{ctx: ctx, b: ir.BuilderFor(fun, globals), analyse: analyse, arenas: map[ir.Atom]*ir.Stm{}}
			m.nested = ir.Mapper{OnBody: m.hostBody, OnParam: func(p ir.Param) ir.Param { return p }}
			merged := *fun
			merged.Body = m.hostBody(fun.Body)
			merged.Names = m.b.Names()
			return &merged, nil
		})
	}
	return transform.Pass{Name: "merge", From: ir.Mem, To: ir.Mem, Optional: true, Run: run}
}

func makesBlocksInKernel(stm *ir.Stm) bool {
	return ir.SpaceOf(stm.Exp) != nil && ir.Any(stm.Exp, func(inner *ir.Stm) bool {
		return len(inner.Results) == 1 && inner.Results[0].Type.IsBlock()
	})
}

// merger rewrites one function.
type merger struct {
	ctx     *transform.Context
	b       *ir.Builder
	analyse analyser
	nested  ir.Mapper
	// arenas has the new statement of each arena, by its first result. It is emitted
	// before its kernel is seen, and completed then.
	arenas map[ir.Atom]*ir.Stm
}

func (m *merger) hostBody(body *ir.Body) *ir.Body {
	return m.b.Body(func() []ir.Atom {
		for _, stm := range body.Stms {
			m.b.Pos = stm.Pos
			changed := *stm
			switch e := stm.Exp.(type) {
			case *ir.Arena:
				m.arenas[stm.Results[0].Atom()] = &changed
			case *ir.SegMap, *ir.SegScatter:
				if makesBlocksInKernel(stm) {
					changed.Exp = m.kernel(e, variance.BoundIn(e))
				}
			case *ir.If, *ir.For, *ir.While:
				changed.Exp = m.nested.Exp(e)
			default:
			}
			m.b.Emit(&changed)
		}
		return body.Results
	})
}

// kernel merges the blocks of the threads first, and then those of their group.
func (m *merger) kernel(e ir.Exp, inside variance.Inside) ir.Exp {
	threads := ir.Mapper{
		OnParam: func(p ir.Param) ir.Param { return p },
		OnSegMap: func(e *ir.SegMap) *ir.SegMap {
			merged := *e
			merged.Body = m.thread(e.Body, inside)
			return &merged
		},
		OnSegScatter: func(e *ir.SegScatter) *ir.SegScatter {
			merged := *e
			merged.Body = m.thread(e.Body, inside)
			return &merged
		},
	}
	if !ir.IsGroupKernel(e) {
		return threads.Exp(e)
	}
	merged := *e.(*ir.SegMap)
	if merged.Body = threads.Body(merged.Body); merged.Group.Room != nil {
		merged.Body = m.group(merged.Body, m.arenas[merged.Group.Room.Bytes])
	}
	return &merged
}

func (m *merger) group(body *ir.Body, arena *ir.Stm) *ir.Body {
	graph := m.analyse(body, ir.Shared)
	offsets := ir.Atoms(arena.Results[ir.FirstOffset:])
	parts, moved := make([]int, len(graph.Blocks)), map[ir.Name]ir.Atom{}
	for block, original := range m.overwritten(graph) {
		own, taken := carving(graph, block).Offset, carving(graph, original).Offset
		if parts[block] = slices.Index(offsets, taken); own != taken {
			moved[own.Name] = taken
		}
	}
	arena.Exp = &ir.Arena{Parts: arena.Exp.(*ir.Arena).Parts, Live: graph.Moments(parts)}
	return ir.Substitute(body, moved)
}

func carving(graph *interference.Graph, block int) *ir.Carve {
	return graph.Blocks[block].Exp.(*ir.Carve)
}

// note explains that one block's statement has been given the memory of another's.
func (m *merger) note(block, other *ir.Stm, format string) {
	if m.ctx.Explaining() {
		name := cmp.Or(other.Results[0].Hint, fmt.Sprint("the array at ", other.Pos))
		m.ctx.Note(transform.Note{Pos: block.Pos, Topic: transform.Memory, Subject: block.Results[0].Hint, Text: fmt.Sprintf(format, name)})
	}
}

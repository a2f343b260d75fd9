package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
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
			host, arenas := ir.HostBuilderFor(fun, globals), map[ir.Atom]*ir.Stm{}
			fun = host.Finish(fun, ir.MapOnHost(fun.Body, func(stm *ir.Stm) *ir.Stm {
				if ir.Is[*ir.Arena](stm) {
					stm = new(*stm)
					arenas[stm.Results[0].Atom()] = stm
				}
				return stm
			}))
			return ctx.EachKernel(host, fun, func(b *ir.Builder, kernel *ir.Stm) {
				b.Emit((&merger{ctx, b, analyse, arenas}).kernel(kernel))
			}), nil
		})
	}
	return transform.Pass{Name: "merge", From: ir.Mem, To: ir.Mem, Optional: true, Run: run}
}

// merger rewrites one kernel.
type merger struct {
	ctx     *transform.Context
	b       *ir.Builder
	analyse analyser
	// arenas has the new statement of each arena, by its first result, for its kernel to complete.
	arenas map[ir.Atom]*ir.Stm
}

// kernel merges the blocks of the threads first, and then those of their group.
func (m *merger) kernel(kernel *ir.Stm) *ir.Stm {
	if !effects.Any(kernel, effects.Reserves) {
		return kernel
	}
	inside := variance.BoundIn(kernel.Exp)
	inThreads := func(stm *ir.Stm) *ir.Stm {
		if !ir.Is[*ir.SegMap](stm) && !ir.Is[*ir.SegScatter](stm) {
			return stm
		}
		return stm.With(ir.WithWorkers(stm.Exp, nil, m.thread(ir.ParallelOf(stm.Exp).Body, inside)))
	}
	group := ir.GroupOf(kernel.Exp)
	if group == nil {
		return inThreads(kernel)
	}
	body := ir.MapOnHost(ir.ParallelOf(kernel.Exp).Body, inThreads)
	if group.Room != nil {
		body = m.group(body, m.arenas[group.Room.Bytes])
	}
	return kernel.With(ir.WithWorkers(kernel.Exp, nil, body))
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

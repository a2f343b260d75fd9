package lower

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// group is an intra-group kernel that is being lowered. It sorts the statements
// into the steps that kernels.Group takes.
type group struct {
	*kernels.Group
	l      *lowerer
	memory *footprints
	// registers are the private blocks that the group as a whole allocates.
	registers map[ir.Name]*registers
}

// registers is a private block of which each point of an inner space has its own copy.
type registers struct {
	param *ir.Param
	count int64
	// block has one for each of the thread's points, once it is known how many.
	block build.Value
}

// isCooperative reports whether the code at hand is run by a whole group as one.
func (l *lowerer) isCooperative() bool { return l.group != nil && !l.group.PerThread }

func (l *lowerer) groupKernel(stm *ir.Stm, e *ir.SegMap) {
	var workers build.Value
	if e.Workers != nil {
		workers = l.value(e.Workers.Count)
	}
	kernels.MapByGroups(l.b, l.kernelName("group"), l.sizes(e.Space), l.value(e.Group.Size), workers, func(threads *kernels.Group, index []build.Value) {
		g := &group{Group: threads, l: l, memory: l.footprintsIn(stm), registers: map[ir.Name]*registers{}}
		l.group = g
		if room := e.Group.Room; room != nil {
			g.UseArena(l.fromArena(room.Bytes), l.value(room.Unmerged), l.value(room.Floor), l.liveParts(room.Bytes))
		}
		if e.Workers != nil {
			l.bind(&e.Workers.ID, build.GroupID())
		}
		point := l.enter(e.Space, index)
		g.steps(e.Body)
		g.WriteResults(g.memory.ofResults(e.Body.Results, stm.Results), func() { l.writeRows(stm.Results, point, e.Body.Results) })
		l.group = nil
	})
}

func (l *lowerer) oneGroup(stm *ir.Stm, e *ir.OneGroup) {
	kernels.OneGroup(l.b, l.kernelName("steps"), l.value(e.Size), l.value(e.Work), func(threads *kernels.Group) {
		l.group = &group{Group: threads, l: l, memory: l.footprintsIn(stm)}
		l.group.steps(e.Body)
		l.group = nil
	})
}

// steps lowers a body as a series of uniform and cooperative steps.
func (g *group) steps(body *ir.Body) {
	for stms := body.Stms; len(stms) > 0; {
		uniform := slices.IndexFunc(stms, g.memory.isCooperative)
		if uniform < 0 {
			uniform = len(stms)
		}
		if uniform == 0 {
			if length := soloLength(stms); length > 0 {
				g.solo(&ir.Body{Stms: stms, Results: body.Results}, length)
				stms = stms[length:]
				continue
			}
		}
		step := &ir.Body{Stms: stms[:max(uniform, 1)]}
		stms = stms[len(step.Stms):]
		lower := func() { g.l.statements(step, nil) }
		switch {
		case uniform > 0:
			g.noteRegisters(step.Stms)
			g.Uniform(g.memory.of(step).Reads, lower)
		case ir.IsControl(step.Stms[0].Exp):
			lower()
		default:
			g.Cooperative(g.memory.of(step), lower)
		}
	}
}

func (g *group) noteRegisters(stms []*ir.Stm) {
	for _, stm := range stms {
		if e, ok := stm.Exp.(*ir.Alloc); ok && stm.Results[0].Type.Space == ir.Private {
			count, _ := e.Count.Int()
			g.registers[stm.Results[0].Name] = &registers{param: &stm.Results[0], count: count}
		}
	}
}

func (l *lowerer) inRegisters(a array) bool {
	return l.group != nil && l.group.registers[a.place.Block] != nil
}

// register returns an element of the present point's own block.
func (g *group) register(block ir.Name, offset build.Value) build.Element {
	r, b := g.registers[block], g.l.b
	if !r.block.Exists() {
		r.block = b.Private(r.param.Hint, r.param.Type.Elem, b.Static("slots", g.Slots, 1).Times(r.count))
	}
	return r.block.At(g.Slot.Times(r.count).Add(offset))
}

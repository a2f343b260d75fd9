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

// registers is a block of which each point of an inner space has its own.
type registers struct {
	param *ir.Param
	count int64
	// block has one for each of the thread's points, once it is known how many.
	block build.Value
}

// together reports whether the code at hand is run by a whole group as one.
func (l *lowerer) together() bool { return l.group != nil && !l.group.Apart }

func (l *lowerer) groupKernel(stm *ir.Stm, e *ir.SegMap) {
	var workers build.Value
	if e.Workers != nil {
		workers = l.value(e.Workers.Count)
	}
	kernels.MapByGroups(l.b, l.kernelName("group"), l.sizes(e.Space), l.value(e.Group.Size), workers, func(threads *kernels.Group, index []build.Value) {
		g := &group{Group: threads, l: l, memory: l.footprintsIn(stm), registers: map[ir.Name]*registers{}}
		l.group = g
		if room := e.Group.Room; room != nil {
			g.UseArena(l.fromArena(room.Bytes), l.value(room.Unmerged), l.value(room.Floor), l.liveParts(room))
		}
		if e.Workers != nil {
			l.bind(&e.Workers.ID, build.GroupID())
		}
		point := l.enter(e.Space, index)
		g.statements(e.Body)
		g.Yield(g.memory.ofYield(e.Body.Results, stm.Results), func() { l.writeRows(stm.Results, point, e.Body.Results) })
		l.group = nil
	})
}

func (g *group) statements(body *ir.Body) {
	l := g.l
	for stms := body.Stms; len(stms) > 0; {
		alike := slices.IndexFunc(stms, g.memory.isShared)
		if alike < 0 {
			alike = len(stms)
		}
		if alike > 0 {
			g.noteRegisters(stms[:alike])
			run := &ir.Body{Stms: stms[:alike]}
			g.Alike(g.memory.of(run).Reads, func() { l.statements(run, nil) })
			stms = stms[alike:]
			continue
		}
		stm := stms[0]
		stms = stms[1:]
		switch e := stm.Exp.(type) {
		case *ir.If:
			results := l.variables(stm.Results, l.b.Declare)
			g.IfElse(l.value(e.Cond), func() { g.bodyInto(results, e.Then) }, func() { g.bodyInto(results, e.Else) })
			l.bindAll(stm.Results, results)
		case *ir.For:
			state, trips := g.startLoop(stm, e.State, e.Init), l.value(e.Trips)
			g.For(e.Index.Hint, build.IntOf(trips.Type, 0), trips, build.IntOf(trips.Type, 1), func(index build.Value) {
				l.bind(&e.Index, index)
				g.bodyInto(state, e.Body)
			})
		case *ir.While:
			state := g.startLoop(stm, e.State, e.Init)
			g.While(func() build.Value { return l.value(e.State[e.Cond].Atom()) }, func() { g.bodyInto(state, e.Body) })
		default:
			step := &ir.Body{Stms: []*ir.Stm{stm}}
			g.Share(g.memory.of(step), func() { l.statements(step, nil) })
		}
	}
}

func (g *group) bodyInto(variables []build.Value, body *ir.Body) {
	g.statements(body)
	g.assign(variables, body.Results)
}

func (g *group) assign(variables []build.Value, values []ir.Atom) {
	g.Alike(0, func() { g.l.b.SetAll(variables, g.l.values(values)) })
}

func (g *group) startLoop(stm *ir.Stm, state []ir.Param, init []ir.Atom) []build.Value {
	variables := g.l.variables(state, g.l.b.Declare)
	g.assign(variables, init)
	g.l.bindAll(state, variables)
	g.l.bindAll(stm.Results, variables)
	return variables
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

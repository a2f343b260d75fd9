package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// cpuLanes is how many threads of a group share a reduction or scan on a CPU. It
// runs one vector of threads at a time anyway, so more would only add rounds.
const cpuLanes = 8

// Memory is a set of the kinds of memory through which threads can meet. Any two
// blocks of one kind may be the same bytes.
type Memory uint8

// The kinds of memory.
const (
	SharedMemory Memory = 1 << iota
	// DeviceMemory leaves out what the kernel only reads.
	DeviceMemory
)

// Access says what some code does to memory.
type Access struct{ Reads, Writes Memory }

func (a Access) and(b Access) Access { return Access{a.Reads | b.Reads, a.Writes | b.Writes} }

// Group writes the code of an intra-group kernel: a series of steps, which its
// threads either all take alike or share between them, with a barrier wherever
// one step could otherwise overtake another.
//
// Between steps either all threads are running or all have stopped for a failure.
// Stopped ones go on through the barriers and skip the rest, so nothing that a
// failed step left behind is ever looked at.
type Group struct {
	b *code.Builder
	// size is the number of threads, as a host value.
	size Value
	// unordered is what threads may have done since the last barrier.
	unordered Access
	// coming is the access of the present step, until it has started.
	coming *Access

	// Apart is set in code that only some threads run.
	Apart bool
	// Slot numbers the thread's points in the space that is being shared out, and
	// Slots is the host's bound on it. Point p is slot p/size of thread p%size.
	Slot, Slots Value
}

// MapByGroups runs body at each point of a space, with a group of size threads for
// each. Given a number of workers, only so many groups share the points.
//
// Where the driver would only loop over a group's threads, a group has one. Its steps
// are then plain loops over memory that stays in the cache, and it has no barrier.
func MapByGroups(b *code.Builder, name string, sizes []Value, size, workers Value, body func(g *Group, index []Value)) {
	points := newSpace(b, sizes...)
	size = b.Let("group_size", code.Has(imp.SerialGroups).Select(code.Int(1), size))
	launch := func(groups Value, run func(g *Group)) {
		b.Launch(code.Grid{Name: name, Groups: groups, GroupSize: size, GroupLevel: true}, func() { run(&Group{b: b, size: size}) })
	}
	if workers.Exists() {
		groups := b.Let("groups", workers.Min(points.total).AtMost(maxGroups))
		launch(groups, func(g *Group) {
			g.For("flat", code.GroupID(), points.total, groups, func(flat Value) { body(g, points.point(b, flat)) })
		})
		return
	}
	b.For("first", code.Int(0), points.total, code.Int(maxGroups), func(first Value) {
		launch(points.total.Sub(first).AtMost(maxGroups), func(g *Group) { body(g, points.point(b, first.Add(code.GroupID()))) })
	})
}

func barrierOn(memory Memory) imp.Stmt { return &imp.Barrier{Global: memory&DeviceMemory != 0} }

// barrier orders all accesses to shared memory, and to this other memory.
func (g *Group) barrier(memory Memory) {
	g.b.Emit(barrierOn(memory))
	memory |= SharedMemory
	g.unordered = Access{g.unordered.Reads &^ memory, g.unordered.Writes &^ memory}
}

// await keeps an access from meeting earlier ones.
func (g *Group) await(next Access) {
	if clash := g.unordered.Writes&(next.Reads|next.Writes) | g.unordered.Reads&next.Writes; clash != 0 {
		g.barrier(clash)
	}
}

func (g *Group) awaitAll() {
	if touched := g.unordered.Reads | g.unordered.Writes; touched != 0 {
		g.barrier(touched)
	}
}

// Alike is a step that every thread takes by itself, with the same outcome.
func (g *Group) Alike(reads Memory, step func()) {
	g.await(Access{Reads: reads})
	g.Apart = true
	g.b.Guard(step)
	g.Apart = false
	g.unordered.Reads |= reads
}

// Share is a step whose work the threads share, by the methods that take sizes.
// If it calls none of them it costs no barrier.
func (g *Group) Share(access Access, step func()) {
	ways := g.b.WaysToFail()
	g.coming = &access
	step()
	if g.coming != nil {
		return
	}
	g.unordered = g.unordered.and(access)
	if g.b.WaysToFail() > ways {
		g.b.Agree(func() { g.barrier(SharedMemory) })
	}
}

// start begins the work of a shared step, over a space.
func (g *Group) start(sizes []Value) space {
	if g.coming != nil {
		g.await(*g.coming)
		g.coming = nil
	}
	return g.space(sizes)
}

// space has the host do the arithmetic if it can.
func (g *Group) space(sizes []Value) space {
	if g.b.HostKnows(sizes...) {
		return space{sizes, g.onHost("points", code.Product(sizes...))}
	}
	return newSpace(g.b, sizes...)
}

// onHost evaluates a host value before the launch.
func (g *Group) onHost(hint string, v Value) Value {
	g.b.BeforeLaunch(func() { v = g.b.Let(hint, v) })
	return v
}

// decide returns a condition that the threads computed alike, or false if they
// have stopped.
func (g *Group) decide(cond func() Value) Value {
	decision := g.b.Var("decision", code.Bool(false))
	g.b.Guard(func() { g.b.Set(decision, cond()) })
	return decision
}

// IfElse takes the steps of one of two arms.
func (g *Group) IfElse(cond Value, then, otherwise func()) {
	before := g.unordered
	var after Access
	arm := func(steps func()) func() {
		return func() {
			g.unordered = before
			steps()
			after = after.and(g.unordered)
		}
	}
	g.b.IfElse(g.decide(func() Value { return cond }), arm(then), arm(otherwise))
	g.unordered = after
}

// While repeats steps as long as cond holds. Each round starts with nothing
// unordered, so the body can be written without knowing how it ends.
func (g *Group) While(cond func() Value, steps func()) {
	g.awaitAll()
	g.b.Loop(func() {
		g.b.BreakIf(g.decide(cond).Not())
		steps()
		g.awaitAll()
	})
}

// For is While for a counted loop.
func (g *Group) For(hint string, from, to, step Value, steps func(i Value)) {
	g.awaitAll()
	g.b.For(hint, from, to, step, func(i Value) {
		if stopped := g.b.Running().Not(); !stopped.Is(0) {
			g.b.BreakIf(stopped)
		}
		steps(i)
		g.awaitAll()
	})
}

// Each runs the program's code at each point of a space. Independent says that the
// points of one thread share no scratch.
func (g *Group) Each(sizes []Value, independent bool, body func(index []Value)) {
	g.each(g.start(sizes), independent, func(index []Value) { g.b.Guard(func() { body(index) }) })
}

// alone returns whether the group has one thread.
func alone() Value { return code.GroupSize().Eq(code.Int32(1)) }

func (g *Group) each(points space, independent bool, body func(index []Value)) {
	b := g.b
	g.Slots = points.total.CeilDiv(g.size).AtLeast(1)
	if points.total.Is(1) {
		g.Slot = code.Int(0)
		b.If(me().Eq(code.Int(0)), func() { g.apart(func() { body(points.point(b, code.Int(0))) }) })
		return
	}
	r, threads := points.rows(g.size.Eq(code.Int(1))), code.GroupSize().To(prim.I64)
	split := r.isSplit(b)
	if !split.Is(0) {
		split = alone().And(split)
		last := len(points.sizes) - 1
		r.count, r.length = split.Select(g.space(points.sizes[:last]).total, code.Int(1)), split.Select(points.sizes[last], points.total)
	}
	// The loops vanish from a kernel that is built for a point a thread. Each thread
	// counts its own trips: PoCL adds a barrier to a loop that all take alike, and its
	// build time then doubles with each such loop.
	single := decided(b, "single", points.total.Le(g.size))
	slots := b.Let("slots", single.Select(code.Int(1), r.length.Sub(me()).CeilDiv(threads)))
	b.Repeat("row", r.count, func(row Value) {
		b.ForEach("slot", code.Bool(independent).And(alone()), code.Int(0), slots, code.Int(1), func(slot Value) {
			g.Slot = row.Mul(r.length).Add(slot)
			column := b.Let("flat", slot.Mul(threads).Add(me()))
			b.If(single.Not().Or(column.Lt(points.total)), func() { g.apart(func() { body(r.point(b, split, row, column)) }) })
		})
	})
}

func (g *Group) apart(body func()) {
	was := g.Apart
	g.Apart = true
	body()
	g.Apart = was
}

// me is the thread's number in the group, as an i64.
func me() Value { return code.LocalID().To(prim.I64) }

// memoryOf returns where arrays are that a step writes.
func memoryOf(arrays Tuples) Memory {
	for _, view := range arrays {
		if view.Block.Space == imp.Device {
			return SharedMemory | DeviceMemory
		}
	}
	return SharedMemory
}

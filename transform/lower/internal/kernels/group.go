package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// cpuLanes is how many threads of a group share a reduction or scan on a CPU. It
// runs one vector of threads at a time anyway, so more would only add rounds.
const cpuLanes = 8

// Memory is a set of the places where threads can meet: device memory as a whole,
// and the parts of the arena.
type Memory uint64

const (
	// DeviceMemory leaves out what the kernel only reads.
	DeviceMemory Memory = 1
	// SharedMemory is all the parts.
	SharedMemory = ^DeviceMemory
)

// ArenaPart returns one part. Beyond the few that have a bit it stands for all.
func ArenaPart(index int) Memory {
	if part := DeviceMemory << (index + 1); part != 0 {
		return part
	}
	return SharedMemory
}

// Access says what some code does to memory.
type Access struct{ Reads, Writes Memory }

func (a Access) and(b Access) Access { return Access{a.Reads | b.Reads, a.Writes | b.Writes} }

// Group writes the code of an intra-group kernel: a series of steps, which its
// threads either all take alike or share between them, with a barrier wherever
// one step could otherwise overtake another.
//
// At the start of a step either all threads are running or all have stopped for a failure.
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
	// undecided is set while some threads may have failed without the others knowing.
	undecided bool
	// evaluated has what the host has computed for the kernel, and its variable.
	evaluated [][2]Value
	// arenaBytes is a constant of the kernel.
	arenaBytes Value
	// apartFrom has, for each part of the arena, those that cannot overlap it.
	apartFrom [63]Memory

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
	size = b.Let("group_size", build.Has(imp.SerialGroups).Select(build.Int(1), size))
	launch := func(groups Value, run func(g *Group)) {
		b.Launch(code.Grid{Name: name, Groups: groups, GroupSize: size, GroupLevel: true}, func() { run(&Group{b: b, size: size, arenaBytes: build.Int(0)}) })
	}
	if workers.Exists() {
		groups := b.Let("groups", workers.Min(points.total).AtMost(maxGroups))
		launch(groups, func(g *Group) {
			g.For("flat", build.GroupID(), points.total, groups, func(flat Value) { body(g, points.point(b, flat)) })
		})
		return
	}
	b.For("first", build.Int(0), points.total, build.Int(maxGroups), func(first Value) {
		launch(points.total.Sub(first).AtMost(maxGroups), func(g *Group) { body(g, points.point(b, first.Add(build.GroupID()))) })
	})
}

// UseArena gives the kernel an arena, as code.Builder.Arena does. The parts in one
// of the sets live are known not to overlap.
func (g *Group) UseArena(bytes, unmerged, floor Value, live [][]int) {
	g.b.Arena(bytes, unmerged, floor)
	g.arenaBytes = bytes
	for _, moment := range live {
		for _, part := range moment {
			for _, other := range moment {
				if part != other && max(part, other) < len(g.apartFrom) {
					g.apartFrom[part] |= ArenaPart(other)
				}
			}
		}
	}
}

// overlapping returns the memory that may have bytes in common with some.
func (g *Group) overlapping(some Memory) Memory {
	all := some
	for part, apart := range g.apartFrom {
		if some&ArenaPart(part) != 0 {
			all |= SharedMemory &^ apart
		}
	}
	return all
}

// shuffleBits returns the i32 logarithm of how many threads a shuffle reaches, which is
// a constant of the kernel. It is zero if the arena leaves no room for a backend's relay.
func (g *Group) shuffleBits() Value {
	need := g.arenaBytes.Add(build.GroupSize().To(prim.I64).Times(relayBytes)).Plus(code.AgreementBytes + sharedPadding)
	return g.b.Let("subgroup_bits", need.Le(build.Query(imp.MaxSharedBytes)).Select(subgroupBits(build.GroupSize()), build.Int32(0)))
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
	reads, writes := g.overlapping(next.Reads), g.overlapping(next.Writes)
	if clash := g.unordered.Writes&(reads|writes) | g.unordered.Reads&writes; clash != 0 {
		g.barrier(clash)
	}
}

// agree stops all threads if one has failed.
func (g *Group) agree() {
	if g.undecided {
		g.undecided = false
		g.b.Agree(func() { g.barrier(SharedMemory) })
	}
}

func (g *Group) awaitAll() {
	g.agree()
	if touched := g.unordered.Reads | g.unordered.Writes; touched != 0 {
		g.barrier(touched)
	}
}

// Alike is a step that every thread takes by itself, with the same outcome.
func (g *Group) Alike(reads Memory, step func()) {
	g.agree()
	g.await(Access{Reads: reads})
	g.Apart = true
	g.b.Guard(step)
	g.Apart = false
	g.unordered.Reads |= reads
}

// Share is a step whose work the threads share, by the methods that take sizes.
// If it calls none of them it costs no barrier.
func (g *Group) Share(access Access, step func()) {
	g.agree()
	g.Yield(access, step)
}

// Yield is Share for the step that copies out the results. What a failed thread
// left can do no harm there, so the threads need not agree first.
func (g *Group) Yield(access Access, step func()) {
	ways := g.b.WaysToFail()
	g.coming = &access
	step()
	if g.coming != nil {
		return
	}
	g.unordered = g.unordered.and(access)
	g.undecided = g.undecided || g.b.WaysToFail() > ways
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
		return space{sizes, g.onHost("points", build.Product(sizes...))}
	}
	return newSpace(g.b, sizes...)
}

// onHost evaluates a host value before the launch.
func (g *Group) onHost(hint string, v Value) Value {
	for _, known := range g.evaluated {
		if imp.Equal(known[0].Expr, v.Expr) {
			return known[1]
		}
	}
	var variable Value
	g.b.BeforeLaunch(func() { variable = g.b.Let(hint, v) })
	g.evaluated = append(g.evaluated, [2]Value{v, variable})
	return variable
}

// decide returns a condition that the threads computed alike, or false if they
// have stopped.
func (g *Group) decide(cond func() Value) Value {
	decision := g.b.Var("decision", build.Bool(false))
	g.b.Guard(func() { g.b.Set(decision, cond()) })
	return decision
}

// IfElse takes the steps of one of two arms.
func (g *Group) IfElse(cond Value, then, otherwise func()) {
	g.agree()
	before := g.unordered
	var after Access
	arm := func(steps func()) func() {
		return func() {
			g.unordered = before
			steps()
			g.agree()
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
func alone() Value { return build.GroupSize().Eq(build.Int32(1)) }

func (g *Group) each(points space, independent bool, body func(index []Value)) {
	b := g.b
	g.Slots = points.total.CeilDiv(g.size).AtLeast(1)
	if points.total.Is(1) {
		g.Slot = build.Int(0)
		b.If(me().Eq(build.Int(0)), func() { g.apart(func() { body(points.point(b, build.Int(0))) }) })
		return
	}
	r, threads := points.rows(g.size.Eq(build.Int(1))), build.GroupSize().To(prim.I64)
	split := r.isSplit(b)
	if !split.Is(0) {
		split = alone().And(split)
		last := len(points.sizes) - 1
		r.count, r.length = split.Select(g.space(points.sizes[:last]).total, build.Int(1)), split.Select(points.sizes[last], points.total)
	}
	// The loops vanish from a kernel that is built for a point a thread. Each thread
	// counts its own trips: PoCL adds a barrier to a loop that all take alike, and its
	// build time then doubles with each such loop.
	single := decided(b, "single", points.total.Le(g.size))
	slots := b.Let("slots", single.Select(build.Int(1), r.length.Sub(me()).CeilDiv(threads)))
	b.Repeat("row", r.count, func(row Value) {
		b.ForEach("slot", build.Bool(independent).And(alone()), build.Int(0), slots, build.Int(1), func(slot Value) {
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
func me() Value { return build.LocalID().To(prim.I64) }

// memoryOf returns where arrays are that a step writes.
func memoryOf(arrays Tuples) Memory {
	for _, view := range arrays {
		if view.Block.Space == imp.Device {
			return SharedMemory | DeviceMemory
		}
	}
	return SharedMemory
}

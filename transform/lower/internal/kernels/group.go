package kernels

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// maxLanesOnCPU is how many threads of a group share a reduction or scan on a CPU. It
// runs one vector of threads at a time anyway, so more would only add rounds.
const maxLanesOnCPU = 8

// usefulLanes returns how many of the available threads should share a reduction or scan.
func usefulLanes(available Value) Value {
	return isCPU().Select(available.AtMost(maxLanesOnCPU), available)
}

// Regions is a set of the pieces of memory in which threads can race: device memory as a
// whole, and each part of the arena.
type Regions uint64

const (
	// DeviceMemory leaves out what the kernel only reads.
	DeviceMemory Regions = 1
	// SharedMemory is all the parts.
	SharedMemory = ^DeviceMemory
)

// ArenaPart returns one part. Beyond the few that have a bit it stands for all.
func ArenaPart(index int) Regions { return cmp.Or(DeviceMemory<<(index+1), SharedMemory) }

// regionsOf returns where some arrays may be.
func regionsOf(arrays Tuples) Regions {
	if slices.ContainsFunc(arrays, func(view build.View) bool { return view.Block.Space == imp.Device }) {
		return SharedMemory | DeviceMemory
	}
	return SharedMemory
}

// barrierOn orders all accesses to shared memory, and to device memory if that is among regions.
func barrierOn(b *Builder, regions Regions) { b.Emit(&imp.Barrier{Global: regions&DeviceMemory != 0}) }

// Access says what some code does to memory.
type Access struct{ Reads, Writes Regions }

func (a Access) union(b Access) Access { return Access{a.Reads | b.Reads, a.Writes | b.Writes} }

// Group writes the code of an intra-group kernel, as a series of steps. In a uniform step every
// thread computes the same, and in a cooperative one the threads share out the work. A barrier
// goes before each step that would otherwise race with an earlier one.
//
// At the start of a step either all threads are running or all have stopped for a failure.
// Stopped ones go on through the barriers and skip the rest, so nothing that a
// failed step left behind is ever looked at.
type Group struct {
	b *Builder
	// size is the number of threads, as a host value.
	size Value
	// sinceBarrier is what threads may have done since the last barrier.
	sinceBarrier Access
	// pending is the access of the present cooperative step, until that has started.
	pending *Access
	// mayHaveFailed is set while some threads may have failed without the others knowing.
	mayHaveFailed bool
	// hoisted has what the host has computed for the kernel, and its variable.
	hoisted [][2]Value
	// arenaBytes is a constant of the kernel.
	arenaBytes Value
	// disjoint has, for each part of the arena, those that cannot overlap it.
	disjoint [63]Regions
	// mailbox, once there is one, is where a solo leaves its scalars.
	mailbox Value

	// PerThread is set inside a step, where each thread runs its own code.
	PerThread bool
	// Slot numbers the thread's points in the space that is being shared out, and
	// Slots is the host's bound on it. Point p is slot p/size of thread p%size.
	Slot, Slots Value
}

// newGroup gives a group one thread where the driver would only loop over its threads. Its
// steps are then plain loops over memory that stays in the cache, and it has no barrier.
func newGroup(b *Builder, size Value) *Group {
	size = build.Has(imp.FewBuilds).Select(size.FloorPow2(), size)
	return &Group{b: b, size: b.Let("group_size", build.Has(imp.SerialGroups).Select(build.Int(1), size)), arenaBytes: build.Int(0)}
}

// pointWork is about the instructions of a plain map at one point.
const pointWork = 16

// OneGroup runs body with a single group, of at most so many threads. Work is in instructions.
func OneGroup(b *Builder, name Name, most, work Value, body func(g *Group)) {
	g := newGroup(b, groupSize(b, name, preferredGroupSize()).Min(most))
	b.Launch(code.Grid{Name: name, Groups: build.Int(1), GroupSize: g.size, Points: work.Quot(build.Int(pointWork))}, func() { body(g) })
}

// MapByGroups runs body at each point of a space, with a group of size threads for
// each. Given a number of workers, only so many groups share the points.
func MapByGroups(b *Builder, name Name, sizes []Value, size, workers Value, body func(g *Group, index []Value)) {
	points := newSpace(b, sizes...)
	g := newGroup(b, size)
	grid := code.Grid{Name: name, GroupSize: g.size, GroupLevel: true}
	visit := func(flat Value) { body(g, points.point(b, flat)) }
	if !workers.Exists() {
		launchAll(b, grid, points.total, build.Int(1), func(first Value) { visit(first.Add(build.GroupID())) })
		return
	}
	grid.Groups = b.Let("groups", workers.Min(points.total).AtMost(maxGroups))
	b.Launch(grid, func() { g.For("flat", build.GroupID(), points.total, grid.Groups, visit) })
}

// UseArena gives the kernel an arena, as code.Builder.Arena does. The parts that are live at
// one moment are known not to overlap.
func (g *Group) UseArena(bytes, unmerged, floor Value, live []imp.Moment) {
	g.b.Arena(bytes, unmerged, floor)
	g.arenaBytes = bytes
	for _, moment := range live {
		for _, part := range moment.Parts {
			for _, other := range moment.Parts {
				if part != other && max(part, other) < len(g.disjoint) {
					g.disjoint[part] |= ArenaPart(other)
				}
			}
		}
	}
}

// overlapping returns the regions that may have bytes in common with some.
func (g *Group) overlapping(some Regions) Regions {
	all := some
	for part, disjoint := range g.disjoint {
		if some&ArenaPart(part) != 0 {
			all |= SharedMemory &^ disjoint
		}
	}
	return all
}

// shuffleBits returns the i32 logarithm of how many threads a shuffle reaches, which is
// a constant of the kernel. It is zero if the arena leaves no room to emulate shuffles.
func (g *Group) shuffleBits() Value {
	need := g.arenaBytes.Add(build.GroupSize().To(prim.I64).Times(shuffleBytes)).Plus(code.AbortFlagBytes + MailboxBytes + sharedPadding)
	return g.b.Let("subgroup_bits", need.Le(build.Query(imp.MaxSharedBytes)).Select(subgroupBits(build.GroupSize()), build.Int32(0)))
}

// barrier orders the accesses to some regions, if there are any, and then to all shared memory too.
func (g *Group) barrier(regions Regions) {
	if regions != 0 {
		barrierOn(g.b, regions)
		regions |= SharedMemory
		g.sinceBarrier = Access{g.sinceBarrier.Reads &^ regions, g.sinceBarrier.Writes &^ regions}
	}
}

// barrierBefore keeps an access from racing with earlier ones.
func (g *Group) barrierBefore(next Access) {
	reads, writes := g.overlapping(next.Reads), g.overlapping(next.Writes)
	g.barrier(g.sinceBarrier.Writes&(reads|writes) | g.sinceBarrier.Reads&writes)
}

// abortIfFailed stops all threads if one has failed.
func (g *Group) abortIfFailed() {
	if g.mayHaveFailed {
		g.mayHaveFailed = false
		g.b.BarrierOrAbort(func() { g.barrier(SharedMemory) })
	}
}

// synchronise leaves nothing that a later step could race with.
func (g *Group) synchronise() {
	g.abortIfFailed()
	g.barrier(g.sinceBarrier.Reads | g.sinceBarrier.Writes)
}

// Uniform is a step that every thread takes by itself, with the same outcome.
func (g *Group) Uniform(reads Regions, step func()) {
	g.abortIfFailed()
	g.barrierBefore(Access{Reads: reads})
	g.diverge(func() { g.b.Guard(step) })
	g.sinceBarrier.Reads |= reads
}

// SetAll is a uniform step that assigns variables.
func (g *Group) SetAll(variables, values []Value) {
	g.Uniform(0, func() { g.b.SetAll(variables, values) })
}

// Cooperative is a step whose work the threads share, by the methods that take sizes.
// If it calls none of them it costs no barrier.
func (g *Group) Cooperative(access Access, step func()) {
	g.abortIfFailed()
	g.WriteResults(access, step)
}

// WriteResults is Cooperative for the last step. What a failed thread left can do no harm
// there, so the others need not stop first.
func (g *Group) WriteResults(access Access, step func()) {
	exits := g.b.FailureExits()
	g.pending = &access
	step()
	if g.pending == nil {
		g.sinceBarrier = g.sinceBarrier.union(access)
		g.mayHaveFailed = g.mayHaveFailed || g.b.FailureExits() > exits
	}
}

// start begins the work of a cooperative step, over a space.
func (g *Group) start(sizes []Value) space {
	if g.pending != nil {
		g.barrierBefore(*g.pending)
		g.pending = nil
	}
	return g.space(sizes)
}

// space has the host do the arithmetic if it can.
func (g *Group) space(sizes []Value) space {
	if g.b.HostKnows(sizes...) {
		return space{sizes, g.onHost("points", build.Product(sizes...))}
	}
	sizes = slices.Clone(sizes)
	for d, size := range sizes {
		sizes[d] = g.sound(size)
	}
	return newSpace(g.b, sizes...)
}

// sound returns a size, or zero if the threads may have stopped before they computed or checked it.
func (g *Group) sound(size Value) Value {
	if g.b.HostKnows(size) {
		return size
	}
	sound := g.b.Var("size", build.Int(0))
	g.b.Guard(func() { g.b.Set(sound, size) })
	return sound
}

// mayHold returns a constant of the kernel, which holds whenever cond does.
func (g *Group) mayHold(hint string, cond Value) Value {
	if !g.b.HostKnows(cond) {
		return build.Bool(true)
	}
	return specialiseOn(g.b, hint, cond, true)
}

// onHost evaluates a value before the launch, if the host knows it.
func (g *Group) onHost(hint string, v Value) (variable Value) {
	if !g.b.HostKnows(v) {
		return g.b.Let(hint, v)
	}
	for _, known := range g.hoisted {
		if imp.Equal(known[0].Expr, v.Expr) {
			return known[1]
		}
	}
	g.b.BeforeLaunch(func() { variable = g.b.Let(hint, v) })
	g.hoisted = append(g.hoisted, [2]Value{v, variable})
	return variable
}

// unlessStopped returns a uniform condition, or false if the threads have stopped.
func (g *Group) unlessStopped(cond func() Value) Value {
	decision := g.b.Var("decision", build.Bool(false))
	g.b.Guard(func() { g.b.Set(decision, cond()) })
	return decision
}

// IfElse takes the steps of one of two arms.
func (g *Group) IfElse(cond Value, then, otherwise func()) {
	g.abortIfFailed()
	before := g.sinceBarrier
	var after Access
	arm := func(steps func()) func() {
		return func() {
			g.sinceBarrier = before
			steps()
			g.abortIfFailed()
			after = after.union(g.sinceBarrier)
		}
	}
	g.b.IfElse(g.unlessStopped(func() Value { return cond }), arm(then), arm(otherwise))
	g.sinceBarrier = after
}

// While repeats steps as long as cond holds. Each iteration starts synchronised, so the
// body can be written without knowing how it ends.
func (g *Group) While(cond func() Value, steps func()) {
	g.synchronise()
	g.b.While(func() Value { return g.unlessStopped(cond) }, func() {
		steps()
		g.synchronise()
	})
}

// For is While for a counted loop.
func (g *Group) For(hint string, from, to, step Value, steps func(i Value)) {
	g.synchronise()
	g.b.For(hint, from, to, step, func(i Value) {
		g.b.BreakIf(g.b.Running().Not())
		steps(i)
		g.synchronise()
	})
}

// Each runs the program's code at each point of a space. Independent says that the
// points of one thread share no scratch.
func (g *Group) Each(sizes []Value, independent bool, body func(index []Value)) {
	g.each(g.start(sizes), independent, func(index []Value) { g.b.Guard(func() { body(index) }) })
}

// isSingleThread returns whether the group has one thread.
func isSingleThread() Value { return build.GroupSize().Equals(1) }

// each is a group-stride loop. A single thread goes row by row instead, which needs no division.
func (g *Group) each(points space, independent bool, body func(index []Value)) {
	b := g.b
	g.Slots = points.total.CeilDiv(g.size).AtLeast(1)
	if points.total.Is(1) {
		g.Slot = build.Int(0)
		b.If(localID().Equals(0), func() { g.diverge(func() { body(points.point(b, build.Int(0))) }) })
		return
	}
	r, threads := points.rows(g.size.Equals(1)), build.GroupSize().To(prim.I64)
	split := r.isSplit(b)
	if !split.Is(0) {
		split = isSingleThread().And(split)
		last := len(points.sizes) - 1
		r.count, r.length = split.Select(g.space(points.sizes[:last]).total, build.Int(1)), split.Select(points.sizes[last], points.total)
	}
	// The loops vanish from a kernel that is built for at most one point a thread.
	single := specialiseOn(b, "single", points.total.Le(g.size), true)
	slots := b.Let("slots", single.Select(build.Int(1), r.length.Sub(localID()).CeilDiv(threads)))
	b.Repeat("row", r.count, func(row Value) {
		b.ForEach("slot", build.Bool(independent).And(isSingleThread()), build.Int(0), slots, build.Int(1), func(slot Value) {
			g.Slot = row.Mul(r.length).Add(slot)
			column := b.Let("flat", slot.Mul(threads).Add(localID()))
			b.If(single.Not().Or(column.Lt(points.total)), func() { g.diverge(func() { body(r.point(b, split, row, column)) }) })
		})
	})
}

// diverge writes code that each thread runs by itself.
func (g *Group) diverge(body func()) {
	was := g.PerThread
	g.PerThread = true
	body()
	g.PerThread = was
}

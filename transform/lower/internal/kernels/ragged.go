package kernels

import (
	"math"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Row is what one point of a map reduces. The body takes one index, below Width.
type Row struct {
	Width Value
	Source
}

// Fold writes the loop by which one thread reduces the row, in a guarded region.
func (r Row) Fold(b *Builder, op Operator) []Value {
	return op.fold(b, contiguous(build.Zero(r.Width.Type), r.Width), r.operands)
}

func (r Row) operands(i Value) []Value { return r.Body([]Value{i}) }

// RowBody writes the program's code for one point, and calls reduce where that comes to
// its row, if it does. Any number of threads may run the code up to there. A point that is
// listed is known to come there.
type RowBody func(index []Value, listed bool, reduce Reducer)

// Reducer writes the reduction of a row. Finish writes the rest of the point's code, which
// must run once.
type Reducer func(row Row, finish func(total []Value))

const (
	// maxShortRow is the most elements that a row's own thread folds, among threads in lock step.
	maxShortRow = 128
	// longRowChunk is how many elements a GPU thread gets before its row is given more threads.
	longRowChunk = 32
	// slotsPerGroup is how many parts of a class each group should get on a CPU, whose
	// drivers may hand each core a fixed range of the groups.
	slotsPerGroup = 8
	// maxLongRowGroups bounds the tables where groups have been tuned to be small.
	maxLongRowGroups = 1 << 12
)

// The work lists of long rows, in the order of their counters.
const (
	// subgroupList has the rows that get a team of coalescingLanes.
	subgroupList = iota
	// groupList has those that get one group.
	groupList
	// firstClass and the lists after it have the rows that several groups may share. Those
	// of class c have up to 2^(c+1) grains and over half as many; the last has no limit.
	firstClass
	classes = 22
	lists   = firstClass + classes
	// After the lengths of the lists comes a word with a bit for each that has a row.
	usedLists   = lists
	headerWords = usedLists + 1
)

// ReduceRagged runs a map in which each point reduces a row of its own width. It takes
// two launches, and the host learns no width.
//
// In the first, a thread reduces a short row itself, and adds a long one to a work list. The
// second has as many groups as fill the device, which take turns at the listed rows. The
// rows of a class are about as long, so each is cut into as many parts as makes the class
// fill its slots. A row that finds the slots taken needs no cutting, and goes to groupList.
//
// A part leaves its total in a status table, and the group that finishes the last of a row
// combines them in order. So how a row's operands are grouped does not depend on timing.
func ReduceRagged(b *Builder, name Name, sizes []Value, op Operator, cost Cost, body RowBody) {
	r := planRagged(b, name.With("long"), newSpace(b, sizes...), op, cost)
	b.If(r.points.total.Exceeds(0), func() {
		r.allocate(b)
		Map(b, name, r.points.sizes, func(index []Value) {
			b.Guard(func() {
				body(index, false, func(row Row, finish func([]Value)) {
					b.IfElse(row.Width.Le(r.short), func() { finish(row.Fold(b, op)) }, func() { r.addToWorkList(b, r.points.number(index), row.Width) })
				})
			})
		})
		b.Launch(code.Grid{Name: name.With("long"), Groups: r.groups, GroupSize: r.groupSize}, func() { r.reduceLongRows(b, body) })
		b.Release(r.table)
		b.Release(r.totals.block)
	})
}

// ragged is what the two launches agree on, in host values.
type ragged struct {
	op                           Operator
	points                       space
	groups, groupBits, groupSize Value
	// A thread takes a row of up to short elements, a team of coalescingLanes up to narrow,
	// and a group up to a grain, which is a power of two.
	short, narrow, grain, grainBits Value
	// slots is the most rows that a class lists, and the most parts that it has.
	slots Value
	// maxListed is the most rows that can be listed.
	maxListed Value
	// table holds u32 words: the header, the rows of each class, how many
	// parts of each are finished, and then subgroupList and, from the end, groupList.
	table Value
	// totals has an entry for each slot of each class.
	totals statusTable
}

func planRagged(b *Builder, name Name, points space, op Operator, cost Cost) *ragged {
	r := &ragged{op: op, points: points}
	r.groupSize, r.groupBits = pow2GroupSize(b, name, preferredGroupSize(), sharedBudget(len(op.Neutral)+3).Plus(-4*(headerWords+1)), op.sharedBytes()+shuffleBytes+4)
	r.groups = b.Let("groups", isCPU().Select(cpuGroups(), build.Query(imp.Capacity).CeilDiv(r.groupSize).AtMost(maxLongRowGroups)))
	r.slots = b.Let("slots", r.groups.Mul(byDevice(slotsPerGroup, 1)))

	chunk := int64(longRowChunk)
	if cost == Unbounded {
		chunk = gpuUnroll
	}
	r.grain = b.Let("grain", isCPU().Select(build.Int(minGrainFor(cost)), r.groupSize.Times(chunk)).AtLeast(maxShortRow))
	r.grainBits = b.Let("grain_bits", r.grain.Log2Floor())
	r.narrow = b.Let("narrow", r.grain.AtMost(coalescingLanes*chunk))
	// Rows too many to count in 32 bits fill any device with a thread each, so none is listed.
	countable := points.total.Le(build.Int(math.MaxInt32))
	r.short = b.Let("short", countable.Select(isScalarCPU().Select(r.grain, build.Int(maxShortRow)), build.Int(math.MaxInt64)))
	r.maxListed = b.Let("max_listed", countable.Select(points.total, build.Int(0)))
	return r
}

func (r *ragged) allocate(b *Builder) {
	r.table = b.Alloc("long_rows", prim.U32, r.slots.Times(2*classes).Add(r.maxListed).Plus(headerWords))
	b.Upload(r.table.At(build.Int(0)), strings.Repeat("\x00", 4*headerWords))
	r.totals = newStatusTable(r.op, r.slots.Times(classes), func(words Value) Value { return b.Alloc("status", prim.U32, words) })
}

// slot numbers the places of all classes.
func (r *ragged) slot(list, place Value) Value { return list.Plus(-firstClass).Mul(r.slots).Add(place) }

// entry is where a list has the number of one of its rows.
func (r *ragged) entry(list, place Value) build.Element {
	plain := list.Equals(subgroupList).Select(place, r.maxListed.Plus(-1).Sub(place))
	return r.table.At(list.Lt(build.Int(firstClass)).Select(r.slots.Times(2*classes).Add(plain), r.slot(list, place)).Plus(headerWords))
}

func (r *ragged) arrivals(list, place Value) build.Element {
	return r.table.At(r.slots.Times(classes).Add(r.slot(list, place)).Plus(headerWords))
}

// maxPartsIn is how many grains a row of a class may have.
func maxPartsIn(list Value) Value { return build.Int(2).Shl(list.Plus(-firstClass)) }

// addToWorkList adds a row to the list for its width. The rows of a class also clear the entries
// of the status table that its parts could need.
func (r *ragged) addToWorkList(b *Builder, row, width Value) {
	list := b.Var("list", width.Le(r.narrow).Select(build.Int(subgroupList), build.Int(groupList)))
	place := b.Var("place", r.slots)
	claim := func() { b.Set(place, b.AtomicFetch(imp.AtomicAdd, r.table.At(list), u32(1)).To(prim.I64)) }
	b.If(width.Gt(r.grain), func() {
		b.Set(list, width.Plus(-1).Shr(r.grainBits).Log2Floor().AtMost(classes-1).Plus(firstClass))
		claim()
	})
	b.IfElse(place.Lt(r.slots), func() {
		b.Store(r.arrivals(list, place), u32(0))
		first := b.Let("first", place.Mul(maxPartsIn(list)).Min(r.slots))
		b.For("part", first, b.Let("last", first.Add(maxPartsIn(list)).Min(r.slots)), build.Int(1), func(part Value) {
			r.totals.clear(b, r.slot(list, part))
		})
	}, func() {
		b.Set(list, list.AtMost(groupList))
		claim()
	})
	b.Store(r.entry(list, place), row.To(prim.U32))
	b.If(place.Equals(0), func() { b.Atomic(imp.AtomicOr, r.table.At(build.Int(usedLists)), u32(1).Shl(list)) })
}

// cursor is a group's place in the work of all lists, in uniform variables. A step is as much
// work as a group does at once.
type cursor struct {
	// left has a u32 bit for this list and each later one that has rows. The step counts
	// from the start of this one.
	left, list, step Value
	// The list has so many rows, of so many parts, and a team has 2^bits threads.
	rows, parts, bits Value
}

// seek moves on to the list that has the step, if one does.
func (r *ragged) seek(b *Builder, c cursor, header Value) {
	b.While(c.left.NonZero, func() {
		b.Set(c.list, build.Op(prim.Ctz, prim.U32, c.left).To(prim.I64))
		b.Set(c.rows, b.Load(header.At(c.list)).To(prim.I64))
		b.Set(c.parts, build.Int(1))
		b.If(c.list.Ge(build.Int(firstClass)), func() {
			b.Set(c.rows, c.rows.Min(r.slots))
			b.Set(c.parts, r.slots.To(prim.U32).Quot(c.rows.To(prim.U32)).To(prim.I64).Min(maxPartsIn(c.list)))
		})
		b.Set(c.bits, c.list.Equals(subgroupList).Select(r.groupBits.Min(build.Int(coalescingLanes).Log2Floor()), r.groupBits))
		steps := b.Let("steps", c.rows.Mul(c.parts).Shl(c.bits).Add(r.groupSize).Plus(-1).Shr(r.groupBits))
		b.BreakIf(c.step.Lt(steps))
		b.Set(c.step, c.step.Sub(steps))
		b.Set(c.left, c.left.And(c.left.Sub(u32(1))))
	})
}

// reduceLongRows is the second kernel. In each iteration of its loop a team either folds
// a part or, if it has just finished the last part of a row, merges the totals of all. A group
// without work still takes one iteration, so that no barrier is under a condition.
func (r *ragged) reduceLongRows(b *Builder, body RowBody) {
	header, isLast := b.Shared("header", prim.U32, build.Int(headerWords)), b.Shared("is_last", prim.I32, build.Int(1)).At(build.Int32(0))
	b.For("word", build.LocalID(), build.Int32(headerWords), build.GroupSize(), func(word Value) { b.Store(header.At(word), b.Load(r.table.At(word))) })
	b.Barrier()
	c := cursor{
		left: b.Load(header.At(build.Int32(usedLists))), list: b.Var("list", build.Int(0)), step: b.Var("step", build.GroupID()),
		rows: b.Var("rows", build.Int(0)), parts: b.Var("parts", build.Int(1)), bits: b.Var("team_bits", build.Int(0)),
	}
	r.seek(b, c, header)
	merging := b.Var("merging", build.Bool(false))
	b.Loop(func() {
		a := r.assign(b, c)
		total := b.Vars("total", r.op.Neutral)
		b.If(a.active, func() {
			b.IfElse(merging, func() { r.merge(b, c, a, total) }, func() { r.foldPart(b, c, a, body, total) })
		})
		size := build.GroupSize()
		threads := alignedTeam(b.Let("bits", c.bits.To(prim.I32)), size.Exceeds(1), size.Gt(build.Int32(1).Shl(subgroupBits(size))))
		// An operator that can fail must not be applied where there are no elements at all.
		threads.active = build.Bool(r.op.Speculatable).Or(a.active)
		threads.reduce(b, r.op, total)

		last := b.Var("last", build.Int32(0))
		b.If(a.active.And(a.lane.Equals(0)), func() {
			b.IfElse(merging.Or(c.parts.Equals(1)), func() {
				r.rerunToRow(b, a, body, func(_ Row, finish func([]Value)) { finish(total) })
			}, func() {
				r.totals.publish(b, r.slot(c.list, a.team), tileAggregate, total)
				earlier := b.AtomicFetch(imp.AtomicAdd, r.arrivals(c.list, a.place), u32(1))
				b.Set(last, earlier.To(prim.I64).Eq(c.parts.Plus(-1)).To(prim.I32))
			})
		})
		b.If(build.LocalID().Equals(0), func() { b.Store(isLast, last) })
		b.Barrier()
		b.Set(merging, b.Load(isLast).NonZero())
		b.If(merging.Not(), func() {
			b.Set(c.step, c.step.Add(r.groups))
			r.seek(b, c, header)
		})
		b.BreakIf(c.left.Equals(0))
	})
}

// assignment is a thread's work in a step.
type assignment struct {
	// Its team is one of all those of the list, and is active if it has a part of the row
	// at that place in the list.
	team, active, place, row, part Value
	lane, lanes                    Value
}

// assign has a barrier, which also keeps one step's use of shared memory from the next's.
func (r *ragged) assign(b *Builder, c cursor) (a assignment) {
	thread := b.Let("thread", c.step.Shl(r.groupBits).Add(build.LocalID().To(prim.I64)))
	a.team, a.lanes = b.Let("team", thread.Shr(c.bits)), b.Let("lanes", build.Int(1).Shl(c.bits))
	a.lane = b.Let("lane", thread.And(a.lanes.Plus(-1)))
	a.active = b.Let("active", c.left.NonZero().And(a.team.Lt(c.rows.Mul(c.parts))))
	a.place = b.Let("place", a.team.To(prim.U32).Quot(c.parts.To(prim.U32)).To(prim.I64))
	a.part = b.Let("part", a.team.Sub(a.place.Mul(c.parts)))

	teams := build.GroupSize().Quot(build.Int32(coalescingLanes)).AtLeast(1)
	row := b.Shared("rows", prim.U32, teams).At(b.Let("local_team", build.LocalID().Shr(c.bits)))
	b.If(a.active.And(a.lane.Equals(0)), func() { b.Store(row, b.Load(r.entry(c.list, a.place))) })
	b.Barrier()
	a.row = b.Var("row", build.Int(0))
	b.If(a.active, func() { b.Set(a.row, b.Load(row).To(prim.I64)) })
	return a
}

// share returns the thread's share of its team's range.
func (a assignment) share(b *Builder, c cursor, interleaved, start, count Value) indexRange {
	return shareOf(b, interleaved, start, start.Add(count), a.lane, a.lanes, b.Let("chunk", count.Plus(-1).Shr(c.bits).Plus(1)))
}

// rerunToRow runs the code of the team's point up to its row again.
func (r *ragged) rerunToRow(b *Builder, a assignment, body RowBody, reduce Reducer) {
	b.Guard(func() { body(r.points.point(b, a.row), true, reduce) })
}

func (r *ragged) foldPart(b *Builder, c cursor, a assignment, body RowBody, total []Value) {
	r.rerunToRow(b, a, body, func(row Row, _ func([]Value)) {
		span := b.Let("span", row.Width.Plus(-1).Bits().Quot(c.parts.Bits()).To(prim.I64).Plus(1))
		start := b.Let("start", a.part.Mul(span).Min(row.Width))
		mine := a.share(b, c, r.op.interleaves(), start, b.Let("count", span.Min(row.Width.Sub(start))))
		r.op.foldRange(b, r.op.usualFolding(row.Cost), total, mine, row.operands)
	})
}

// merge folds the totals of a row's parts. All have been written, though this group may
// not see them yet, so it waits for no other group to run.
func (r *ragged) merge(b *Builder, c cursor, a assignment, total []Value) {
	first := b.Let("first", r.slot(c.list, a.team.Sub(a.part)))
	a.share(b, c, build.Bool(false), first, c.parts).each(b, func(slot Value) {
		_, part := r.totals.poll(b, slot, math.MaxInt32)
		r.op.combine(b, total, total, part)
	})
}

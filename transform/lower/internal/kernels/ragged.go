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
func (r Row) Fold(b *code.Builder, op Operator) []Value {
	total := b.Vars("total", op.Neutral)
	b.Repeat("i", r.Width, func(i Value) { op.combine(b, total, total, r.operands(i)) })
	return total
}

func (r Row) operands(i Value) []Value { return r.Body([]Value{i}) }

// OpenRow writes the program's code for one point, and calls reduce where that comes to
// its row, if it does. Any number of threads may run the code up to there. A point that is
// listed is known to come there.
type OpenRow func(index []Value, listed bool, reduce Reducer)

// Reducer deals with a row. Finish writes the rest of the point's code, which must run once.
type Reducer func(row Row, finish func(total []Value))

const (
	// shortRow is the most elements that a row's own thread folds, among threads in lock step.
	shortRow = 128
	// helperChunk is how many elements a GPU thread gets before its row is given more threads.
	helperChunk = 32
	// slotsOfGroup is how many parts of a class each group should get on a CPU, whose
	// drivers may hand each core a fixed range of the groups.
	slotsOfGroup = 8
	// mostHelpingGroups bounds the tables where groups have been tuned to be small.
	mostHelpingGroups = 1 << 12
)

// The lists of long rows, in the order of their counters.
const (
	// narrowList has the rows that get a team of coalescingLanes.
	narrowList = iota
	// wholeList has those that get one group.
	wholeList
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
// In the first, a thread does all the work of a short row, and only lists a long one. The
// second has as many groups as fill the device, which take turns at the listed rows. The
// rows of a class are about as long, so each is cut into as many parts as makes the class
// fill its slots. A row that finds the slots taken needs no cutting, and goes to wholeList.
//
// A part leaves its total in a ledger, and the group that brings in the last of a row
// combines them in order. So how a row's operands are grouped does not depend on timing.
func ReduceRagged(b *code.Builder, name string, sizes []Value, op Operator, cost Cost, open OpenRow) {
	r := planRagged(b, name+"_long", newSpace(b, sizes...), op, cost)
	b.If(r.points.total.Gt(build.Int(0)), func() {
		r.allocate(b)
		Map(b, name, r.points.sizes, func(index []Value) {
			b.Guard(func() {
				open(index, false, func(row Row, finish func([]Value)) {
					b.IfElse(row.Width.Le(r.short), func() { finish(row.Fold(b, op)) }, func() { r.enlist(b, r.points.number(index), row.Width) })
				})
			})
		})
		b.Launch(code.Grid{Name: name + "_long", Groups: r.groups, GroupSize: r.groupSize}, func() { r.serve(b, open) })
		b.Release(r.table)
		b.Release(r.totals.block)
	})
}

// ragged is what the two launches agree on, in host values.
type ragged struct {
	op                           Operator
	points                       space
	groups, groupBits, groupSize Value
	// A thread takes a row of up to short elements, a narrow team up to narrow, and a
	// group up to a grain, which is a power of two.
	short, narrow, grain, grainBits Value
	// slots is the most rows that a class lists, and the most parts that it has.
	slots Value
	// listed is the most rows that can be listed.
	listed Value
	// table holds u32 words: the header, the rows of each class, how many
	// parts of each have come in, and then narrowList and, from the end, wholeList.
	table Value
	// totals has an entry for each slot of each class.
	totals ledger
}

func planRagged(b *code.Builder, name string, points space, op Operator, cost Cost) *ragged {
	r := &ragged{op: op, points: points}
	r.groupBits = groupBits(b, name, preferredGroup(), sharedBudget(len(op.Neutral)+3).Plus(-4*(headerWords+1)), op.sharedBytes()+relayBytes+4)
	r.groupSize = b.Let("group_size", build.Int(1).Shl(r.groupBits))
	r.groups = b.Let("groups", isCPU().Select(cpuGroups(), build.Query(imp.Capacity).CeilDiv(r.groupSize).AtMost(mostHelpingGroups)))
	r.slots = b.Let("slots", r.groups.Mul(byDevice(slotsOfGroup, 1)))

	chunk := int64(helperChunk)
	if cost == Unbounded {
		chunk = gpuBlock
	}
	r.grain = b.Let("grain", isCPU().Select(build.Int(Source{Cost: cost}.leastGrain()), r.groupSize.Times(chunk)).AtLeast(shortRow))
	r.grainBits = b.Let("grain_bits", r.grain.Log2Floor())
	r.narrow = b.Let("narrow", r.grain.AtMost(coalescingLanes*chunk))
	// So many rows that a word cannot count them fill any device as they are.
	countable := points.total.Le(build.Int(math.MaxInt32))
	r.short = b.Let("short", countable.Select(runsPlainCode().Select(r.grain, build.Int(shortRow)), build.Int(math.MaxInt64)))
	r.listed = b.Let("listed", countable.Select(points.total, build.Int(0)))
	return r
}

func (r *ragged) allocate(b *code.Builder) {
	r.table = b.Alloc("long_rows", prim.U32, r.slots.Times(2*classes).Add(r.listed).Plus(headerWords))
	b.Upload(r.table.At(build.Int(0)), strings.Repeat("\x00", 4*headerWords))
	r.totals = unclearedLedger(b, r.op, r.slots.Times(classes))
}

// slot numbers the places of all classes.
func (r *ragged) slot(list, place Value) Value { return list.Plus(-firstClass).Mul(r.slots).Add(place) }

// entry is where a list has the number of one of its rows.
func (r *ragged) entry(list, place Value) build.Element {
	plain := list.Eq(build.Int(narrowList)).Select(place, r.listed.Plus(-1).Sub(place))
	return r.table.At(list.Lt(build.Int(firstClass)).Select(r.slots.Times(2*classes).Add(plain), r.slot(list, place)).Plus(headerWords))
}

func (r *ragged) arrivals(list, place Value) build.Element {
	return r.table.At(r.slots.Times(classes).Add(r.slot(list, place)).Plus(headerWords))
}

// mostPartsIn is how many grains a row of a class may have.
func mostPartsIn(list Value) Value { return build.Int(2).Shl(list.Plus(-firstClass)) }

// enlist adds a row to the list for its width. The rows of a class also clear the entries
// of the ledger that its parts could need.
func (r *ragged) enlist(b *code.Builder, row, width Value) {
	list := b.Var("list", width.Le(r.narrow).Select(build.Int(narrowList), build.Int(wholeList)))
	place := b.Var("place", r.slots)
	claim := func() { b.Set(place, b.AtomicFetch(imp.AtomicAdd, r.table.At(list), u32(1)).To(prim.I64)) }
	b.If(width.Gt(r.grain), func() {
		b.Set(list, width.Plus(-1).Shr(r.grainBits).Log2Floor().AtMost(classes-1).Plus(firstClass))
		claim()
	})
	b.IfElse(place.Lt(r.slots), func() {
		b.Store(r.arrivals(list, place), u32(0))
		first := b.Let("first", place.Mul(mostPartsIn(list)).Min(r.slots))
		b.For("part", first, b.Let("last", first.Add(mostPartsIn(list)).Min(r.slots)), build.Int(1), func(part Value) {
			r.totals.clear(b, r.slot(list, part))
		})
	}, func() {
		b.Set(list, list.AtMost(wholeList))
		claim()
	})
	b.Store(r.entry(list, place), row.To(prim.U32))
	b.If(place.Eq(build.Int(0)), func() { b.Atomic(imp.AtomicOr, r.table.At(build.Int(usedLists)), u32(1).Shl(list)) })
}

// turn is a group's place in the work of all lists, in variables that its threads agree on.
type turn struct {
	// left has a u32 bit for this list and each later one that has rows. The step counts
	// turns from the start of this one.
	left, list, step Value
	// The list has so many rows, of so many parts, and a team has 2^bits threads.
	rows, parts, bits Value
}

// seek moves on to the list that has the step, if one does.
func (r *ragged) seek(b *code.Builder, t turn, header Value) {
	b.Loop(func() {
		b.BreakIf(t.left.Eq(u32(0)))
		b.Set(t.list, build.Op(prim.Ctz, prim.U32, t.left).To(prim.I64))
		b.Set(t.rows, b.Load(header.At(t.list)).To(prim.I64))
		b.Set(t.parts, build.Int(1))
		b.If(t.list.Ge(build.Int(firstClass)), func() {
			b.Set(t.rows, t.rows.Min(r.slots))
			b.Set(t.parts, r.slots.To(prim.U32).Quot(t.rows.To(prim.U32)).To(prim.I64).Min(mostPartsIn(t.list)))
		})
		b.Set(t.bits, t.list.Eq(build.Int(narrowList)).Select(r.groupBits.Min(build.Int(coalescingLanes).Log2Floor()), r.groupBits))
		steps := b.Let("steps", t.rows.Mul(t.parts).Shl(t.bits).Add(r.groupSize).Plus(-1).Shr(r.groupBits))
		b.BreakIf(t.step.Lt(steps))
		b.Set(t.step, t.step.Sub(steps))
		b.Set(t.left, t.left.And(t.left.Sub(u32(1))))
	})
}

// serve is the second kernel. In each trip of its loop a team either folds a part or, if
// it has just brought in the last of a row, merges the totals of all. A group without
// work still takes one trip, so that no barrier is under a condition.
func (r *ragged) serve(b *code.Builder, open OpenRow) {
	header, isLast := b.Shared("header", prim.U32, build.Int(headerWords)), b.Shared("is_last", prim.I32, build.Int(1)).At(build.Int32(0))
	b.For("word", build.LocalID(), build.Int32(headerWords), build.GroupSize(), func(word Value) { b.Store(header.At(word), b.Load(r.table.At(word))) })
	b.Barrier()
	t := turn{
		left: b.Load(header.At(build.Int32(usedLists))), list: b.Var("list", build.Int(0)), step: b.Var("step", build.GroupID()),
		rows: b.Var("rows", build.Int(0)), parts: b.Var("parts", build.Int(1)), bits: b.Var("team_bits", build.Int(0)),
	}
	r.seek(b, t, header)
	merging := b.Var("merging", build.Bool(false))
	b.Loop(func() {
		h := r.helperAt(b, t)
		total := b.Vars("total", r.op.Neutral)
		b.If(h.active, func() {
			b.IfElse(merging, func() { r.merge(b, t, h, total) }, func() { r.foldPart(b, t, h, open, total) })
		})
		size := build.GroupSize()
		threads := team{bits: b.Let("bits", t.bits.To(prim.I32)), several: size.Gt(build.Int32(1)), wide: size.Gt(build.Int32(1).Shl(subgroupBits(size)))}
		threads.reduce(b, onlyWhere(b, h.active, r.op), total)

		last := b.Var("last", build.Int32(0))
		b.If(h.active.And(h.lane.Eq(build.Int(0))), func() {
			b.IfElse(merging.Or(t.parts.Eq(build.Int(1))), func() {
				r.reopen(b, h, open, func(_ Row, finish func([]Value)) { finish(total) })
			}, func() {
				r.totals.publish(b, r.slot(t.list, h.team), ofTile, total)
				earlier := b.AtomicFetch(imp.AtomicAdd, r.arrivals(t.list, h.place), u32(1))
				b.Set(last, earlier.To(prim.I64).Eq(t.parts.Plus(-1)).To(prim.I32))
			})
		})
		b.If(build.LocalID().Eq(build.Int32(0)), func() { b.Store(isLast, last) })
		b.Barrier()
		b.Set(merging, b.Load(isLast).Ne(build.Int32(0)))
		b.If(merging.Not(), func() {
			b.Set(t.step, t.step.Add(r.groups))
			r.seek(b, t, header)
		})
		b.BreakIf(t.left.Eq(u32(0)))
	})
}

// helper is a thread's place in a turn.
type helper struct {
	// Its team is one of all those of the list, and is active if it has a part of the row
	// at that place in the list.
	team, active, place, row, part Value
	lane, lanes                    Value
}

// helperAt has a barrier, which also keeps one trip's use of shared memory from the next's.
func (r *ragged) helperAt(b *code.Builder, t turn) (h helper) {
	thread := b.Let("thread", t.step.Shl(r.groupBits).Add(build.LocalID().To(prim.I64)))
	h.team, h.lanes = b.Let("team", thread.Shr(t.bits)), b.Let("lanes", build.Int(1).Shl(t.bits))
	h.lane = b.Let("lane", thread.And(h.lanes.Plus(-1)))
	h.active = b.Let("active", t.left.Ne(u32(0)).And(h.team.Lt(t.rows.Mul(t.parts))))
	h.place = b.Let("place", h.team.To(prim.U32).Quot(t.parts.To(prim.U32)).To(prim.I64))
	h.part = b.Let("part", h.team.Sub(h.place.Mul(t.parts)))

	teams := build.GroupSize().Quot(build.Int32(coalescingLanes)).AtLeast(1)
	row := b.Shared("rows", prim.U32, teams).At(b.Let("local_team", build.LocalID().Shr(t.bits)))
	b.If(h.active.And(h.lane.Eq(build.Int(0))), func() { b.Store(row, b.Load(r.entry(t.list, h.place))) })
	b.Barrier()
	h.row = b.Var("row", build.Int(0))
	b.If(h.active, func() { b.Set(h.row, b.Load(row).To(prim.I64)) })
	return h
}

// share returns the thread's share of its team's range.
func (h helper) share(b *code.Builder, t turn, interleaved, start, count Value) stretch {
	return shareOf(b, interleaved, start, start.Add(count), h.lane, h.lanes, b.Let("chunk", count.Plus(-1).Shr(t.bits).Plus(1)))
}

// reopen runs the code of the team's point up to its row again.
func (r *ragged) reopen(b *code.Builder, h helper, open OpenRow, reduce Reducer) {
	b.Guard(func() { open(r.points.point(b, h.row), true, reduce) })
}

func (r *ragged) foldPart(b *code.Builder, t turn, h helper, open OpenRow, total []Value) {
	r.reopen(b, h, open, func(row Row, _ func([]Value)) {
		span := b.Let("span", row.Width.Plus(-1).Bits().Quot(t.parts.Bits()).To(prim.I64).Plus(1))
		start := b.Let("start", h.part.Mul(span).Min(row.Width))
		interleaved := build.Bool(r.op.Commutative).And(runsPlainCode().Not())
		mine := h.share(b, t, interleaved, start, b.Let("count", span.Min(row.Width.Sub(start))))
		fold(b, r.op, build.Bool(unrolls(r.op, row.Cost)), total, mine, row.operands)
	})
}

// merge folds the totals of a row's parts. All have been written, though this group may
// not see them yet, so it waits for no other group to run.
func (r *ragged) merge(b *code.Builder, t turn, h helper, total []Value) {
	first := b.Let("first", r.slot(t.list, h.team.Sub(h.part)))
	h.share(b, t, build.Bool(false), first, t.parts).each(b, func(slot Value) {
		_, part := r.totals.await(b, slot, math.MaxInt32)
		r.op.combine(b, total, total, part)
	})
}

// onlyWhere returns an operator that yields its left operand unless cond holds. One that
// can fail must not be applied where there are no elements at all.
func onlyWhere(b *code.Builder, cond Value, op Operator) Operator {
	if apply := op.Apply; !op.Harmless {
		op.Apply = func(left, right []Value) []Value {
			results := b.Vars("combined", left)
			b.If(cond, func() { b.SetAll(results, apply(left, right)) })
			return results
		}
	}
	return op
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Threads combine their values by shuffles within a subgroup, and through shared
// memory beyond it. A device without shuffles has subgroups of one thread, and so
// runs the same code.

// shuffleBytes is the shared memory that a backend may need to emulate a thread's shuffles.
const shuffleBytes = 4

// subgroupBits returns the logarithm of how many threads a shuffle reaches in a
// group of this size, as an i32.
func subgroupBits(groupSize Value) Value {
	whole := groupSize.To(prim.I64).And(lockStep().Plus(-1)).Equals(0)
	return whole.Select(build.Query(imp.SubgroupSize), build.Int(1)).Log2Floor().To(prim.I32)
}

// shuffle returns the values that another thread of the subgroup has.
func shuffle(b *Builder, values []Value, from Value) []Value {
	from = b.Let("from", from)
	theirs := make([]Value, len(values))
	for i, v := range values {
		words := splitBits(v, wordBits)
		for j, word := range words {
			words[j] = b.Shuffle(word, from)
		}
		theirs[i] = b.Let("theirs", joinBits(v.Type, wordBits, words))
	}
	return theirs
}

// inRounds runs a body for the i32 rounds from first to below end, with the distance 2^round.
func inRounds(b *Builder, first, end Value, body func(round, distance Value)) {
	b.For("round", first, end, build.Int32(1), func(round Value) { body(round, b.Let("distance", build.Int32(1).Shl(round))) })
}

// team is some neighbouring threads that combine their values. Its numbers are i32s.
type team struct {
	// lane is congruent to the thread's number in the team, modulo the team's size. Bits is the
	// logarithm of that size, rounded up.
	lane, bits Value
	// size is set if it need not be a power of two. A thread takes part only if it is active.
	size, active Value
	// shuffleBits, a constant of the kernel, is how many rounds can use shuffles.
	shuffleBits Value
	// several must hold if a team has more than one thread, and wide if it needs more rounds than
	// shuffleBits. They are constants of the kernel, though several need not be without shuffles.
	several, wide Value
	// scratch has a tuple for every two threads of the group. If it is nil, reduce declares one
	// for each subgroup.
	scratch Tuples
}

// alignedTeam is one of those into which a group divides, with 2^bits threads each.
func alignedTeam(bits, several, wide Value) team {
	return team{lane: build.LocalID(), bits: bits, active: build.Bool(true), shuffleBits: subgroupBits(build.GroupSize()), several: several, wide: wide}
}

// reduce leaves the total of each team with its first thread, by a tree reduction. It pairs
// neighbours, which keeps the order. A slot of scratch is written again only by the thread
// that read it, so one barrier a round is enough.
func (t team) reduce(b *Builder, op Operator, total []Value) {
	me, near := build.LocalID(), b.Let("shuffle_bits", t.shuffleBits)
	offset := func(distance Value) Value { return t.lane.And(distance.Times(2).Plus(-1)) }
	ifReceiver := func(distance Value, theirs func() []Value) {
		receives := t.active.And(offset(distance).Equals(0))
		if t.size.Exists() {
			receives = receives.And(t.lane.Add(distance).Lt(t.size))
		}
		b.If(receives, func() { op.combine(b, total, total, theirs()) })
	}
	b.If(t.several.And(near.Exceeds(0)), func() {
		inRounds(b, build.Int32(0), t.bits.Min(near), func(_, distance Value) {
			theirs := shuffle(b, total, me.Xor(distance))
			ifReceiver(distance, func() []Value { return theirs })
		})
	})
	b.If(t.wide, func() {
		slotBits := build.Int32(1)
		if t.scratch == nil {
			t.scratch, slotBits = vectorsLike(op.Neutral, "sent", build.GroupSize().Shr(t.shuffleBits), b.Shared), near
		}
		inRounds(b, near, t.bits, func(_, distance Value) {
			b.If(t.active.And(offset(distance).Eq(distance)), func() { t.scratch.store(b, total, me.Shr(slotBits)) })
			barrierOn(b, regionsOf(t.scratch))
			ifReceiver(distance, func() []Value { return t.scratch.load(b, me.Add(distance).Shr(slotBits)) })
		})
	})
}

// scanGroup is a segmented Hillis-Steele scan of the totals of the threads' chunks of a tile.
// It returns the total of what precedes the thread's chunk in its segment, and the total of the
// tile's last segment. The i32 function position says how many elements of its segment precede
// one of the tile. It overwrites the variables of totals. The group has 2^bits threads.
func scanGroup(b *Builder, op Operator, totals []Value, bits, chunk Value, position func(i Value) Value) (before, whole []Value) {
	me, near := build.LocalID(), b.Let("subgroup_bits", subgroupBits(build.GroupSize()))
	lastLane := b.Let("last_lane", build.Int32(1).Shl(near).Plus(-1))
	lane, subgroup := b.Let("lane", me.And(lastLane)), b.Let("subgroup", me.Shr(near))
	reach := b.Let("reach", position(me.Plus(1).Mul(chunk).Plus(-1)))

	before = b.Vars("before", op.Neutral)
	b.If(near.Exceeds(0), func() {
		inRounds(b, build.Int32(0), near, func(_, distance Value) {
			theirs := shuffle(b, totals, me.Sub(distance.Min(lane)))
			b.If(lane.Ge(distance).And(reach.Ge(distance.Mul(chunk))), func() { op.combine(b, totals, theirs, totals) })
		})
		theirs := shuffle(b, totals, me.Sub(lane.AtMost(1)))
		b.If(lane.Exceeds(0), func() { b.SetAll(before, theirs) })
	})

	// The last lanes scan the totals of the subgroups. Double buffering saves a barrier a round.
	subgroups := build.GroupSize().Shr(subgroupBits(build.GroupSize()))
	sent := vectorsLike(op.Neutral, "totals", subgroups.Times(2), b.Shared)
	buffer := func(round Value) Value { return round.Mask(1).Mul(subgroups) }
	isLast, rounds := b.Let("is_last", lane.Eq(lastLane)), bits.To(prim.I32).Sub(near)
	b.If(isLast, func() { sent.store(b, totals, subgroup) })
	b.Barrier()
	inRounds(b, build.Int32(0), rounds, func(round, distance Value) {
		b.If(isLast, func() {
			b.If(reach.Ge(distance.Shl(near).Mul(chunk)), func() {
				op.combine(b, totals, sent.load(b, buffer(round).Add(subgroup).Sub(distance)), totals)
			})
			sent.store(b, totals, buffer(round.Plus(1)).Add(subgroup))
		})
		b.Barrier()
	})

	b.If(position(me.Mul(chunk)).Gt(lane.Mul(chunk)), func() {
		earlier := sent.load(b, buffer(rounds).Add(subgroup).Plus(-1))
		b.IfElse(lane.Equals(0), func() { b.SetAll(before, earlier) }, func() { op.combine(b, before, earlier, before) })
	})
	return before, sent.load(b, buffer(rounds).Add(subgroups).Plus(-1))
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Threads combine their values by shuffles within a subgroup, and through shared
// memory beyond it. A device without shuffles has subgroups of one thread, and so
// runs the same code.

// relayBytes is the shared memory that a backend may need for each thread's shuffles.
const relayBytes = 4

// subgroupBits returns the logarithm of how many threads a shuffle reaches in a
// group of this size, as an i32.
func subgroupBits(groupSize Value) Value {
	whole := groupSize.To(prim.I64).And(lockStep().Plus(-1)).Eq(build.Int(0))
	return whole.Select(build.Query(imp.SubgroupSize), build.Int(1)).Log2Floor().To(prim.I32)
}

// shuffle returns the values that another thread of the subgroup has.
func shuffle(b *code.Builder, values []Value, from Value) []Value {
	from = b.Let("from", from)
	word := func(v Value) Value {
		got := b.Declare("shuffled", prim.U32, imp.NoSpace)
		b.Emit(&imp.Shuffle{Value: v.To(prim.U32).Expr, From: from.Expr, Var: got.Name()})
		return got
	}
	theirs := make([]Value, len(values))
	for i, v := range values {
		bits := word(v.Bits()).To(v.Type.Unsigned())
		if v.Type.Size() == 8 {
			bits = bits.Or(word(v.Bits().Shr(build.Int(32))).To(prim.U64).Shl(build.Int(32)))
		}
		theirs[i] = b.Let("theirs", bits.FromBits(v.Type))
	}
	return theirs
}

// team is an aligned run of neighbouring threads. A group holds one or several.
type team struct {
	// bits is the i32 logarithm of its size.
	bits Value
	// several and wide are constants of the kernel. They must hold if a team has more
	// than one thread, and more than one subgroup.
	several, wide Value
}

// reduce leaves the total of each team with its first thread. It pairs
// neighbours, which keeps the order. A thread sends its total through shared
// memory at most once, so one barrier a round is enough.
func (t team) reduce(b *code.Builder, op Operator, total []Value) {
	me, near := build.LocalID(), b.Let("subgroup_bits", subgroupBits(build.GroupSize()))
	place := func(distance Value) Value { return me.And(distance.Times(2).Plus(-1)) }
	b.If(t.several.And(near.Gt(build.Int32(0))), func() {
		b.Repeat("round", t.bits.Min(near), func(round Value) {
			distance := b.Let("distance", build.Int32(1).Shl(round))
			theirs := shuffle(b, total, me.Xor(distance))
			b.If(place(distance).Eq(build.Int32(0)), func() { op.combine(b, total, total, theirs) })
		})
	})
	b.If(t.wide, func() {
		sent := sharedTuples(b, "sent", op, build.GroupSize().Shr(subgroupBits(build.GroupSize())))
		b.Repeat("round", roundsFor(t.bits.Sub(near)), func(round Value) {
			distance := b.Let("distance", build.Int32(1).Shl(round.Add(near)))
			b.If(place(distance).Eq(distance), func() { sent.store(b, total, me.Shr(near)) })
			b.Barrier()
			b.If(place(distance).Eq(build.Int32(0)).And(round.Add(near).Lt(t.bits)), func() {
				op.combine(b, total, total, sent.load(b, me.Add(distance).Shr(near)))
			})
		})
	})
}

// scanGroup takes the total of each thread's chunk of a tile, and returns the total
// of what precedes the chunk in its segment, and the total of the tile's last segment.
// The i32 function position says how many elements of its segment precede one of the
// tile. The variables of totals are used up, and bits is the logarithm of the group size.
func scanGroup(b *code.Builder, op Operator, totals []Value, bits, chunk Value, position func(i Value) Value) (before, whole []Value) {
	me, near := build.LocalID(), b.Let("subgroup_bits", subgroupBits(build.GroupSize()))
	lastLane := b.Let("last_lane", build.Int32(1).Shl(near).Plus(-1))
	lane, subgroup := b.Let("lane", me.And(lastLane)), b.Let("subgroup", me.Shr(near))
	reach := b.Let("reach", position(me.Plus(1).Mul(chunk).Plus(-1)))

	before = b.Vars("before", op.Neutral)
	b.If(near.Gt(build.Int32(0)), func() {
		b.Repeat("round", near, func(round Value) {
			distance := b.Let("distance", build.Int32(1).Shl(round))
			theirs := shuffle(b, totals, me.Sub(distance.Min(lane)))
			b.If(lane.Ge(distance).And(reach.Ge(distance.Mul(chunk))), func() { op.combine(b, totals, theirs, totals) })
		})
		theirs := shuffle(b, totals, me.Sub(lane.AtMost(1)))
		b.If(lane.Gt(build.Int32(0)), func() { b.SetAll(before, theirs) })
	})

	// The last lanes go on. Their rounds read one half of sent and write the other in
	// turn, which saves a barrier in each.
	subgroups := build.GroupSize().Shr(subgroupBits(build.GroupSize()))
	sent := sharedTuples(b, "totals", op, subgroups.Times(2))
	half := func(round Value) Value { return round.And(build.Int32(1)).Mul(subgroups) }
	leads, rounds := b.Let("leads", lane.Eq(lastLane)), roundsFor(bits.To(prim.I32).Sub(near))
	b.If(leads, func() { sent.store(b, totals, subgroup) })
	b.Barrier()
	b.Repeat("round", rounds, func(round Value) {
		b.If(leads, func() {
			distance := b.Let("distance", build.Int32(1).Shl(round))
			b.If(reach.Ge(distance.Shl(near).Mul(chunk)), func() {
				op.combine(b, totals, sent.load(b, half(round).Add(subgroup).Sub(distance)), totals)
			})
			sent.store(b, totals, half(round.Plus(1)).Add(subgroup))
		})
		b.Barrier()
	})

	b.If(position(me.Mul(chunk)).Gt(lane.Mul(chunk)), func() {
		earlier := sent.load(b, half(rounds).Add(subgroup).Plus(-1))
		b.IfElse(lane.Eq(build.Int32(0)), func() { b.SetAll(before, earlier) }, func() { op.combine(b, before, earlier, before) })
	})
	return before, sent.load(b, half(rounds).Add(subgroups).Plus(-1))
}

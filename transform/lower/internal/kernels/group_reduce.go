package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Reduce is the group's reduction along the last axis of a space. Each segment
// gets a team of an even number of threads, or of one if there are too few to go
// round. Neighbours combine by shuffles where they can. Scratch needs a tuple for
// every two threads that have any point.
func (g *Group) Reduce(sizes []Value, op Operator, body Body, results, scratch Tuples) {
	b, inner := g.b, len(sizes)-1
	segments, length := g.start(sizes[:inner]), sizes[inner]
	most := g.size.Quot(segments.total.AtLeast(1)).Min(length)
	lanes := g.onHost("lanes", isCPU().Select(most.AtMost(cpuLanes), most).And(build.Int(-2)).AtLeast(1))
	teams, chunk := g.onHost("teams", g.size.Quot(lanes)), g.onHost("chunk", length.CeilDiv(lanes))
	laneBits := g.onHost("lane_bits", lanes.Log2Ceil().To(prim.I32))
	// Partners in the first rounds share a subgroup unless a team starts in the middle of
	// one and may end in the next. Without shuffles these are the same for all sizes.
	subgroup := build.Query(imp.SubgroupSize)
	whole := teams.Min(segments.total).Eq(build.Int(1)).Or(lanes.And(lanes.Min(subgroup).Plus(-1)).Eq(build.Int(0)))
	shuffles := subgroupBits(g.size).Gt(build.Int32(0)).And(whole)
	aligned, wide := decided(b, "aligned", shuffles), decided(b, "wide", shuffles.And(lanes.Gt(subgroup)))
	together := decided(b, "together", lanes.Gt(build.Int(1)))
	lanes = together.Select(lanes, build.Int(1))

	team := b.Let("team", build.LocalID().Bits().Quot(lanes.To(prim.U32)).To(prim.I64))
	lane := b.Let("lane", build.LocalID().Bits().Rem(lanes.To(prim.U32)).To(prim.I64))
	active := b.Let("active", b.Running().And(team.Lt(teams.Min(segments.total))))
	total := b.Vars("total", op.Neutral)
	// One thread can take many segments side by side.
	many := alone().And(decided(b, "many", g.size.Eq(build.Int(1)).And(segments.total.Ge(build.Int(vectorLanes)))))
	teams = alone().Select(build.Int(1), teams)
	g.apart(func() {
		b.If(active, func() {
			b.ForEach("segment", many, team, segments.total, teams, func(flat Value) {
				segment, mine := segments.point(b, flat), b.Vars("total", op.Neutral)
				b.Guard(func() {
					shareOf(b, build.Bool(op.Commutative), build.Int(0), length, lane, lanes, chunk).each(b, func(i Value) {
						op.combine(b, mine, mine, body(with(segment, i)))
					})
				})
				b.IfElse(together, func() { b.SetAll(total, mine) }, func() { results.store(b, mine, segment...) })
			})
		})
		place := func(distance Value) Value { return lane.And(distance.Times(2).Plus(-1)) }
		receives := func(distance Value) Value {
			return active.And(place(distance).Eq(build.Int(0))).And(lane.Add(distance).Lt(lanes))
		}
		near := b.Let("near", aligned.Select(g.shuffleBits(), build.Int32(0)))
		b.If(together.And(near.Gt(build.Int32(0))), func() {
			b.Repeat("round", laneBits.Min(near), func(round Value) {
				theirs := shuffle(b, total, build.LocalID().Xor(build.Int32(1).Shl(round)))
				b.If(receives(build.Int(1).Shl(round)), func() { op.combine(b, total, total, theirs) })
			})
		})
		// Two neighbours have one slot. The odd one sends in the first round, and the
		// even one, which alone read that, in a later one.
		b.If(together.And(near.Eq(build.Int32(0)).Or(wide)), func() {
			b.Repeat("round", roundsFor(laneBits.Sub(near)), func(round Value) {
				distance := b.Let("distance", build.Int(1).Shl(round.Add(near)))
				b.If(active.And(place(distance).Eq(distance)), func() { scratch.store(b, total, me().Shr(build.Int(1))) })
				b.Emit(barrierOn(memoryOf(scratch)))
				b.If(receives(distance), func() {
					op.combine(b, total, total, scratch.load(b, me().Add(distance).Shr(build.Int(1))))
				})
			})
		})
		b.If(together.And(active).And(lane.Eq(build.Int(0))), func() { results.store(b, total, segments.point(b, team)...) })
	})
}

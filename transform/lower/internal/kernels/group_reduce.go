package kernels

import (
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Reduce is the group's reduction along the last axis of a space. Each segment
// gets a team of an even number of threads, or of one if there are too few to go
// round. Scratch needs a tuple for every two threads that have any point.
func (g *Group) Reduce(sizes []Value, op Operator, body Body, results, scratch Tuples) {
	b, inner := g.b, len(sizes)-1
	segments, length := g.start(sizes[:inner]), sizes[inner]
	most := g.size.Quot(segments.total.AtLeast(1)).Min(length)
	lanes := g.onHost("lanes", isCPU().Select(most.AtMost(cpuLanes), most).And(code.Int(-2)).AtLeast(1))
	teams, chunk := g.onHost("teams", g.size.Quot(lanes)), g.onHost("chunk", length.CeilDiv(lanes))
	together := decided(b, "together", lanes.Gt(code.Int(1)))

	team := b.Let("team", code.LocalID().Bits().Quot(lanes.To(prim.U32)).To(prim.I64))
	lane := b.Let("lane", me().Sub(team.Mul(lanes)))
	active := b.Let("active", b.Running().And(team.Lt(teams.Min(segments.total))))
	total := b.Vars("total", op.Neutral)
	g.apart(func() {
		b.If(active, func() {
			b.For("segment", team, segments.total, teams, func(flat Value) {
				segment := segments.point(b, flat)
				b.SetAll(total, op.Neutral)
				b.Guard(func() {
					share(b, code.Bool(op.Commutative), code.Int(0), length, lane, lanes, chunk, func(i Value) {
						op.combine(b, total, total, body(with(segment, i)))
					})
				})
				b.If(together.Not(), func() { results.store(b, total, segment...) })
			})
		})
		// Two neighbours have one slot. The odd one sends in the first round, and the
		// even one, which alone read that, in a later one.
		rounds := roundsFor(g.onHost("lane_bits", lanes.Log2Ceil()))
		b.Repeat("round", together.Select(rounds, code.Int32(0)), func(round Value) {
			distance := b.Let("distance", code.Int(1).Shl(round))
			place := b.Let("place", lane.And(distance.Times(2).Plus(-1)))
			b.If(active.And(place.Eq(distance)), func() { scratch.store(b, total, me().Shr(code.Int(1))) })
			b.Emit(barrierOn(memoryOf(scratch)))
			b.If(active.And(place.Eq(code.Int(0))).And(lane.Add(distance).Lt(lanes)), func() {
				op.combine(b, total, total, scratch.load(b, me().Add(distance).Shr(code.Int(1))))
			})
		})
		b.If(together.And(active).And(lane.Eq(code.Int(0))), func() { results.store(b, total, segments.point(b, team)...) })
	})
}

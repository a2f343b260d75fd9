package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Reduce is the group's reduction along the last axis of a space. Each segment
// gets a team of an even number of threads, or of one if there are too few to go
// round. Scratch needs a tuple for every two threads that have any point.
func (g *Group) Reduce(sizes []Value, op Operator, source Source, results, scratch Tuples) {
	b, inner := g.b, len(sizes)-1
	segments, length := g.start(sizes[:inner]), g.sound(sizes[inner])
	available := g.size.Quot(segments.total.AtLeast(1)).Min(length)
	lanes := g.onHost("lanes", usefulLanes(available).Mask(-2).AtLeast(1))
	teams, chunk := g.onHost("teams", g.size.Quot(lanes)), g.onHost("chunk", length.CeilDiv(lanes))
	t := team{bits: g.onHost("lane_bits", lanes.Log2Ceil().To(prim.I32)), scratch: scratch}
	// Partners in the first rounds share a subgroup unless a team starts in the middle of
	// one and may end in the next. Without shuffles these are the same for all sizes.
	subgroup := build.Query(imp.SubgroupSize)
	aligned := teams.Min(segments.total).Equals(1).Or(lanes.And(lanes.Min(subgroup).Plus(-1)).Equals(0))
	shuffles := subgroupBits(g.size).Exceeds(0).And(aligned)
	if !b.HostKnows(shuffles) {
		shuffles = build.Bool(false)
	}
	t.shuffleBits = b.Let("shuffle_bits", specialiseOn(b, "aligned", shuffles, true).Select(g.shuffleBits(), build.Int32(0)))
	t.several = specialiseOn(b, "several", lanes.Exceeds(1), true)
	t.wide = g.mayHold("several", lanes.Exceeds(1)).And(t.shuffleBits.Equals(0).Or(g.mayHold("wide", shuffles.And(lanes.Gt(subgroup)))))
	lanes = t.several.Select(lanes, build.Int(1))

	number := b.Let("team", build.LocalID().Bits().Quot(lanes.To(prim.U32)).To(prim.I64))
	t.lane, t.size = b.Let("lane", build.LocalID().Bits().Rem(lanes.To(prim.U32)).To(prim.I32)), lanes.To(prim.I32)
	t.active = b.Let("active", b.Running().And(number.Lt(teams.Min(segments.total))))
	total := b.Vars("total", op.Neutral)
	// A group of one thread has lanes, which take a segment each or else share one.
	across := source.lanesGoAcross(op, segments.total, length)
	if !b.HostKnows(across) {
		across = build.Bool(source.ReadsAcross)
	}
	across = isSingleThread().And(specialiseOn(b, "across", g.size.Equals(1).And(across), false))
	long := g.mayHold("long", g.size.Equals(1).And(length.Ge(build.Int(minLaneFold))))
	how := folding{inLanes: op.usualFolding(source.Cost).inLanes.And(isSingleThread()).And(long).And(across.Not()), unrolled: build.Bool(false)}
	alone := func(visit func(segment []Value)) { segments.eachByRows(b, across, visit) }
	byTeams := func(visit func(segment []Value)) {
		b.For("segment", number, segments.total, teams, func(flat Value) { visit(segments.point(b, flat)) })
	}
	g.diverge(func() {
		b.If(t.active, func() {
			b.Either(isSingleThread(), alone, byTeams, func(segment []Value) {
				mine := b.Vars("total", op.Neutral)
				b.Guard(func() {
					share := shareOf(b, build.Bool(op.Commutative), build.Int(0), length, t.lane.To(prim.I64), lanes, chunk)
					op.foldRange(b, how, mine, share, func(i Value) []Value { return source.Body(with(segment, i)) })
				})
				b.IfElse(t.several, func() { b.SetAll(total, mine) }, func() { results.store(b, mine, segment...) })
			})
		})
		t.reduce(b, op, total)
		b.If(t.several.And(t.active).And(t.lane.Equals(0)), func() { results.store(b, total, segments.point(b, number)...) })
	})
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// leastChunk is how many elements each thread must get before a segment is
	// worth a second group, and with it a second launch.
	leastChunk = 8
	// orderedChunk is how many consecutive elements a GPU thread should get when
	// order matters: few enough that the lines that a group reads stay in cache.
	orderedChunk = 16
	// coalescingLanes is how many neighbouring threads a GPU serves by one access.
	coalescingLanes = 32
	// mostParts keeps the second stage, a single group a segment, short.
	mostParts = 1 << 14
)

// Reduce reduces along the last axis of a space, into arrays over the others.
//
// Each segment is cut into parts, and each part is reduced by a team: a power of
// two of neighbouring threads, which first reduce a share each and then combine
// those in shared memory. The host picks the strategy by sizing the teams:
//
//   - few large segments: a team is a group, and a segment has several. A second
//     launch reduces their results;
//   - many small segments: a group holds several teams, each with a whole segment;
//   - a great many: a team is one thread, and the kernel has no barrier.
func Reduce(b *code.Builder, name string, sizes []Value, op Operator, body Body, results Tuples) {
	reduce(b, name, sizes, op, body, func(segment, total []Value) { results.store(b, total, segment...) })
}

func reduce(b *code.Builder, name string, sizes []Value, op Operator, body Body, finish func(segment, total []Value)) {
	last := len(sizes) - 1
	r := reduction{op: op, segments: newSpace(b, sizes[:last]...)}
	length := b.Let("length", sizes[last])
	r.groupBits = groupBits(b, name, code.Int(defaultGroupSize), sharedBudget(len(op.Neutral)), op.sharedBytes())
	r.groupSize = b.Let("group_size", code.Int(1).Shl(r.groupBits))

	wanted := r.threadsPerSegment(b, length)
	worthwhile := length.CeilDiv(r.groupSize.Times(leastChunk))
	parts := b.Let("parts", wanted.CeilDiv(r.groupSize).Min(worthwhile).AtMost(mostParts).AtLeast(1))
	split := parts.Gt(code.Int(1))
	partials, block := scratchTuples(b, "partials", op, split.Select(r.segments.total.Mul(parts), code.Int(0)))

	r.launch(b, name, length, parts, wanted, body, func(team Value, segment, total []Value) {
		b.IfElse(split, func() { partials.store(b, total, team) }, func() { finish(segment, total) })
	})
	b.If(split, func() {
		partial := func(index []Value) []Value {
			return partials.load(b, r.segments.number(index[:last]).Mul(parts).Add(index[last]))
		}
		r.launch(b, name+"_final", parts, code.Int(1), parts, partial, func(_ Value, segment, total []Value) {
			finish(segment, total)
		})
	})
	b.Release(block)
}

// reduction is what the two stages of a reduction have in common.
type reduction struct {
	op                   Operator
	segments             space
	groupBits, groupSize Value
}

// threadsPerSegment returns how many threads should work on each segment: enough
// to fill the device and, on a GPU, to read memory well.
func (r reduction) threadsPerSegment(b *code.Builder, length Value) Value {
	filling := code.Query(imp.Capacity).CeilDiv(r.segments.total.AtLeast(1))
	reading := length.Quot(code.Int(4)).AtMost(coalescingLanes)
	if !r.op.Commutative {
		reading = length.CeilDiv(code.Int(orderedChunk))
	}
	return b.Let("wanted", isCPU().Select(filling, filling.Max(reading)).Min(length).AtLeast(1))
}

// launch reduces each part of each segment with a team of about wanted threads,
// the first of which runs finish.
func (r reduction) launch(b *code.Builder, name string, length, parts, wanted Value, body Body, finish func(team Value, segment, total []Value)) {
	teams := newSpace(b, with(r.segments.sizes, parts)...)
	teamBits := b.Let("team_bits", wanted.Log2Ceil().Min(r.groupBits))
	chunk := b.Let("chunk", length.CeilDiv(parts.Shl(teamBits)))
	// A few lone threads are not worth building the kernel a second time.
	alone := teams.total.Ge(r.groupSize).And(teamBits.Eq(code.Int(0)))
	groups := teams.total.Shl(teamBits).CeilDiv(r.groupSize)

	b.Launch(code.Grid{Name: name, Groups: groups, GroupSize: r.groupSize}, func() {
		lanes := b.Let("lanes", code.Int32(1).Shl(teamBits))
		lane := b.Let("lane", code.LocalID().And(lanes.Plus(-1)))
		team := b.Let("team", code.GlobalID().Shr(teamBits))
		active := b.Let("active", team.Lt(teams.total))
		index := teams.point(b, team)
		segment, part := index[:len(index)-1], index[len(index)-1]

		total := b.Vars("total", r.op.Neutral)
		b.If(active, func() {
			span := b.Let("span", chunk.Shl(teamBits))
			start := b.Let("start", part.Mul(span))
			interleaved := code.Bool(r.op.Commutative).And(isCPU().Not())
			b.Guard(func() {
				share(b, interleaved, start, start.Add(span).Min(length), lane.To(prim.I64), lanes.To(prim.I64), chunk, func(i Value) {
					r.op.combine(b, total, total, body(with(segment, i)))
				})
			})
		})
		r.combineTeam(b, total, lane, teamBits, alone)
		b.If(active.And(lane.Eq(code.Int32(0))), func() { finish(team, segment, total) })
	})
}

// combineTeam leaves the total of a team with its first thread. It pairs
// neighbours, which keeps the order. A thread sends its total at most once, so
// one barrier a round is enough.
func (r reduction) combineTeam(b *code.Builder, total []Value, lane, teamBits, alone Value) {
	together := decided(b, "together", alone.Not())
	sent := sharedTuples(b, "sent", r.op, together.Select(code.GroupSize(), code.Int32(1)))
	b.Repeat("round", together.Select(roundsFor(teamBits), code.Int32(0)), func(round Value) {
		distance := b.Let("distance", code.Int32(1).Shl(round))
		place := b.Let("place", lane.And(distance.Times(2).Plus(-1)))
		b.If(place.Eq(distance), func() { sent.store(b, total, code.LocalID()) })
		b.Barrier()
		b.If(place.Eq(code.Int32(0)).And(round.Lt(teamBits.To(prim.I32))), func() {
			r.op.combine(b, total, total, sent.load(b, code.LocalID().Add(distance)))
		})
	})
}

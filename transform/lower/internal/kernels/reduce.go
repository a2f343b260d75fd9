package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// leastChunk is how many elements each GPU thread must get before a segment is
	// worth a second group, and with it a second launch.
	leastChunk = 8
	// orderedChunk is how many consecutive elements a GPU thread should get when
	// order matters: few enough that neighbours share a line of the cache.
	orderedChunk = 8
	// mostParts keeps the second stage, a single group a segment, short.
	mostParts = 1 << 17
	// reductionGrain bounds the points of a group on a CPU, and with them the
	// rounding error that a sum of floats gathers in a row.
	reductionGrain = 1 << 16
)

// Reduce reduces along the last axis of a space, into arrays over the others.
//
// Each segment is cut into parts, and each part is reduced by a team: a power of
// two of neighbouring threads, which first fold a share each and then combine
// those. The host picks the strategy by sizing the teams:
//
//   - few large segments: a team is a group, and a segment has several. A second
//     launch reduces their results;
//   - many small segments: a group holds several teams, each with a whole segment;
//   - a great many: a team is one thread, and the kernel has no barrier. On a CPU
//     the thread takes a run of segments.
func Reduce(b *code.Builder, name string, sizes []Value, op Operator, source Source, results Tuples) {
	reduce(b, name, sizes, op, source, func(segment, total []Value) { results.store(b, total, segment...) })
}

func reduce(b *code.Builder, name string, sizes []Value, op Operator, source Source, finish func(segment, total []Value)) {
	last := len(sizes) - 1
	r := reduction{op: op, segments: newSpace(b, sizes[:last]...)}
	length := b.Let("length", sizes[last])
	r.groupBits = groupBits(b, name, preferredGroup(), sharedBudget(len(op.Neutral)), op.sharedBytes()+relayBytes)
	r.groupSize = b.Let("group_size", build.Int(1).Shl(r.groupBits))

	first := r.plan(b, source, length)
	split := first.parts.Gt(build.Int(1))
	partials, block := scratchTuples(b, "partials", op, split.Select(r.segments.total.Mul(first.parts), build.Int(0)))
	r.launch(b, name, first, source, func(team Value, segment, total []Value) {
		b.IfElse(split, func() { partials.store(b, total, team) }, func() { finish(segment, total) })
	})
	b.If(split, func() {
		partial := Source{Cost: Bounded, Body: func(index []Value) []Value {
			return partials.load(b, r.segments.number(index[:last]).Mul(first.parts).Add(index[last]))
		}}
		second := stage{length: first.parts, parts: build.Int(1), lanes: first.parts, batch: build.Int(1)}
		r.launch(b, name+"_final", second, partial, func(_ Value, segment, total []Value) { finish(segment, total) })
	})
	b.Release(block)
}

// reduction is what the two stages of a reduction have in common.
type reduction struct {
	op                   Operator
	segments             space
	groupBits, groupSize Value
}

// stage says how a launch divides segments of some length.
type stage struct {
	length, parts Value
	// lanes is about how many threads a team should have.
	lanes Value
	// batch is how many segments in a row a team of one thread should take.
	batch Value
}

func (r reduction) plan(b *code.Builder, source Source, length Value) stage {
	s := stage{length: length, parts: b.Var("parts", build.Int(1)), lanes: b.Var("lanes", build.Int(1)), batch: b.Var("batch", build.Int(1))}
	b.IfElse(isCPU(), func() {
		grain := source.grain(b, r.segments.total.Mul(length), reductionGrain)
		b.IfElse(r.segments.total.Ge(r.groupSize).And(length.Mul(r.groupSize).Le(grain)), func() {
			b.Set(s.batch, grain.Quot(length.AtLeast(1).Mul(r.groupSize)))
		}, func() {
			b.Set(s.lanes, r.groupSize)
			b.Set(s.parts, length.CeilDiv(grain))
		})
	}, func() {
		// A segment gets enough threads to fill the device, and to read memory well.
		filling := build.Query(imp.Capacity).CeilDiv(r.segments.total.AtLeast(1))
		reading := length.Quot(build.Int(gpuBlock)).AtMost(coalescingLanes)
		if !r.op.Commutative {
			reading = length.CeilDiv(build.Int(orderedChunk))
		}
		b.Set(s.lanes, filling.Max(reading).Min(length).AtLeast(1))
		worthwhile := length.CeilDiv(r.groupSize.Times(leastChunk))
		if source.Cost == Unbounded {
			worthwhile = length.CeilDiv(r.groupSize)
		}
		b.Set(s.parts, s.lanes.CeilDiv(r.groupSize).Min(worthwhile))
	})
	b.Set(s.parts, s.parts.AtMost(mostParts).AtLeast(1))
	return s
}

// launch reduces each part of each segment with a team, whose first thread runs finish.
func (r reduction) launch(b *code.Builder, name string, s stage, source Source, finish func(team Value, segment, total []Value)) {
	teams := newSpace(b, with(r.segments.sizes, s.parts)...)
	bits := b.Let("team_bits", s.lanes.Log2Ceil().Min(r.groupBits).To(prim.I32))
	chunk := b.Var("chunk", s.length.CeilDiv(s.parts.Shl(bits)))
	if unrolls(r.op, source.Cost) {
		// Whole blocks spare most threads a remainder.
		b.If(s.parts.Gt(build.Int(1)), func() { b.Set(chunk, chunk.CeilDiv(build.Int(gpuBlock)).Times(gpuBlock)) })
	}
	size, span := b.Let("team_size", build.Int(1).Shl(bits)), b.Let("span", chunk.Shl(bits))
	// Work that fits one group is not worth building the kernel another time.
	few := teams.total.Shl(bits).Lt(r.groupSize)
	several := b.Let("several", few.Select(r.groupBits.To(prim.I32), bits).Gt(build.Int32(0)))
	wide := b.Let("wide", few.Select(r.groupBits.To(prim.I32), bits).Gt(subgroupBits(r.groupSize)))
	// A CPU would take longer to build the unrolled loop than to run a short plain one.
	long := isCPU().Not().Or(r.segments.total.Mul(s.length).Gt(build.Int(leastGrain)))
	groups := teams.total.CeilDiv(s.batch).Shl(bits).CeilDiv(r.groupSize)

	b.Launch(code.Grid{Name: name, Groups: groups, GroupSize: r.groupSize}, func() {
		t := team{several: decided(b, "several", several), wide: decided(b, "wide", wide)}
		t.bits = b.Let("team_bits", t.several.Select(bits, build.Int32(0)))
		lanes := b.Let("lanes", t.several.Select(size, build.Int(1)))
		lane := b.Let("lane", build.LocalID().And(lanes.To(prim.I32).Plus(-1)).To(prim.I64))
		batch := b.Let("batch", isCPU().And(t.several.Not()).Select(s.batch, build.Int(1)))
		first := b.Let("first", build.GlobalID().Shr(t.bits).Mul(batch))
		unroll := decided(b, "unroll", build.Bool(unrolls(r.op, source.Cost)).And(long))
		b.Repeat("turn", batch, func(turn Value) {
			number := b.Let("team", first.Add(turn))
			active := b.Let("active", number.Lt(teams.total))
			flat, part := b.Var("segment", number), b.Var("part", build.Int(0))
			b.If(s.parts.Gt(build.Int(1)), func() {
				at := space{sizes: []Value{r.segments.total, s.parts}, total: teams.total}.point(b, number)
				b.SetAll([]Value{flat, part}, at)
			})
			segment := r.segments.point(b, flat)

			total := b.Vars("total", r.op.Neutral)
			b.If(active, func() {
				start := b.Let("start", part.Mul(span).Min(s.length))
				interleaved := build.Bool(r.op.Commutative).And(runsPlainCode().Not())
				mine := shareOf(b, interleaved, start, start.Add(span).Min(s.length), lane, lanes, chunk)
				b.Guard(func() {
					operands := func(i Value) []Value { return source.Body(with(segment, i)) }
					if source.Cost == Light {
						fold(b, r.op, unroll, total, mine, operands)
						return
					}
					staged := decided(b, "staged", runsPlainCode().And(chunk.Ge(build.Int(stagedOperands))))
					foldStaged(b, r.op, runsPlainCode().And(staged), total, mine, operands)
				})
			})
			t.reduce(b, r.op, total)
			b.If(active.And(lane.Eq(build.Int(0))), func() { finish(number, segment, total) })
		})
	})
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// minChunk is how many elements each GPU thread must get before a segment is
	// worth a second group, and with it a second launch.
	minChunk = 8
	// orderedChunk is how many consecutive elements a GPU thread should get when
	// order matters: few enough that neighbours share a line of the cache.
	orderedChunk = 8
	// maxParts keeps the second stage, a single group a segment, short.
	maxParts = 1 << 17
	// maxReductionGrain bounds the points of a group on a CPU, and with them the
	// rounding error that a sum of floats gathers in a row.
	maxReductionGrain = 1 << 16
)

// Reduce reduces along the last axis of a space, and hands each segment's total to finish.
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
func Reduce(b *Builder, name Name, sizes []Value, op Operator, source Source, finish func(segment, total []Value)) {
	last := len(sizes) - 1
	r := reduction{op: op, source: source, segments: newSpace(b, sizes[:last]...), length: b.Let("length", sizes[last])}
	r.groupSize, r.groupBits = pow2GroupSize(b, name, preferredGroupSize(), sharedBudget(len(op.Neutral)), op.sharedBytes()+shuffleBytes)
	r.parts, r.lanes, r.batch = b.Var("parts", build.Int(1)), b.Var("lanes", build.Int(1)), b.Var("batch", build.Int(1))
	b.IfElse(isCPU(), func() { r.planOnCPU(b) }, func() { r.planOnGPU(b) })
	b.Set(r.parts, r.parts.AtMost(maxParts).AtLeast(1))

	twoStages := r.parts.Exceeds(1)
	partials, block := scratchTuples(b, "partials", op, twoStages.Select(r.segments.total.Mul(r.parts), build.Int(0)))
	r.launch(b, name, func(team Value, segment, total []Value) {
		b.IfElse(twoStages, func() { partials.store(b, total, team) }, func() { finish(segment, total) })
	})
	b.If(twoStages, func() {
		final := r
		final.length, final.lanes, final.parts, final.batch = r.parts, r.parts, build.Int(1), build.Int(1)
		final.source = Source{Cost: Bounded, Body: func(index []Value) []Value {
			return partials.load(b, r.segments.number(index[:last]).Mul(r.parts).Add(index[last]))
		}}
		final.launch(b, name.With("final"), func(_ Value, segment, total []Value) { finish(segment, total) })
	})
	b.Release(block)
}

// reduction is one launch of a reduction, in host values.
type reduction struct {
	op                   Operator
	source               Source
	segments             space
	groupSize, groupBits Value
	// A segment has length elements, and is cut into so many parts.
	length, parts Value
	// lanes is about how many threads a team should have.
	lanes Value
	// batch is how many segments in a row a team of one thread takes on a CPU.
	batch Value
}

// planOnGPU gives a segment enough threads to fill the device, and to read memory well.
func (r reduction) planOnGPU(b *Builder) {
	toFill := build.Query(imp.Capacity).CeilDiv(r.segments.total.AtLeast(1))
	toCoalesce := r.length.Quot(build.Int(gpuUnroll)).AtMost(coalescingLanes)
	if !r.op.Commutative {
		toCoalesce = r.length.CeilDiv(build.Int(orderedChunk))
	}
	b.Set(r.lanes, toFill.Max(toCoalesce).Min(r.length).AtLeast(1))
	minPart := r.groupSize.Times(minChunk)
	if r.source.Cost == Unbounded {
		minPart = r.groupSize
	}
	b.Set(r.parts, r.lanes.CeilDiv(r.groupSize).Min(r.length.CeilDiv(minPart)))
}

// planOnCPU gives each group a grain: whole segments if they are short, and else a part of one.
func (r reduction) planOnCPU(b *Builder) {
	grain := grainFor(b, r.source.Cost, r.segments.total.Mul(r.length), maxReductionGrain)
	b.IfElse(r.segments.total.Ge(r.groupSize).And(r.length.Mul(r.groupSize).Le(grain)), func() {
		b.Set(r.batch, grain.Quot(r.length.AtLeast(1).Mul(r.groupSize)))
	}, func() {
		b.Set(r.lanes, r.groupSize)
		b.Set(r.parts, r.length.CeilDiv(grain))
	})
}

// launch reduces each part of each segment with a team, whose first thread runs finish.
func (r reduction) launch(b *Builder, name Name, finish func(team Value, segment, total []Value)) {
	teams := space{[]Value{r.segments.total, r.parts}, b.Let("teams", r.segments.total.Mul(r.parts))}
	bits := b.Let("team_bits", r.lanes.Log2Ceil().Min(r.groupBits).To(prim.I32))
	chunk := b.Var("chunk", r.length.CeilDiv(r.parts.Shl(bits)))
	if r.op.worthUnrolling(r.source.Cost) {
		// A multiple of the unroll factor spares most threads a remainder.
		b.If(r.parts.Exceeds(1), func() { b.Set(chunk, chunk.CeilDiv(build.Int(gpuUnroll)).Times(gpuUnroll)) })
	}
	size, span := b.Let("team_size", build.Int(1).Shl(bits)), b.Let("span", chunk.Shl(bits))
	// Work that fits one group takes the most general kernel, since it is not worth another build.
	builtFor := b.Let("built_for", teams.total.Shl(bits).Lt(r.groupSize).Select(r.groupBits.To(prim.I32), bits))
	groups := teams.total.CeilDiv(r.batch).Shl(bits).CeilDiv(r.groupSize)

	b.Launch(code.Grid{Name: name, Groups: groups, GroupSize: r.groupSize}, func() {
		several := specialiseOn(b, "several", builtFor.Exceeds(0), true)
		wide := specialiseOn(b, "wide", builtFor.Gt(subgroupBits(r.groupSize)), true)
		t := alignedTeam(b.Let("team_bits", several.Select(bits, build.Int32(0))), several, wide)
		lanes := b.Let("lanes", several.Select(size, build.Int(1)))
		lane := b.Let("lane", build.LocalID().And(lanes.To(prim.I32).Plus(-1)).To(prim.I64))
		teamID := build.GlobalID().Shr(t.bits)
		across := specialiseOn(b, "across", builtFor.Equals(0).And(r.source.lanesGoAcross(r.op, r.batch.Min(r.segments.total), r.length)), false)
		batched := specialiseOn(b, "batched", isCPU().And(r.batch.Exceeds(1)), false)
		b.Either(batched, r.batchOnCPU(b, across), r.oneTeam(b, teams, teamID), func(at []Value) {
			number, part, segment := at[0], at[1], at[2:]
			active, total := b.Let("active", batched.Or(number.Lt(teams.total))), b.Vars("total", r.op.Neutral)
			b.If(active, func() {
				start := b.Let("start", part.Mul(span).Min(r.length))
				mine := shareOf(b, r.op.interleaves(), start, start.Add(span).Min(r.length), lane, lanes, chunk)
				b.Guard(func() { r.foldShare(b, total, segment, mine, across.Not(), chunk) })
			})
			t.reduce(b, r.op, total)
			b.If(active.And(lane.Equals(0)), func() { finish(number, segment, total) })
		})
	})
}

// oneTeam visits the number of the thread's team, that of its part, and the indices of its segment.
func (r reduction) oneTeam(b *Builder, teams space, teamID Value) build.Nest {
	return func(visit func(at []Value)) {
		team := b.Let("team", teamID)
		at := b.Vars("at", []Value{team, build.Int(0)})
		b.If(r.parts.Exceeds(1), func() { b.SetAll(at, teams.point(b, team)) })
		visit(append([]Value{team, at[1]}, r.segments.point(b, at[0])...))
	}
}

// batchOnCPU has a thread stand for several teams of one, and visits each as oneTeam does.
func (r reduction) batchOnCPU(b *Builder, inLanes Value) build.Nest {
	return func(visit func(at []Value)) {
		first := b.Let("first", build.GlobalID().Mul(r.batch).Min(r.segments.total))
		r.segments.eachInRange(b, first, b.Let("end", first.Add(r.batch).Min(r.segments.total)), inLanes, func(segment []Value) {
			visit(append([]Value{b.Let("team", r.segments.number(segment)), build.Int(0)}, segment...))
		})
	}
}

// foldShare combines a thread's share of a segment, of up to chunk elements, into total.
func (r reduction) foldShare(b *Builder, total, segment []Value, share indexRange, mayUseLanes, chunk Value) {
	how := r.op.usualFolding(r.source.Cost)
	// A CPU would take longer to build the quick loop than to run a short plain one.
	long := isCPU().Not().Or(r.segments.total.Mul(r.length).Exceeds(minGrainFor(r.source.Cost)))
	how.inLanes = specialiseOn(b, "in_lanes", how.inLanes.And(long).And(chunk.Ge(build.Int(minLaneFold))), false).And(mayUseLanes)
	how.unrolled = specialiseOn(b, "unroll", how.unrolled.And(long), true).And(mayUseLanes)
	r.op.foldRange(b, how, total, share, func(i Value) []Value { return r.source.Body(with(segment, i)) })
}

package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// runsPerCore is how many groups a core should get of a map, whose points may
	// differ widely in cost.
	runsPerCore = 128
	// maxRun bounds the points of a group on a CPU.
	maxRun = 1 << 14
	// maxWorkersPerThread is how many workers share a thread on a scalar CPU.
	maxWorkersPerThread = 16
	// Each of those takes up to mostPointsPerRun points of a run, but at least fewestRuns runs, which evens out uneven work.
	mostPointsPerRun, fewestRuns = 64, 4
)

// Map runs body at each point of a space.
func Map(b *Builder, name Name, sizes []Value, body func(index []Value)) {
	mapPoints(b, code.Grid{Name: name}, newSpace(b, sizes...), body)
}

func mapPoints(b *Builder, grid code.Grid, points space, body func(index []Value)) {
	grid.GroupSize = groupSize(b, grid.Name, preferredGroupSize())
	r := planRunsOnCPU(b, points, grid.GroupSize)
	items, perGroup := isCPU().Select(r.count, points.total), b.Let("per_group", isCPU().Select(r.perGroup, grid.GroupSize))
	launchAll(b, grid, items, perGroup, func(first Value) {
		b.Either(isCPU(), mapOnCPU(b, r, first), mapOnGPU(b, points, first), body)
	})
}

// mapOnGPU gives each thread one point, from the first on.
func mapOnGPU(b *Builder, points space, first Value) build.Nest {
	return func(visit func(index []Value)) {
		flat := b.Let("flat", first.Add(build.GlobalID()))
		b.If(flat.Lt(points.total), func() { visit(points.point(b, flat)) })
	}
}

// runs cuts the rows of a space into runs of consecutive points. A group takes one run of
// a long row, or several short rows.
type runs struct {
	rows                            rows
	length, perRow, count, perGroup Value
}

func planRunsOnCPU(b *Builder, points space, groupSize Value) runs {
	r := runs{rows: points.rows(isCPU())}
	r.rows.length, r.count = b.Let("row_length", r.rows.length), b.Var("runs", build.Int(0))
	r.length, r.perRow, r.perGroup = b.Var("run_length", build.Int(1)), b.Var("runs_per_row", build.Int(1)), b.Var("runs_per_group", build.Int(1))
	b.If(isCPU().And(points.total.Exceeds(0)), func() {
		// Whole vectors, unless that would leave a core idle.
		vector := b.Let("vector", groupSize.AtLeast(vectorLanes).Min(points.total.CeilDiv(Cores())))
		grain := b.Let("grain", points.total.CeilDiv(Cores().Times(runsPerCore)).AtMost(maxRun).CeilDiv(vector).Mul(vector))
		b.Set(r.length, grain.Min(r.rows.length))
		b.Set(r.perRow, r.rows.length.CeilDiv(r.length))
		b.Set(r.count, r.rows.count.Mul(r.perRow))
		b.Set(r.perGroup, grain.Quot(r.length))
	})
	return r
}

// mapOnCPU has each group loop over its runs, from the first on. The inner loop can be vectorised.
func mapOnCPU(b *Builder, r runs, first Value) build.Nest {
	return func(visit func(index []Value)) {
		split := r.rows.isSplit(b)
		start := b.Let("start", first.Add(build.GroupID().Mul(r.perGroup)))
		b.Repeat("nth", split.Select(r.count.Sub(start).Min(r.perGroup), build.Int(1)), func(nth Value) {
			run := b.Let("run", start.Add(nth).Bits())
			row := b.Let("row", within(run.Quot(r.perRow.Bits()).To(prim.I64), r.rows.count))
			from := b.Let("from", split.Select(run.Rem(r.perRow.Bits()), run).To(prim.I64).Mul(r.length))
			from = b.Let("from", within(from, r.rows.length))
			to := b.Let("to", from.Add(r.length).Min(r.rows.length))
			b.ForEach("i", isCPU(), from.Add(localID()), to, build.GroupSize().To(prim.I64), func(i Value) {
				visit(r.rows.point(b, split, row, i))
			})
		})
	}
}

// MapByWorkers is Map for a body that needs memory of its own, of which there is enough for
// only so many workers. It tells body which of them it is on.
func MapByWorkers(b *Builder, name Name, sizes []Value, workers Value, body func(worker Value, index []Value)) {
	points := newSpace(b, sizes...)
	size := groupSize(b, name, preferredGroupSize())
	workers, perThread := b.Var("workers", workers.Min(points.total)), b.Var("per_thread", build.Int(1))
	b.IfElse(isScalarCPU(), func() {
		// Few workers keep their arrays in the cache.
		b.Set(workers, workers.Min(cpuGroups().Times(maxWorkersPerThread)))
		b.Set(perThread, workers.Quot(Cores().Mul(size)).AtMost(maxWorkersPerThread).AtLeast(1))
	}, func() { b.Set(workers, workers.Min(size.Times(maxGroups))) })
	perRun := b.Let("per_run", points.total.Quot(workers.AtLeast(1).Times(fewestRuns)).AtMost(mostPointsPerRun).AtLeast(1))
	b.Launch(code.Grid{Name: name, Groups: workers.CeilDiv(size.Mul(perThread)), GroupSize: size}, func() {
		b.Either(isScalarCPU(), workersOnCPU(b, points, workers, perThread, perRun), workersOnGPU(b, points, workers), func(at []Value) {
			body(at[0], points.point(b, at[1]))
		})
	})
}

// workersOnGPU makes each thread a worker, with a grid-stride loop. It visits the numbers
// of the worker and the point.
func workersOnGPU(b *Builder, points space, workers Value) build.Nest {
	return func(visit func(at []Value)) {
		worker := b.Let("worker", build.GlobalID())
		b.If(worker.Lt(workers), func() {
			b.For("flat", worker, points.total, workers, func(flat Value) { visit([]Value{worker, flat}) })
		})
	}
}

// workersOnCPU makes each worker an iteration of a loop that can be vectorised. The workers of a thread
// take a run of neighbouring points, perRun each, which a processor can prefetch and shares with no other.
func workersOnCPU(b *Builder, points space, workers, perThread, perRun Value) build.Nest {
	return func(visit func(at []Value)) {
		first := b.Let("first", build.GlobalID().Mul(perThread).Min(workers))
		vectorise := specialiseOn(b, "vectorise", perThread.Ge(build.Int(vectorLanes/2)), false)
		b.If(first.Lt(workers), func() {
			mine := b.Let("mine", workers.Sub(first).Min(perThread).AtLeast(1))
			b.For("run", within(first.Mul(perRun), points.total), points.total, workers.Mul(perRun), func(run Value) {
				end := b.Let("end", within(run.Add(mine.Mul(perRun)), points.total))
				b.For("start", within(run, end), end, mine, func(start Value) {
					b.ForEach("nth", vectorise, build.Int(0), b.Let("count", end.Sub(start).Min(mine)), build.Int(1), func(nth Value) {
						visit([]Value{first.Add(nth), start.Add(nth)})
					})
				})
			})
		})
	}
}

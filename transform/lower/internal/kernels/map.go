package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// runsOfCore is how many groups a core should get of a map, whose points may
	// differ widely in cost.
	runsOfCore = 128
	// longestRun bounds the points of a group on a CPU.
	longestRun = 1 << 14
	// workerRun is how many workers share a group on a CPU. They take neighbouring points.
	workerRun = 16
)

// Map runs body at each point of a space. A GPU has a thread for each point, and
// on a CPU a group loops over a run of them.
func Map(b *code.Builder, name string, sizes []Value, body func(index []Value)) {
	mapPoints(b, name, newSpace(b, sizes...), 0, body)
}

// runs divides rows into pieces, of which each group takes a batch: one piece of a
// long row, or several short rows.
type runs struct {
	rows
	// piece is the length of a piece, and ofRow and count are how many there are.
	piece, ofRow, count, batch Value
}

func planRuns(b *code.Builder, points space, size Value) runs {
	r := runs{rows: points.rows(isCPU())}
	r.count, r.length = b.Var("pieces", points.total), b.Let("row_length", r.length)
	r.piece, r.ofRow, r.batch = b.Var("piece", build.Int(1)), b.Var("pieces_of_row", build.Int(1)), b.Var("batch", size)
	b.If(isCPU().And(points.total.Gt(build.Int(0))), func() {
		// Whole vectors, unless that would leave a core idle.
		vector := b.Let("vector", size.AtLeast(vectorLanes).Min(points.total.CeilDiv(cores())))
		grain := b.Let("grain", points.total.CeilDiv(cores().Times(runsOfCore)).AtMost(longestRun).CeilDiv(vector).Mul(vector))
		b.Set(r.piece, grain.Min(r.length))
		b.Set(r.ofRow, r.length.CeilDiv(r.piece))
		b.Set(r.count, r.rows.count.Mul(r.ofRow))
		b.Set(r.batch, grain.Quot(r.piece))
	})
	return r
}

// mapPoints is Map for a kernel that copies pointBytes at each point, if any.
//
// On a GPU a piece is a point and a batch has one for each thread, so both loops
// vanish. More points than a grid can hold take several launches.
func mapPoints(b *code.Builder, name string, points space, pointBytes int64, body func(index []Value)) {
	size := groupSize(b, name, preferredGroup())
	r := planRuns(b, points, size)
	most := r.batch.Times(maxGroups)
	b.For("first", build.Int(0), r.count, most, func(first Value) {
		grid := code.Grid{Name: name, Groups: r.count.Sub(first).Min(most).CeilDiv(r.batch), GroupSize: size}
		if pointBytes > 0 {
			grid.CopiedBytes = first.Eq(build.Int(0)).Select(points.total.Times(pointBytes), build.Int(0))
		}
		b.Launch(grid, func() {
			cpu, split := isCPU(), r.isSplit(b)
			start := b.Let("start", first.Add(build.GroupID().Mul(r.batch)))
			b.Repeat("turn", split.Select(r.count.Sub(start).Min(r.batch), build.Int(1)), func(turn Value) {
				piece := b.Let("piece", start.Add(turn).Bits())
				row := b.Let("row", piece.Quot(r.ofRow.Bits()).To(prim.I64))
				from := b.Let("from", split.Select(piece.Rem(r.ofRow.Bits()), piece).To(prim.I64).Mul(r.piece))
				// The bounds are in the row, which the specialiser is shown.
				from = b.Let("from", from.Min(r.length))
				to := b.Let("to", cpu.Select(from.Add(r.piece).Min(r.length), build.Int(1)))
				step := build.GroupSize().To(prim.I64)
				b.ForEach("i", cpu, cpu.Select(from.Add(me()), build.Int(0)), to, step, func(i Value) {
					i = b.Let("flat", cpu.Select(i, first.Add(build.GlobalID())))
					b.If(cpu.Or(i.Lt(points.total)), func() { body(r.point(b, split, row, i)) })
				})
			})
		})
	})
}

// MapByWorkers runs body at each point of a space, on only so many threads. It
// tells body which of them it is on. On a CPU that runs plain code a worker is a
// trip of a loop instead, and there are few, so that their arrays stay in the cache.
func MapByWorkers(b *code.Builder, name string, sizes []Value, workers Value, body func(worker Value, index []Value)) {
	points := newSpace(b, sizes...)
	size := groupSize(b, name, preferredGroup())
	most := runsPlainCode().Select(cpuGroups().Times(workerRun), size.Times(maxGroups))
	threads := b.Let("threads", workers.Min(points.total).Min(most))
	run := b.Let("run", runsPlainCode().Select(threads.Quot(cores().Mul(size)).AtMost(workerRun).AtLeast(1), build.Int(1)))
	b.Launch(code.Grid{Name: name, Groups: threads.CeilDiv(size.Mul(run)), GroupSize: size}, func() {
		plain := runsPlainCode()
		first := b.Let("first", plain.Select(build.GlobalID().Mul(run).Min(threads), build.GlobalID()))
		lanes := decided(b, "lanes", run.Ge(build.Int(vectorLanes/2)))
		b.If(first.Lt(threads), func() {
			b.For("start", first, points.total, threads, func(start Value) {
				count := b.Let("count", plain.Select(threads.Sub(first).Min(points.total.Sub(start)).Min(run), build.Int(1)))
				b.ForEach("place", lanes, build.Int(0), count, build.Int(1), func(place Value) {
					body(b.Let("worker", first.Add(place)), points.point(b, start.Add(place)))
				})
			})
		})
	})
}

package kernels

import (
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Map runs body at each point of a space, with a thread for each.
func Map(b *code.Builder, name string, sizes []Value, body func(index []Value)) {
	mapPoints(b, name, newSpace(b, sizes...), 0, body)
}

// mapPoints is Map for a kernel that copies pointBytes at each point, if any.
// More points than a grid can hold take several launches rather than a loop in
// the kernel, which would keep CPU drivers from vectorising across threads.
func mapPoints(b *code.Builder, name string, points space, pointBytes int64, body func(index []Value)) {
	size := groupSize(b, name, code.Int(defaultGroupSize))
	most := size.Times(maxGroups)
	b.For("first", code.Int(0), points.total, most, func(first Value) {
		count := points.total.Sub(first).Min(most)
		grid := code.Grid{Name: name, Groups: count.CeilDiv(size), GroupSize: size}
		if pointBytes > 0 {
			grid.CopiedBytes = count.Times(pointBytes)
		}
		b.Launch(grid, func() {
			flat := b.Let("flat", first.Add(code.GlobalID()))
			b.If(flat.Lt(points.total), func() { body(points.point(b, flat)) })
		})
	})
}

// MapByWorkers runs body at each point of a space, on only so many threads. It
// tells body which of them it is on.
func MapByWorkers(b *code.Builder, name string, sizes []Value, workers Value, body func(worker Value, index []Value)) {
	points := newSpace(b, sizes...)
	size := groupSize(b, name, code.Int(defaultGroupSize))
	threads := b.Let("threads", workers.Min(points.total).Min(size.Times(maxGroups)))
	b.Launch(code.Grid{Name: name, Groups: threads.CeilDiv(size), GroupSize: size}, func() {
		worker := b.Let("worker", code.GlobalID())
		b.If(worker.Lt(threads), func() {
			b.For("flat", worker, points.total, threads, func(flat Value) { body(worker, points.point(b, flat)) })
		})
	})
}

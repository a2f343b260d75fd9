package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// stretch is the indices that a thread visits: from, from+step and so on, below to.
type stretch struct{ from, to, step Value }

func contiguous(from, to Value) stretch { return stretch{from, to, build.IntOf(from.Type, 1)} }

// shareOf returns one thread's share of the range from start to end, which the threads
// numbered by lane, of lanes in all, cover with up to chunk elements each. Interleaved
// shares coalesce on a GPU; contiguous ones keep the order, and suit the cache of a CPU.
// Both ends are bounded, so that the specialiser can count in 32 bits.
func shareOf(b *code.Builder, interleaved, start, end, lane, lanes, chunk Value) stretch {
	from := b.Let("from", start.Add(interleaved.Select(lane, lane.Mul(chunk))).Min(end))
	return stretch{
		from: from,
		to:   b.Let("to", interleaved.Select(end, from.Add(chunk).Min(end))),
		step: b.Let("step", interleaved.Select(lanes, build.IntOf(lanes.Type, 1))),
	}
}

func (r stretch) each(b *code.Builder, visit func(i Value)) { b.For("i", r.from, r.to, r.step, visit) }

// blocks visits the first index of each whole block of size indices, and returns
// the indices that are left.
func (r stretch) blocks(b *code.Builder, size Value, visit func(first Value)) stretch {
	size = size.To(r.from.Type)
	rest, step := b.Var("rest", r.from), b.Let("block_step", r.step.Mul(size))
	b.For("first", r.from, b.Let("last_first", r.to.Sub(step).Add(r.step)), step, func(first Value) {
		visit(first)
		b.Set(rest, first.Add(step))
	})
	return stretch{rest, r.to, r.step}
}

// unrolled visits the indices of the whole blocks, whose size is a constant of the
// kernel, and returns those that are left. With no test between the indices of a
// block, a driver can start all their loads at once.
func (r stretch) unrolled(b *code.Builder, size Value, visit func(i Value)) stretch {
	return r.blocks(b, size, func(first Value) {
		b.RepeatUnrolled("place", size.To(first.Type), true, func(place Value) { visit(b.Let("i", first.Add(place.Mul(r.step)))) })
	})
}

package kernels

import "github.com/futhgo/futhgo/ir/imp/build"

// indexRange is the indices that a thread visits: from, from+step and so on, below to.
type indexRange struct{ from, to, step Value }

func contiguous(from, to Value) indexRange { return indexRange{from, to, build.IntOf(from.Type, 1)} }

// within returns an index that is from zero up to an end already. It tells the specialiser so, which can then count in 32 bits.
func within(index, end Value) Value { return index.Min(end).AtLeast(0) }

// shareOf returns one thread's share of the range from start to end, which the threads
// numbered by lane, of lanes in all, cover with up to chunk elements each. Interleaved
// shares coalesce on a GPU; contiguous ones keep the order, and suit the cache of a CPU.
// Both ends are bounded, so that the specialiser can count in 32 bits.
func shareOf(b *Builder, interleaved, start, end, lane, lanes, chunk Value) indexRange {
	from := b.Let("from", start.Add(interleaved.Select(lane, lane.Mul(chunk))).Min(end))
	return indexRange{
		from: from,
		to:   b.Let("to", interleaved.Select(end, from.Add(chunk).Min(end))),
		step: b.Let("step", interleaved.Select(lanes, build.IntOf(lanes.Type, 1))),
	}
}

func (r indexRange) each(b *Builder, visit func(i Value)) { b.For("i", r.from, r.to, r.step, visit) }

// blocks strip-mines the range, where wanted holds. It visits the first index of each whole
// block of size indices, and returns the indices that are left.
func (r indexRange) blocks(b *Builder, wanted, size Value, visit func(first Value)) indexRange {
	if wanted.Is(0) {
		return r
	}
	rest := b.Var("rest", r.from)
	b.If(wanted, func() {
		step := b.Let("block_step", r.step.Mul(size.To(r.from.Type)))
		b.For("first", r.from, b.Let("last_first", r.to.Sub(step).Add(r.step)), step, func(first Value) {
			visit(first)
			b.Set(rest, first.Add(step))
		})
	})
	return indexRange{rest, r.to, r.step}
}

// eachUnrolled is each, but unrolled by a factor where wanted holds. Both are constants of the
// kernel. With no test between the indices of a block, a driver can start all their loads at once.
func (r indexRange) eachUnrolled(b *Builder, wanted, factor Value, visit func(i Value)) {
	r.blocks(b, wanted, factor, func(first Value) {
		b.RepeatUnrolled("nth", factor.To(first.Type), true, func(nth Value) { visit(b.Let("i", first.Add(nth.Mul(r.step)))) })
	}).each(b, visit)
}

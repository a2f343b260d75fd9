package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// segments lay the elements of all points of a space end to end. They take memory
// for each point, and next to none for each element.
type segments struct {
	of    *space
	count ir.Poly
	total ir.Atom
	// width is the count, if all points agree on it.
	width ir.Atom
	// ends is otherwise the inclusive scan of the counts, and firsts has the segment
	// in which each stretch of elements starts.
	ends, firsts ir.Atom
}

// count emits the number of elements in a shape. A size can be negative where a
// check is about to fail.
func (f *flattener) count(shape []ir.Atom) ir.Atom { return f.b.Poly(ir.Product(f.clamped(shape)...)) }

// clamped emits a shape with zero for each negative size.
func (f *flattener) clamped(shape []ir.Atom) []ir.Atom {
	sizes := make([]ir.Atom, len(shape))
	for i, size := range shape {
		if n, constant := size.Int(); constant {
			sizes[i] = ir.Int(max(n, 0))
		} else {
			sizes[i] = f.b.Apply(prim.Max, ir.Int(0), size)
		}
	}
	return sizes
}

// tooMany is more elements than any device holds. Counts of memory stop there, so that
// asking for too much is an error and never wraps around to a small block.
const tooMany = 1 << 60

// cappedCount is like count, but at most tooMany.
func (f *flattener) cappedCount(shape []ir.Atom) ir.Atom {
	b, count := f.b, f.count(shape)
	if len(shape) < 2 {
		return b.Apply(prim.Min, count, ir.Int(tooMany))
	}
	roughly := func(n ir.Atom) ir.Atom { return b.Convert(prim.F32, b.Apply(prim.Max, ir.Int(0), n)) }
	product := roughly(shape[0])
	for _, size := range shape[1:] {
		product = b.Apply(prim.Mul, product, roughly(size))
	}
	return b.Apply(prim.Select, b.Apply(prim.Le, roughly(ir.Int(tooMany)), product), ir.Int(tooMany), count)
}

// cappedSum adds two capped counts.
func (f *flattener) cappedSum(x, y ir.Atom) ir.Atom {
	return f.b.Apply(prim.Min, f.b.Apply(prim.Add, x, y), ir.Int(tooMany))
}

// layout returns the segments for an array of this shape at each point of s.
func (f *flattener) layout(s *space, shape []ir.Atom) *segments {
	measured := f.measure(s, shape)
	if !measured.ends.IsVar() || measured.firsts.IsVar() {
		return measured
	}
	g := *measured
	if f.sharesRoutines {
		g.firsts = f.routine("segment_table", s.size, g.ends, func(f *flattener, ends ir.Atom) []ir.Atom {
			return f.firsts(ends, f.before(ends, f.length(ends)))
		})[1]
	} else {
		g.firsts = f.firsts(g.ends, g.total)[1]
	}
	s.layouts = slices.Insert(s.layouts, 0, &g)
	return &g
}

// measure is layout without firsts, whose work grows with the elements.
func (f *flattener) measure(s *space, shape []ir.Atom) *segments {
	count := ir.Product(shape...)
	for same := s; same != nil && same.index == s.index; same = same.parent {
		if at := slices.IndexFunc(same.layouts, func(g *segments) bool { return g.count.Same(count) }); at >= 0 {
			return same.layouts[at]
		}
	}
	g := &segments{of: s, count: count}
	s.layouts = append(s.layouts, g)
	if !f.AnyVaries(shape...) {
		g.width = f.count(shape)
		g.total = f.cappedCount(append(slices.Clip(shape), s.size))
		return g
	}
	size := shape[0]
	if len(shape) > 1 {
		size = f.derive(func() ir.Atom { return f.cappedCount(shape) })
	}
	g.ends = f.bookkeep("segment_ends", s, size, (*flattener).ends)[0]
	g.total = f.start(g, s.size)
	return g
}

// ends emits the inclusive scan of a size.
func (f *flattener) ends(s *space, size ir.Atom) []ir.Atom {
	sum := f.b.Operator([]ir.Atom{ir.Int(0)}, false, func(left, right []ir.Atom) []ir.Atom { return []ir.Atom{f.cappedSum(left[0], right[0])} })
	return f.scan(s, []*ir.Operator{sum}, func() []ir.Atom { return []ir.Atom{f.cappedCount([]ir.Atom{size})} })
}

// firsts emits the number of stretches, and the segment in which each starts.
func (f *flattener) firsts(ends, total ir.Atom) []ir.Atom {
	b := f.b
	last := b.Apply(prim.Sub, total, ir.Int(1))
	stretches := b.Apply(prim.Select, b.Apply(prim.Lt, last, ir.Int(0)), ir.Int(0),
		b.Apply(prim.Add, b.Apply(prim.Quot, last, ir.Int(f.stretch)), ir.Int(2)))
	return []ir.Atom{stretches, b.Tabulate(stretches, func(stretch ir.Atom) []ir.Atom {
		element := b.Apply(prim.Min, b.Apply(prim.Mul, stretch, ir.Int(f.stretch)), last)
		return []ir.Atom{f.search(ends, element, ir.Int(0), b.Apply(prim.Sub, f.length(ends), ir.Int(1)))}
	})[0]}
}

// start emits the number of elements before segment i, which may be one past the last.
func (f *flattener) start(g *segments, i ir.Atom) ir.Atom {
	if !g.ends.IsVar() {
		return f.b.Apply(prim.Mul, i, g.width)
	}
	return f.before(g.ends, i)
}

// before emits element i of the exclusive scan that goes with an inclusive one.
func (f *flattener) before(sums, i ir.Atom) ir.Atom {
	return f.b.When(f.b.Apply(prim.Lt, ir.Int(0), i), func() []ir.Atom {
		return []ir.Atom{f.b.At(sums, f.b.Apply(prim.Sub, i, ir.Int(1)))}
	}, []ir.Atom{ir.Int(0)})[0]
}

// search emits a binary search for the segment of an element, from low to high inclusive.
func (f *flattener) search(ends, element, low, high ir.Atom) ir.Atom {
	b := f.b
	return b.While([]ir.Atom{b.Apply(prim.Lt, low, high), low, high}, func(state []ir.Atom) []ir.Atom {
		low, high := state[1], state[2]
		middle := b.Apply(prim.Shr, b.Apply(prim.Add, low, high), ir.Int(1))
		earlier := b.Apply(prim.Lt, element, b.At(ends, middle))
		low, high = b.Apply(prim.Select, earlier, low, b.Apply(prim.Add, middle, ir.Int(1))), b.Apply(prim.Select, earlier, middle, high)
		return []ir.Atom{b.Apply(prim.Lt, low, high), low, high}
	})[1]
}

// elements makes the space of all the elements, and returns each one's position
// in its segment.
func (f *flattener) elements(s *space, g *segments) (inner *space, position ir.Atom) {
	b := f.b
	inner = f.child(s, g.total, func(k ir.Atom) ir.Atom {
		if !g.ends.IsVar() {
			return b.Apply(prim.Quot, k, g.width)
		}
		stretch := b.Apply(prim.Quot, k, ir.Int(f.stretch))
		return f.search(g.ends, k, b.At(g.firsts, stretch), b.At(g.firsts, b.Apply(prim.Add, stretch, ir.Int(1))))
	})
	return inner, f.derive(func() ir.Atom { return b.Apply(prim.Sub, ir.Var(inner.index), f.start(g, ir.Var(s.index))) })
}

// along makes the space of an inner construct, and defines the index of its axis.
func (f *flattener) along(s *space, axis ir.Axis) (*space, *segments) {
	g := f.layout(s, []ir.Atom{axis.Size})
	inner, position := f.elements(s, g)
	f.define(axis.Index, func() ir.Atom { return position })
	return inner, g
}

// ravel emits the row-major position of the first element that has these leading indices.
func (f *flattener) ravel(offset ir.Atom, indices, shape []ir.Atom) ir.Atom {
	position := ir.PolyOf(offset)
	for d, index := range indices {
		position = position.Add(ir.PolyOf(index).Mul(ir.Product(shape[d+1:]...)))
	}
	return f.b.Poly(position)
}

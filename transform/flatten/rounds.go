package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// round is the state of a loop of the host in which each trip finishes some points.
type round struct {
	// count points are still running, and have done trips. Their numbers are in points.
	more, count, points, trips ir.Atom
	running                    bundle
	// finished has the results so far, for all points. Its vectors have room to
	// spare, and used says how much of each is filled.
	finished bundle
	used     []ir.Atom
}

func (r round) atoms() []ir.Atom {
	return slices.Concat([]ir.Atom{r.more, r.count, r.points, r.trips}, r.running, r.finished, r.used)
}

func (f *flattener) declareRound(s *space, state, results []ir.Param, init bundle) (r round, binders []ir.Param) {
	b := f.b
	r.more, r.count, r.trips = b.Param("more", flag).Atom(), b.Param("running", i64).Atom(), b.Param("trips", i64).Atom()
	r.points = b.Param("points", ir.ArrayOf(i64, r.count)).Atom()
	r.running, r.finished = ir.Atoms(f.carriersLike(r.count, state, init)), ir.Atoms(f.carriers(s.size, results))
	for range results {
		r.used = append(r.used, b.Param("used", i64).Atom())
	}
	return r, list.Map(ir.NamesOf(r.atoms()), b.Lookup)
}

// rounds repeats a step over the points of s that are still running, which have this
// state, until it leaves none. It returns the results that the steps have retired, and
// then the vectors that stay.
func (f *flattener) rounds(s *space, state, results []ir.Param, init bundle, step func(active *space, now round) (next round, left *space)) bundle {
	b := f.b
	first := round{
		more: b.Apply(prim.Lt, ir.Int(0), s.size), count: s.size, trips: ir.Int(0), running: init,
		points:   b.Let("points", ir.ArrayOf(i64, s.size), &ir.Iota{Start: ir.Int(0), Stride: ir.Int(1)}),
		finished: f.blank(s.size, results), used: slices.Repeat([]ir.Atom{ir.Int(0)}, len(results)),
	}
	now, during := f.declareRound(s, state, results, init)
	last, after := f.declareRound(s, state, results, init)
	b.Bind(after, &ir.While{Init: first.atoms(), State: during, Body: b.Body(func() []ir.Atom {
		next, left := step(f.child(s, now.count, func(k ir.Atom) ir.Atom { return b.At(now.points, k) }), now)
		next.more, next.count = b.Apply(prim.Lt, ir.Int(0), left.size), left.size
		next.points = f.column(left, func() ir.Atom { return ir.Var(s.index) })
		return next.atoms()
	})})
	return append(last.finished, last.running.tail(state)...)
}

// retire adds the values of the points of done to the results for s.
func (f *flattener) retire(s, done *space, results []ir.Param, values []ir.Atom, now round) (next bundle, nextUsed []ir.Atom) {
	b := f.b
	var columns []ir.Atom
	values, vectors, used, nextUsed := slices.Clone(values), make([]ir.Atom, len(values)), now.used, slices.Clone(now.used)
	now.finished.each(results, func(i int, data, column ir.Atom) {
		if columns = append(columns, column); data.IsVar() {
			at := f.copyOf(done, values[i])
			vectors[i], nextUsed[i] = f.appended(data, used[i], at.data)
			values[i] = f.derive(func() ir.Atom { return b.Apply(prim.Add, used[i], at.offset) })
		}
	})
	if len(columns) == 0 {
		return nil, nil
	}
	for i, column := range f.write(done, into(columns...), func() []ir.Atom { return append([]ir.Atom{ir.Var(s.index)}, values...) }) {
		next = f.with(next, vectors[i], column)
	}
	return next, nextUsed
}

// appended writes more after the used part of a vector, which doubles when it is full.
func (f *flattener) appended(vector, used, more ir.Atom) (grown, nowUsed ir.Atom) {
	b, room := f.b, f.length(vector)
	nowUsed = b.Apply(prim.Add, used, f.length(more))
	size := b.Param("room", i64)
	roomy := b.Param("", ir.ArrayOf(b.TypeOf(vector).Row(), size.Atom()))
	b.Bind([]ir.Param{size, roomy}, &ir.If{
		Cond: b.Apply(prim.Le, nowUsed, room),
		Then: &ir.Body{Results: []ir.Atom{room, vector}},
		Else: b.Body(func() []ir.Atom {
			larger, filled := b.Apply(prim.Max, nowUsed, b.Apply(prim.Add, room, room)), ir.Span(ir.Int(0), used, ir.Int(1))
			empty := b.Let("", ir.ArrayOf(roomy.Type.Row(), larger), &ir.Scratch{})
			return []ir.Atom{larger, b.Update(empty, []ir.DimIndex{filled}, b.Index(vector, filled))}
		}),
	})
	return b.Update(roomy.Atom(), []ir.DimIndex{ir.Span(used, f.length(more), ir.Int(1))}, more), nowUsed
}

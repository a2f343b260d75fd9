package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// partition is the points of a space for which a condition holds, and the others.
type partition struct {
	yes, no *space
	// position emits where a point is among the first and then the second.
	position func() ir.Atom
}

func (f *flattener) partition(s *space, cond ir.Atom) partition {
	b, i := f.b, ir.Var(s.index)
	ranks := f.scan(s, f.operator(prim.Add, ir.Int(0)), func() []ir.Atom { return []ir.Atom{b.Convert(prim.I64, cond)} })[0]
	count := f.before(ranks, s.size)
	position := func() ir.Atom {
		rank := b.Index(ranks, ir.At(i))
		return b.Apply(prim.Select, cond, b.Apply(prim.Sub, rank, ir.Int(1)), b.Apply(prim.Add, count, b.Apply(prim.Sub, i, rank)))
	}
	order := f.write(s, into(b.Let("order", ir.ArrayOf(i64, s.size), &ir.Scratch{})), func() []ir.Atom { return []ir.Atom{position(), i} })[0]
	return partition{
		yes:      f.child(s, count, func(k ir.Atom) ir.Atom { return b.Index(order, ir.At(k)) }),
		no:       f.child(s, b.Apply(prim.Sub, s.size, count), func(k ir.Atom) ir.Atom { return b.Index(order, ir.At(b.Apply(prim.Add, count, k))) }),
		position: position,
	}
}

// bundled runs a body in s, and bundles its results for params.
func (f *flattener) bundled(s *space, body *ir.Body, params []ir.Param, holdFor func(ir.Param) hold) bundle {
	f.distribute(s, body)
	return f.pack(s, params, body.Results, holdFor)
}

// hostBranch emits a branch between two bundles over s.
func (f *flattener) hostBranch(s *space, params []ir.Param, cond ir.Atom, then, otherwise func() []ir.Atom) bundle {
	results := f.carriers(s.size, params)
	f.b.Bind(results, &ir.If{Cond: cond, Then: f.b.Body(then), Else: f.b.Body(otherwise)})
	return ir.Atoms(results)
}

// branch runs each arm over the points that take it.
func (f *flattener) branch(s *space, stm *ir.Stm, e *ir.If) {
	if !f.varies(e.Cond.Name) {
		arm := func(body *ir.Body) func() []ir.Atom {
			return func() []ir.Atom { return f.bundled(s.again(), body, stm.Results, f.holdFor) }
		}
		f.unpack(s, stm.Results, f.hostBranch(s, stm.Results, e.Cond, arm(e.Then), arm(e.Else)), f.holdFor)
		return
	}
	// The results are compact, or else a loop around the branch would pile up dead data.
	p := f.partition(s, e.Cond)
	then := f.bundled(p.yes, e.Then, stm.Results, always(compact))
	both := f.join(s.size, stm.Results, then, f.bundled(p.no, e.Else, stm.Results, always(compact)))
	f.unpack(s, stm.Results, f.gather(s, stm.Results, both, p.position), always(owned))
}

// loop runs a For or While on the host, with the points inside it.
func (f *flattener) loop(s *space, stm *ir.Stm) {
	init, state, _ := ir.LoopOf(stm.Exp)
	packed := f.pack(s, state, init, f.holdFor)
	if e, ok := stm.Exp.(*ir.For); ok && !f.varies(e.Trips.Name) {
		packed = f.inStep(s, e, ir.Int(0), f.b.Convert(prim.I64, e.Trips), packed)
	} else {
		packed = f.dwindling(s, stm.Exp, packed)
	}
	f.unpack(s, stm.Results, packed, f.holdFor)
}

// trip emits one trip of a loop for all points of s.
func (f *flattener) trip(s *space, loop ir.Exp, packed bundle) bundle {
	_, state, body := ir.LoopOf(loop)
	s = s.again()
	f.unpack(s, state, packed, f.holdFor)
	return f.bundled(s, body, state, f.holdFor)
}

// inStep takes all points of s through the trips from first to end.
func (f *flattener) inStep(s *space, e *ir.For, first, end ir.Atom, packed bundle) bundle {
	b := f.b
	axis, state, results := b.Axis(b.Apply(prim.Sub, end, first)), f.carriers(s.size, e.State), f.carriers(s.size, e.State)
	b.Bind(results, &ir.For{Init: packed, Trips: axis.Size, Index: axis.Index, State: state, Body: b.Body(func() []ir.Atom {
		b.Bind([]ir.Param{e.Index}, &ir.Identity{Value: b.Convert(e.Index.Type.Elem, b.Apply(prim.Add, first, axis.Index.Atom()))})
		return f.trip(s, e, ir.Atoms(state))
	})})
	return ir.Atoms(results)
}

// goesOn emits a point's condition in the bundled state of a While.
func (f *flattener) goesOn(s *space, e *ir.While, packed bundle) (cond ir.Atom) {
	packed.each(e.State, func(i int, _, column ir.Atom) {
		if i == e.Cond {
			cond = f.b.Index(column, ir.At(ir.Var(s.index)))
		}
	})
	return cond
}

// whileAll runs a While until it ends for some point of s, which has one.
func (f *flattener) whileAll(s *space, e *ir.While, packed bundle) bundle {
	b := f.b
	checked := func(packed bundle) []ir.Atom {
		return append([]ir.Atom{f.reduce(s, prim.And, ir.Bool(true), func() ir.Atom { return f.goesOn(s, e, packed) })}, packed...)
	}
	binders := func() []ir.Param { return append([]ir.Param{b.Param("all", flag)}, f.carriers(s.size, e.State)...) }
	init, state, results := checked(packed), binders(), binders()
	b.Bind(results, &ir.While{Init: init, State: state, Body: b.Body(func() []ir.Atom { return checked(f.trip(s, e, ir.Atoms(state[1:]))) })})
	return ir.Atoms(results[1:])
}

// round is the state of the host between the times when some points leave a loop.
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

func (f *flattener) declareRound(s *space, state []ir.Param) (r round, binders []ir.Param) {
	b := f.b
	r.more, r.count, r.trips = b.Param("more", flag).Atom(), b.Param("running", i64).Atom(), b.Param("trips", i64).Atom()
	r.points = b.Param("points", ir.ArrayOf(i64, r.count)).Atom()
	r.running, r.finished = ir.Atoms(f.carriers(r.count, state)), ir.Atoms(f.carriers(s.size, state))
	for range state {
		r.used = append(r.used, b.Param("used", i64).Atom())
	}
	for _, a := range r.atoms() {
		binders = append(binders, b.Lookup(a.Name))
	}
	return r, binders
}

// dwindling runs a loop that ends at different times for different points. Each
// round runs it until some are done, and sets those aside, so the work of a trip
// is in proportion to the points that take it.
func (f *flattener) dwindling(s *space, loop ir.Exp, packed bundle) bundle {
	b := f.b
	_, state, _ := ir.LoopOf(loop)
	first := round{
		more: b.Apply(prim.Lt, ir.Int(0), s.size), count: s.size, trips: ir.Int(0), running: packed,
		points:   b.Let("points", ir.ArrayOf(i64, s.size), &ir.Iota{Start: ir.Int(0), Stride: ir.Int(1)}),
		finished: f.blank(s.size, state), used: slices.Repeat([]ir.Atom{ir.Int(0)}, len(state)),
	}
	now, binders := f.declareRound(s, state)
	last, results := f.declareRound(s, state)
	b.Bind(results, &ir.While{Init: first.atoms(), State: binders, Body: b.Body(func() []ir.Atom {
		active := f.child(s, now.count, func(k ir.Atom) ir.Atom { return b.Index(now.points, ir.At(k)) })
		next := now
		var cond ir.Atom
		if e, ok := loop.(*ir.For); ok {
			trips := f.derive(func() ir.Atom { return b.Convert(prim.I64, e.Trips) })
			fewest := f.reduce(active, prim.Min, ir.Int(largest), func() ir.Atom { return trips })
			next.trips = b.Apply(prim.Max, now.trips, fewest)
			next.running = f.inStep(active, e, now.trips, next.trips, now.running)
			cond = f.deriveFlag(func() ir.Atom { return b.Apply(prim.Lt, next.trips, trips) })
		} else {
			next.running = f.whileAll(active, loop.(*ir.While), now.running)
			cond = f.deriveFlag(func() ir.Atom { return f.goesOn(active, loop.(*ir.While), next.running) })
		}
		p, own := f.partition(active, cond), f.fresh(state)
		f.unpack(active, own, next.running, always(shared))
		next.finished, next.used = f.retire(s, p.no, own, now.finished, now.used)
		next.more, next.count = b.Apply(prim.Lt, ir.Int(0), p.yes.size), p.yes.size
		next.points = f.column(p.yes, func() ir.Atom { return ir.Var(s.index) })
		next.running = f.gather(p.yes, state, next.running, func() ir.Atom { return ir.Var(active.index) })
		return next.atoms()
	})})
	return last.finished
}

const largest = 1<<63 - 1

func (f *flattener) deriveFlag(value func() ir.Atom) ir.Atom {
	p := f.b.Param("", flag)
	f.define(p, value)
	return p.Atom()
}

// retire adds the state of the points of done to the results for s.
func (f *flattener) retire(s, done *space, state []ir.Param, finished bundle, used []ir.Atom) (next bundle, nextUsed []ir.Atom) {
	b := f.b
	var columns []ir.Atom
	values, vectors, nextUsed := ir.Atoms(state), make([]ir.Atom, len(state)), slices.Clone(used)
	finished.each(state, func(i int, data, column ir.Atom) {
		if columns = append(columns, column); data.IsVar() {
			at := f.copyOf(done, values[i])
			vectors[i], nextUsed[i] = f.appended(data, used[i], at.data)
			values[i] = f.derive(func() ir.Atom { return b.Apply(prim.Add, used[i], at.offset) })
		}
	})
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
			return []ir.Atom{larger, sequential.Update(b, empty, []ir.DimIndex{filled}, b.Index(vector, filled))}
		}),
	})
	return sequential.Update(b, roomy.Atom(), []ir.DimIndex{ir.Span(used, f.length(more), ir.Int(1))}, more), nowUsed
}

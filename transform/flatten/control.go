package flatten

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// partition is the points of a space for which a condition holds, and the others.
type partition struct {
	yes, no *space
	// position emits where a point is among the first and then the second.
	position func() ir.Atom
}

func (f *flattener) partition(s *space, cond ir.Atom) partition {
	b := f.b
	sorted := f.bookkeep("partition", s, cond, func(f *flattener, s *space, cond ir.Atom) []ir.Atom {
		ranks := f.scan(s, f.operator(prim.Add, ir.Int(0)), func() []ir.Atom { return []ir.Atom{f.b.Convert(prim.I64, cond)} })[0]
		count, order := f.before(ranks, s.size), f.b.Scratch("order", ir.ArrayOf(i64, s.size))
		order = f.write(s, into(order), func() []ir.Atom { return []ir.Atom{f.position(s, cond, ranks, count), ir.Var(s.index)} })[0]
		return []ir.Atom{count, ranks, order}
	})
	count, ranks, order := sorted[0], sorted[1], sorted[2]
	position := func() ir.Atom { return f.position(s, cond, ranks, count) }
	return partition{
		yes:      f.child(s, count, func(k ir.Atom) ir.Atom { return b.At(order, k) }),
		no:       f.child(s, b.Apply(prim.Sub, s.size, count), func(k ir.Atom) ir.Atom { return b.At(order, b.Apply(prim.Add, count, k)) }),
		position: position,
	}
}

// position emits where a point goes in a partition, given the running count of those that go first.
func (f *flattener) position(s *space, cond, ranks, count ir.Atom) ir.Atom {
	b, i := f.b, ir.Var(s.index)
	rank := b.At(ranks, i)
	return b.Apply(prim.Select, cond, b.Apply(prim.Sub, rank, ir.Int(1)), b.Apply(prim.Add, count, b.Apply(prim.Sub, i, rank)))
}

// bundled runs a body in s, and bundles its results for params.
func (f *flattener) bundled(s *space, body *ir.Body, params []ir.Param, holdFor func(ir.Param) hold) bundle {
	f.distribute(s, body)
	return f.pack(s, params, body.Results, holdFor)
}

// hostBranch emits a branch between two bundles for n points.
func (f *flattener) hostBranch(n ir.Atom, params []ir.Param, cond ir.Atom, then, otherwise func() []ir.Atom) bundle {
	return f.b.LetAll(f.carriers(n, params), &ir.If{Cond: cond, Then: f.b.Body(then), Else: f.b.Body(otherwise)})
}

// branch runs each arm over the points that take it.
func (f *flattener) branch(s *space, stm *ir.Stm, e *ir.If) {
	if !f.Varies(e.Cond.Name) {
		arm := func(body *ir.Body) func() []ir.Atom {
			return func() []ir.Atom { return f.bundled(s.again(), body, stm.Results, f.holdFor) }
		}
		f.unpack(s, stm.Results, f.hostBranch(s.size, stm.Results, e.Cond, arm(e.Then), arm(e.Else)), f.holdFor)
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
	if e, ok := stm.Exp.(*ir.For); ok && !f.Varies(e.Trips.Name) {
		trips := f.b.Apply(prim.Select, f.b.Apply(prim.Lt, ir.Int(0), s.size), f.b.Convert(prim.I64, e.Trips), ir.Int(0))
		packed = f.inStep(s, e, ir.Int(0), trips, packed)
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
	return b.LetAll(results, &ir.For{Init: packed, Trips: axis.Size, Index: axis.Index, State: state, Body: b.Body(func() []ir.Atom {
		b.Bind([]ir.Param{e.Index}, &ir.Identity{Value: b.Convert(e.Index.Type.Elem, b.Apply(prim.Add, first, axis.Index.Atom()))})
		return f.trip(s, e, ir.Atoms(state))
	})})
}

// goesOn emits a point's condition in the bundled state of a While.
func (f *flattener) goesOn(s *space, e *ir.While, packed bundle) (cond ir.Atom) {
	packed.each(e.State, func(i int, _, column ir.Atom) {
		if i == e.Cond {
			cond = f.b.At(column, ir.Var(s.index))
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

// dwindling runs a loop that ends at different times for different points. Each
// round runs it until some are done, so the work of a trip is in proportion to the
// points that take it.
func (f *flattener) dwindling(s *space, loop ir.Exp, packed bundle) bundle {
	b := f.b
	_, state, _ := ir.LoopOf(loop)
	return f.rounds(s, state, state, packed, func(active *space, now round) (round, *space) {
		next := now
		var cond ir.Atom
		if e, ok := loop.(*ir.For); ok {
			trips := f.derive(func() ir.Atom { return b.Convert(prim.I64, e.Trips) })
			next.trips = b.Apply(prim.Max, now.trips, f.reduce(active, prim.Min, ir.Int(math.MaxInt64), func() ir.Atom { return trips }))
			next.running = f.inStep(active, e, now.trips, next.trips, now.running)
			cond = f.deriveFlag(func() ir.Atom { return b.Apply(prim.Lt, next.trips, trips) })
		} else {
			next.running = f.whileAll(active, loop.(*ir.While), now.running)
			cond = f.deriveFlag(func() ir.Atom { return f.goesOn(active, loop.(*ir.While), next.running) })
		}
		p, own := f.partition(active, cond), f.fresh(state)
		f.unpack(active, own, next.running, always(shared))
		next.finished, next.used = f.retire(s, p.no, state, ir.Atoms(own), now)
		next.running = f.gather(p.yes, state, next.running, func() ir.Atom { return ir.Var(active.index) })
		return next, p.yes
	})
}

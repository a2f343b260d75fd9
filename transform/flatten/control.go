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
	pass := f.passageOf(stm)
	moving, vectors := ir.Kept(stm.Results, pass.moves), f.takeHomes(s, pass)
	arm := func(s *space, body *ir.Body, holdFor func(ir.Param) hold, vectors []ir.Atom) bundle {
		return f.onLoan(s, body, stm.Results, holdFor, pass, func(stay stay) ir.Name { return stay.source }, vectors)
	}
	if !f.Varies(e.Cond.Name) {
		hosted := func(body *ir.Body) *ir.Body {
			return f.b.Body(func() []ir.Atom { return arm(s.again(), body, f.holdFor, vectors) })
		}
		var packed bundle = f.b.LetAll(append(f.carriers(s.size, moving), f.b.Like(vectors)...), &ir.If{Cond: e.Cond, Then: hosted(e.Then), Else: hosted(e.Else)})
		f.unpack(s, moving, packed, f.holdFor)
		f.leaveHomes(stm, pass, packed.tail(moving))
		return
	}
	f.noteCopies(stm, pass)
	// The results are compact, or else a loop around the branch would pile up dead data.
	p := f.partition(s, e.Cond)
	var then, otherwise bundle
	if len(vectors) == 0 && f.recurses(stm) {
		f.interleave(func() { then = arm(p.yes, e.Then, always(compact), nil) }, func() { otherwise = arm(p.no, e.Else, always(compact), nil) })
	} else {
		then = arm(p.yes, e.Then, always(compact), vectors)
		otherwise = arm(p.no, e.Else, always(compact), then.tail(moving))
	}
	f.unpack(s, moving, f.gather(s, moving, f.join(s.size, moving, then, otherwise), p.position), always(owned))
	f.leaveHomes(stm, pass, otherwise.tail(moving))
}

// hostLoop is a For or While that the host runs, with the points inside it.
type hostLoop struct {
	exp ir.Exp
	passage
	// moving is the state that its bundles have values for.
	moving []ir.Param
}

func (f *flattener) loop(s *space, stm *ir.Stm) {
	init, state, _ := ir.LoopOf(stm.Exp)
	l := hostLoop{exp: stm.Exp, passage: f.passageOf(stm)}
	l.moving = ir.Kept(state, l.moves)
	packed := f.pack(s, l.moving, ir.Kept(init, l.moves), f.holdFor)
	packed = append(packed, f.takeHomes(s, l.passage)...)
	if e, ok := stm.Exp.(*ir.For); ok && !f.Varies(e.Trips.Name) {
		trips := f.b.Apply(prim.Select, f.b.Apply(prim.Lt, ir.Int(0), s.size), f.b.Convert(prim.I64, e.Trips), ir.Int(0))
		packed = f.inStep(s, l, ir.Int(0), trips, packed)
	} else {
		if f.repeats {
			f.note(stm, "waits for its slowest point each time that it runs, so its launches may outgrow the depth")
		}
		packed = f.dwindling(s, l, packed)
	}
	f.unpack(s, ir.Kept(stm.Results, l.moves), packed, f.holdFor)
	f.leaveHomes(stm, l.passage, packed.tail(l.moving))
}

// trip emits one trip of a loop for all points of s.
func (f *flattener) trip(s *space, l hostLoop, packed bundle) bundle {
	defer func(outer bool) { f.repeats = outer }(f.repeats)
	_, state, body := ir.LoopOf(l.exp)
	s, f.repeats = s.again(), true
	f.unpack(s, l.moving, packed, f.holdFor)
	return f.onLoan(s, body, state, f.holdFor, l.passage, func(stay stay) ir.Name { return state[stay.result].Name }, packed.tail(l.moving))
}

// inStep takes all points of s through the trips of a For from first to end.
func (f *flattener) inStep(s *space, l hostLoop, first, end ir.Atom, packed bundle) bundle {
	b, index := f.b, l.exp.(*ir.For).Index
	axis, state, results := b.Axis(b.Apply(prim.Sub, end, first)), f.carriersLike(s.size, l.moving, packed), f.carriersLike(s.size, l.moving, packed)
	return b.LetAll(results, &ir.For{Init: packed, Trips: axis.Size, Index: axis.Index, State: state, Body: b.Body(func() []ir.Atom {
		b.Bind([]ir.Param{index}, &ir.Identity{Value: b.Convert(index.Type.Elem, b.Apply(prim.Add, first, axis.Index.Atom()))})
		return f.trip(s, l, ir.Atoms(state))
	})})
}

// goesOn emits a point's condition in the bundled state of a While.
func (f *flattener) goesOn(s *space, l hostLoop, packed bundle) (cond ir.Atom) {
	e := l.exp.(*ir.While)
	packed.each(l.moving, func(i int, _, column ir.Atom) {
		if l.moving[i].Name == e.State[e.Cond].Name {
			cond = f.b.At(column, ir.Var(s.index))
		}
	})
	return cond
}

// whileAll runs a While until it ends for some point of s, which has one.
func (f *flattener) whileAll(s *space, l hostLoop, packed bundle) bundle {
	b := f.b
	checked := func(packed bundle) []ir.Atom {
		return append([]ir.Atom{f.reduce(s, prim.And, ir.Bool(true), func() ir.Atom { return f.goesOn(s, l, packed) })}, packed...)
	}
	binders := func() []ir.Param {
		return append([]ir.Param{b.Param("all", flag)}, f.carriersLike(s.size, l.moving, packed)...)
	}
	init, state, results := checked(packed), binders(), binders()
	b.Bind(results, &ir.While{Init: init, State: state, Body: b.Body(func() []ir.Atom { return checked(f.trip(s, l, ir.Atoms(state[1:]))) })})
	return ir.Atoms(results[1:])
}

// dwindling runs a loop that ends at different times for different points. Each
// round runs it until some are done, so the work of a trip is in proportion to the
// points that take it.
func (f *flattener) dwindling(s *space, l hostLoop, packed bundle) bundle {
	b, state := f.b, l.moving
	return f.rounds(s, state, state, packed, func(active *space, now round) (round, *space) {
		next := now
		var cond ir.Atom
		if e, ok := l.exp.(*ir.For); ok {
			trips := f.derive(func() ir.Atom { return b.Convert(prim.I64, e.Trips) })
			next.trips = b.Apply(prim.Max, now.trips, f.reduce(active, prim.Min, ir.Int(math.MaxInt64), func() ir.Atom { return trips }))
			next.running = f.inStep(active, l, now.trips, next.trips, now.running)
			cond = f.deriveFlag(func() ir.Atom { return b.Apply(prim.Lt, next.trips, trips) })
		} else {
			next.running = f.whileAll(active, l, now.running)
			cond = f.deriveFlag(func() ir.Atom { return f.goesOn(active, l, next.running) })
		}
		p, own := f.partition(active, cond), f.fresh(state)
		f.unpack(active, own, next.running, always(shared))
		next.finished, next.used = f.retire(s, p.no, state, ir.Atoms(own), now)
		next.running = append(f.gather(p.yes, state, next.running, func() ir.Atom { return ir.Var(active.index) }), next.running.tail(state)...)
		return next, p.yes
	})
}

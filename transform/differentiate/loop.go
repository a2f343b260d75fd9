package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// pullLoop runs the iterations backwards. The state of that loop is the sizes that vary,
// the arrays that are being restored, the adjoints of the active state, the tops of the
// journals, the adjoints of the free arrays that it borrows, and the sums and arrays of the
// terms that it exports.
func (r *puller) pullLoop(stm *ir.Stm, t *tape, undos []undo, seeds []term) {
	init, state, body := ir.LoopOf(stm.Exp)
	sizes, chains, active := sizesIn(state), list.Positions(t.states, history.undone), r.positions(state)
	carried := slices.Concat(sizes, chains)

	loop := &ir.For{Trips: t.trips, Init: list.Map(ir.Atoms(ir.Permuted(stm.Results, carried)), r.current)}
	for _, i := range active {
		adjoint := r.own(seeds[i], stm.Results[i].Type)
		// A reshape copies an adjoint that came through a transpose. That is better done once,
		// and costs no more than the array did unless an outer loop has it in a chain.
		if t.states[i].reshaped() && !slices.ContainsFunc(undos, func(u undo) bool { return u.position == i }) {
			adjoint = r.Let("", r.TypeOf(adjoint), &ir.Manifest{Array: adjoint.Name, Order: ir.InOrder(state[i].Type.Rank())})
		}
		loop.Init = append(loop.Init, adjoint)
	}
	var tops []ir.Atom
	for _, i := range chains {
		tops = append(tops, t.states[i].end.tops()...)
	}
	loop.Init = append(loop.Init, tops...)
	// binders describes the state or the results, up to the borrowed adjoints.
	binders := func() []ir.Param {
		subst := map[ir.Name]ir.Atom{}
		params := r.Instances(ir.Permuted(state, carried), subst)
		for _, p := range ir.Permuted(state, active) {
			params = append(params, r.twin(ir.Substitute(p, subst)))
		}
		return append(params, r.Like(tops)...)
	}
	s := r.newScope(&loans{})
	loop.Index, loop.State, loop.Body = r.Axis(t.trips).Index, binders(), &ir.Body{}
	var exports, large []export
	var trip ir.Atom
	loop.Body.Stms = r.within(s, func() {
		trip = r.mirrored(loop.Index.Atom(), t.trips)
		s.index, s.count = trip.Name, t.trips
		values := r.stateAt(stm, t, trip)
		inner, lower := map[int][]undo{}, ir.Atoms(loop.State[len(carried)+len(active):])
		for k, i := range chains {
			h, own := t.states[i], lower[2*k:][:2]
			c := h.end.inTrip(h.entry, trip, own)
			values[state[i].Name], inner[i] = c.rewind(h.entry.chains[0], loop.State[len(sizes)+k].Atom())
			copy(own, c.tops())
		}
		for _, p := range state {
			r.mark(r.Lookup(values[p.Name].Name), r.hasParam(p))
		}
		current := list.Map(state, func(p ir.Param) ir.Atom { return values[p.Name] })
		adjoints := make([]term, len(state))
		for k, i := range active {
			adjoints[i] = term{value: loop.State[len(carried)+k].Atom(), owned: true}
		}
		r.backward(r.forward(body, values, inner), adjoints)
		next := slices.Concat(list.Map(ir.Permuted(current, carried), r.current), list.Map(ir.Permuted(current, active), r.takeOwned), lower)

		exports, large = r.exportsOfControl(trip.Name, t.trips)
		for _, name := range s.free() {
			r.borrow(name)
		}
		loop.Body.Results = append(next, list.Map(ir.Vars(s.loans.arrays), r.takeOwned)...)
	})

	later, sums := r.deferred(loop, large)
	if later == nil {
		loop.Body.Stms = append(loop.Body.Stms, r.within(s, func() {
			for _, x := range large {
				r.contribute(x.array, x.term)
			}
		})...)
	} else {
		loop.Body.Stms = later.headStatements()[1:]
	}

	r.Emit(s.before...)
	loop.Init = append(loop.Init, list.Map(ir.Vars(s.loans.arrays), r.takeOwned)...)
	loop.State = append(loop.State, s.loans.names...)
	results := append(binders(), r.Like(ir.Atoms(s.loans.names))...)
	exported := list.Map(exports, func(x export) ir.Param {
		if x.reach == fixed {
			return r.carry(loop, r.Zeros(r.TypeOf(x.value)), func(sofar ir.Atom) ir.Atom { return r.add(sofar, x.value) })
		}
		return r.carryRows(loop, trip, x.value)
	})
	var recorded []ir.Param
	if later != nil {
		for _, value := range later.values {
			r.carryRows(loop, loop.Index.Atom(), value)
		}
		recorded = later.results
	}
	apart := r.emitApart(stm.Binding(slices.Concat(results, exported, recorded), loop))
	if later != nil {
		r.Emit(sums...)
		for i, x := range large {
			r.receive(x, later.stm.Results[i].Atom())
		}
	}
	for _, u := range undos {
		if at := slices.Index(chains, u.position); at >= 0 {
			r.complete(u, results[len(sizes)+at].Atom())
		}
	}
	results = slices.Concat(results[len(carried):][:len(active)], results[len(carried)+len(active)+len(tops):])
	for k, x := range slices.Concat(ir.Permuted(init, active), ir.Vars(s.loans.arrays)) {
		r.accumulate(x, term{value: results[k].Atom(), owned: apart(results[k])})
	}
	for i, x := range exports {
		r.receive(x, exported[i].Atom())
	}
}

// carry gives a loop one more state variable, and returns a binder for its last value.
func (b emitter) carry(loop *ir.For, init ir.Atom, step func(sofar ir.Atom) ir.Atom) ir.Param {
	state := b.Param("", b.TypeOf(init))
	loop.Init, loop.State = append(loop.Init, init), append(loop.State, state)
	next := b.Nested(func() []ir.Atom { return []ir.Atom{step(state.Atom())} })
	loop.Body.Stms, loop.Body.Results = append(loop.Body.Stms, next.Stms...), append(loop.Body.Results, next.Results...)
	return b.Param("", state.Type)
}

// carryRows is carry for an array, of which each iteration writes one row.
func (b emitter) carryRows(loop *ir.For, at, row ir.Atom) ir.Param {
	unwritten := b.Scratch("", ir.ArrayOf(b.TypeOf(row), loop.Trips))
	return b.carry(loop, unwritten, func(rows ir.Atom) ir.Atom { return b.Update(rows, []ir.DimIndex{ir.At(at)}, row) })
}

// deferred moves sums of arrays out of a loop in a sweep. The loop records the few values
// that they are made of, such as the two vectors of an outer product. The sweep can then take
// the sums apart in its turn, rather than all its points contributing in every iteration.
//
// The splitter takes the loop's body for that of a sweep that yields the sums. It is nil if
// the loop would have to record more than vectors.
func (r *puller) deferred(loop *ir.For, large []export) (_ *splitter, sums []*ir.Stm) {
	if large == nil {
		return nil, nil
	}
	values := list.Map(large, func(x export) ir.Atom { return x.value })
	// The state stands first, as the results of something that cannot be repeated.
	body := &ir.Body{Stms: append([]*ir.Stm{{Exp: &ir.Scratch{}, Results: loop.State}}, loop.Body.Stms...), Results: values}
	e := &ir.Sweep{Axis: ir.Axis{Size: loop.Trips, Index: loop.Index}, Body: body}
	s := r.newSplitter(&ir.Stm{Exp: e, Results: r.Like(values), Pos: r.Pos})
	sums = r.Collect(func() {
		neutrals := list.Map(values, func(value ir.Atom) ir.Atom { return r.Zeros(r.TypeOf(value)) })
		for _, g := range s.groups(ir.InOrder(len(values))) {
			s.sumColumns(g, neutrals)
		}
	})
	if slices.ContainsFunc(s.values, func(value ir.Atom) bool { return r.TypeOf(value).Rank() > 1 }) {
		return nil, nil
	}
	return s, sums
}

// stateAt emits, under names of their own, the index and the state at the start of an
// iteration, but for the arrays that have journals.
func (r *puller) stateAt(stm *ir.Stm, t *tape, trip ir.Atom) map[ir.Name]ir.Atom {
	_, state, _ := ir.LoopOf(stm.Exp)
	values := map[ir.Name]ir.Atom{}
	if e, ok := stm.Exp.(*ir.For); ok {
		values[e.Index.Name] = r.Convert(e.Index.Type.Elem, trip)
	}
	for i, p := range state {
		switch h, of := t.states[i], ir.Substitute(p.Type, values); {
		case present(h.rows):
			values[p.Name] = r.Index(h.rows, recordAt(trip, of)...)
		case !h.undone():
			values[p.Name] = r.Alias(r.Zeros(of))
		}
	}
	return values
}

package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// pullLoop runs the iterations backwards. The state of that loop is the sizes that vary,
// the arrays that are being restored, the adjoints of the active state, the adjoints of
// the free arrays that it borrows, and the sums and arrays of the terms that it exports.
func (r *puller) pullLoop(stm *ir.Stm, t *tape, undos []undo, seeds []term) {
	init, state, body := ir.LoopOf(stm.Exp)
	sizes, chains, active := sizesIn(state), where(t.states, history.undone), r.positions(state)
	carried := slices.Concat(sizes, chains)

	loop := &ir.For{Trips: t.trips, Init: mapped(ir.Atoms(picked(stm.Results, carried)), r.current)}
	for _, i := range active {
		loop.Init = append(loop.Init, r.own(seeds[i], stm.Results[i].Type))
	}
	// binders describes the state or the results, up to the borrowed adjoints.
	binders := func() []ir.Param {
		subst := map[ir.Name]ir.Atom{}
		params := r.Instances(picked(state, carried), subst)
		for _, p := range picked(state, active) {
			params = append(params, r.Param(derivedHint(p), ir.Substitute(p.Type, subst)))
		}
		return params
	}
	s := r.newScope(&loans{})
	loop.Index, loop.State, loop.Body = r.Axis(t.trips).Index, binders(), &ir.Body{}
	var exports, large []export
	var sofar []ir.Param
	loop.Body.Stms = r.within(s, func() {
		trip := r.mirrored(loop.Index.Atom(), t.trips)
		values := r.stateAt(stm, t, trip, ir.Atoms(loop.State[len(sizes):len(carried)]))
		current := mapped(state, func(p ir.Param) ir.Atom { return values[p.Name] })
		adjoints := make([]term, len(state))
		for k, i := range active {
			adjoints[i] = term{value: loop.State[len(carried)+k].Atom(), owned: true}
		}
		r.backward(r.forward(body, values, chains), adjoints)
		next := slices.Concat(mapped(picked(current, carried), r.current), mapped(picked(current, active), r.takeOwned))

		exports, large = r.exportsOfControl(trip.Name, t.trips)
		for _, name := range s.free() {
			r.borrow(name)
		}
		next = append(next, mapped(ir.Vars(s.loans.arrays), r.takeOwned)...)
		for _, x := range exports {
			row := r.TypeOf(x.value)
			if x.reach == fixed {
				sofar = append(sofar, r.Param("", row))
				next = append(next, r.add(sofar[len(sofar)-1].Atom(), x.value))
			} else {
				sofar = append(sofar, r.Param("", ir.ArrayOf(row, t.trips)))
				next = append(next, r.Update(sofar[len(sofar)-1].Atom(), []ir.DimIndex{ir.At(trip)}, x.value))
			}
		}
		loop.Body.Results = next
	})

	later := r.deferred(loop, large)
	if later == nil {
		loop.Body.Stms = append(loop.Body.Stms, r.within(s, func() {
			for _, x := range large {
				r.contribute(x.array, x.term)
			}
		})...)
	}

	r.Emit(s.before...)
	loop.Init = append(loop.Init, mapped(ir.Vars(s.loans.arrays), r.takeOwned)...)
	for i, x := range exports {
		if x.reach == fixed {
			loop.Init = append(loop.Init, r.Zeros(sofar[i].Type))
		} else {
			loop.Init = append(loop.Init, r.Scratch("", sofar[i].Type))
		}
	}
	more := slices.Concat(s.loans.names, sofar)
	loop.State = append(loop.State, more...)
	results := append(binders(), r.Like(ir.Atoms(more))...)
	var recorded []ir.Param
	if later != nil {
		recorded = later.recordIn(loop)
	}
	apart := r.emitApart(stm.Binding(slices.Concat(results, recorded), loop))
	if later != nil {
		r.Emit(later.sums...)
		for i, x := range large {
			r.receive(x, later.stm.Results[i].Atom())
		}
	}
	for _, u := range undos {
		if at := slices.Index(chains, u.position); at >= 0 {
			r.restore(u.consumed, results[len(sizes)+at].Atom())
		}
	}
	results = results[len(carried):]
	for k, x := range slices.Concat(picked(init, active), ir.Vars(s.loans.arrays)) {
		r.accumulate(x, term{value: results[k].Atom(), owned: apart(results[k])})
	}
	for i, x := range exports {
		r.receive(x, results[len(results)-len(exports)+i].Atom())
	}
}

// deferral moves sums of arrays out of a loop in a sweep. The loop records the few values
// that they are made of, such as the two vectors of an outer product. The sweep can then take
// the sums apart in its turn, rather than all its points contributing in every iteration.
type deferral struct {
	// The splitter takes the loop's body for that of a sweep that yields the sums.
	*splitter
	sums []*ir.Stm
}

// deferred returns nil if the loop would have to record more than vectors.
func (r *puller) deferred(loop *ir.For, large []export) *deferral {
	if large == nil {
		return nil
	}
	values := mapped(large, func(x export) ir.Atom { return x.value })
	// The state stands first, as the results of something that cannot be repeated.
	body := &ir.Body{Stms: append([]*ir.Stm{{Exp: &ir.Scratch{}, Results: loop.State}}, loop.Body.Stms...), Results: values}
	e := &ir.Sweep{Axis: ir.Axis{Size: loop.Trips, Index: loop.Index}, Body: body}
	d := &deferral{splitter: r.newSplitter(&ir.Stm{Exp: e, Results: r.Like(values), Pos: r.Pos})}
	d.sums = r.Collect(func() {
		neutrals := map[int]ir.Atom{}
		for i, value := range values {
			neutrals[i] = r.Zeros(r.TypeOf(value))
		}
		for _, g := range d.groups(ir.InOrder(len(values))) {
			d.sumColumns(g, neutrals)
		}
	})
	if slices.ContainsFunc(d.values, func(value ir.Atom) bool { return r.TypeOf(value).Rank() > 1 }) {
		return nil
	}
	return d
}

// recordIn gives the loop more state, and returns the results for that.
func (d *deferral) recordIn(loop *ir.For) []ir.Param {
	loop.Body.Stms = d.headStatements()[1:]
	for i, result := range d.results {
		rows := d.Param("tape", result.Type)
		loop.Init, loop.State = append(loop.Init, d.Scratch("", rows.Type)), append(loop.State, rows)
		loop.Body.Stms = append(loop.Body.Stms, d.Collect(func() {
			loop.Body.Results = append(loop.Body.Results, d.Update(rows.Atom(), []ir.DimIndex{ir.At(loop.Index.Atom())}, d.values[i]))
		})...)
	}
	return d.results
}

// stateAt emits the index and the state at the start of an iteration, under names of
// their own. It consumes the arrays that the chains of that iteration ended in.
func (r *puller) stateAt(stm *ir.Stm, t *tape, trip ir.Atom, updated []ir.Atom) map[ir.Name]ir.Atom {
	_, state, _ := ir.LoopOf(stm.Exp)
	values := map[ir.Name]ir.Atom{}
	if e, ok := stm.Exp.(*ir.For); ok {
		values[e.Index.Name] = trip
		if elem := e.Index.Type.Elem; elem != prim.I64 {
			values[e.Index.Name] = r.arithmetic(0).integer(elem, &ir.Convert{Value: trip})
		}
	}
	recall := func(a ir.Atom) ir.Atom {
		if rows, ok := t.rows[a.Name]; ok {
			return r.Index(rows, recordAt(trip, ir.Substitute(r.TypeOf(a), values))...)
		}
		return ir.Substitute(a, values)
	}
	for i, p := range state {
		var value ir.Atom
		switch {
		case t.states[i].undone():
			value = r.writeBack(updated[0], mapped(t.states[i], func(g region) region { return g.changed(recall) }))
			updated = updated[1:]
		case isUnit(p):
			value = r.Alias(r.Zeros(ir.Substitute(p.Type, values)))
		default:
			value = recall(p.Atom())
		}
		values[p.Name] = value
		r.mark(r.Lookup(value.Name), r.hasParam(p))
	}
	return values
}

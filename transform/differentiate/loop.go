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
		params := r.instances(picked(state, carried), subst)
		for _, p := range picked(state, active) {
			params = append(params, r.Param(derivedHint(p), ir.Substitute(p.Type, subst)))
		}
		return params
	}
	s := r.newScope(&loans{})
	loop.Index, loop.State, loop.Body = r.Axis(t.trips).Index, binders(), &ir.Body{}
	var exports []export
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

		exports = r.exportsOfControl(trip.Name, t.trips)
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
				next = append(next, r.update(sofar[len(sofar)-1].Atom(), []ir.DimIndex{ir.At(trip)}, x.value))
			}
		}
		loop.Body.Results = next
	})

	r.emitAll(s.before)
	loop.Init = append(loop.Init, mapped(ir.Vars(s.loans.arrays), r.takeOwned)...)
	for i, x := range exports {
		if x.reach == fixed {
			loop.Init = append(loop.Init, r.zeros(sofar[i].Type))
		} else {
			loop.Init = append(loop.Init, r.Let("", sofar[i].Type, &ir.Scratch{}))
		}
	}
	more := slices.Concat(s.loans.names, sofar)
	loop.State = append(loop.State, more...)
	results := append(binders(), r.like(ir.Atoms(more))...)
	apart := r.emitApart(withExp(stm, results, loop))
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
			value = r.alias(r.zeros(ir.Substitute(p.Type, values)))
		default:
			value = recall(p.Atom())
		}
		values[p.Name] = value
		r.mark(r.Lookup(value.Name), r.hasParam(p))
	}
	return values
}

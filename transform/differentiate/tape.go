package differentiate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// tape has what it takes to get the state of a loop at the start of any iteration.
// What the return pass does not read of it is dead code.
type tape struct {
	trips  ir.Atom
	states []history
}

// history is that of a state variable: an array of its values, or else a place in a journal.
// A unit needs neither.
type history struct {
	rows ir.Atom
	// entry is the loop in the names of the journal, and end is where its records end.
	entry link
	end   cursor
}

func (h history) undone() bool { return h.end.journal != nil }

// reshaped reports whether the array is updated through a reshape.
func (h history) reshaped() bool {
	return h.undone() && !h.entry.chains[0].every(func(l link) bool { return !ir.Is[*ir.Reshape](l.stm) })
}

// numberIn returns the argument of an attribute such as bound(10), or zero.
func numberIn(attrs []string, name string) int64 {
	for _, attr := range attrs {
		if argument, ok := strings.CutPrefix(attr, name+"("); ok {
			n, _ := strconv.ParseInt(strings.TrimSuffix(argument, ")"), 10, 64)
			return max(n, 0)
		}
	}
	return 0
}

// emitTaped emits a loop that also fills a tape. The original is the same loop, before it
// was given copies to consume. The undos are for the chains that it is a link of.
func (r *puller) emitTaped(stm, original *ir.Stm, undos []undo) *tape {
	_, state, body := ir.LoopOf(stm.Exp)
	t := &tape{states: make([]history, len(state))}
	capacity, padded := r.planRows(original, t)
	var whole []int
	for i, variable := range state {
		root := r.linkOf(original, i)
		at := slices.IndexFunc(undos, func(u undo) bool { return u.position == i && !u.after.repeating[u.entry.result()] })
		switch h := &t.states[i]; {
		case at >= 0:
			h.entry, h.end = undos[at].entry, undos[at].after
			h.end.popOperands(h.entry)
		case root.consumed != 0 && len(root.chains[0]) > 0 && !variable.Type.HasSizeIn(state) && !savesByCopying(root):
			j := r.newJournal(root)
			h.entry = root
			stm, h.end = j.recording(stm, r.capacities(j, original, capacity))
		case !isUnit(variable):
			whole = append(whole, i)
			if r.program.ctx.Explaining() && slices.Contains(alias.Consumed(body, r.program.signatures), variable.Name) {
				r.note(variable, "the tape holds all of it for each iteration, since it is not just updated in place")
			}
		}
	}

	start := []ir.Atom{ir.Int(0)}
	for _, variable := range ir.Permuted(state, whole) {
		start = append(start, r.Scratch("tape", ir.ArrayOf(ir.Substitute(variable.Type, padded), capacity)))
	}
	stm, last := r.extended(r.withLongestRuns(stm), start, func(_ int, body *ir.Body, sofar []ir.Atom) []ir.Atom {
		next := r.recordRows(stm, capacity, ir.Permuted(state, whole), sofar)
		r.Emit(body.Stms...)
		return next
	})
	r.Emit(stm)
	if !present(t.trips) {
		t.trips = last[0]
	}
	for k, i := range whole {
		t.states[i].rows = last[1+k]
	}
	return t
}

// planRows emits how many rows a loop's tape needs, and the largest value of each size in
// its state. It fills in the trips of a For.
func (r *puller) planRows(stm *ir.Stm, t *tape) (capacity ir.Atom, padded map[ir.Name]ir.Atom) {
	if e, ok := stm.Exp.(*ir.For); ok && r.countsRows(stm, e.Trips) {
		t.trips = e.Trips
	} else if ok {
		c := r.arithmetic(0)
		wide := c.integer(prim.I64, &ir.Convert{Value: e.Trips})
		t.trips = c.integer(prim.I64, &ir.Apply{Op: prim.Max, Type: prim.I64, Args: []ir.Atom{wide, ir.Int(0)}})
	}
	capacity = cmp.Or(r.longest[stm.Results[0].Name], t.trips)
	if bound := numberIn(stm.Attrs, "bound"); !present(capacity) && bound > 0 {
		capacity = ir.Int(bound)
	}
	_, state, _ := ir.LoopOf(stm.Exp)
	if sizes := sizesIn(state); sizes != nil || !present(capacity) {
		trips, largest := r.measureState(stm, sizes)
		return cmp.Or(t.trips, trips), ir.Bindings(ir.Permuted(state, sizes), largest)
	}
	return capacity, nil
}

// recordRows writes values at the start of an iteration. It takes and returns the number of
// iterations so far, and then an array for each value.
func (b emitter) recordRows(loop *ir.Stm, capacity ir.Atom, values []ir.Param, sofar []ir.Atom) []ir.Atom {
	trip := sofar[0]
	if e, ok := loop.Exp.(*ir.For); ok {
		trip = b.Convert(prim.I64, e.Index.Atom())
	} else if bound, ok := capacity.Int(); ok {
		message := fmt.Sprintf("This loop runs more often than its bound of %d.", bound)
		fits := b.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: b.Apply(prim.Lt, trip, capacity), Message: message})
		defer b.Under(b.Pos, []ir.Name{fits.Name})()
	}
	next := []ir.Atom{b.plus(trip, 1)}
	for k, value := range values {
		next = append(next, b.Update(sofar[1+k], recordAt(trip, value.Type), value.Atom()))
	}
	return next
}

// countsRows reports whether n is the length of an array that a statement names.
func (r *puller) countsRows(stm *ir.Stm, n ir.Atom) bool {
	return slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { p := r.Lookup(name); return isArray(p) && p.Type.Shape[0] == n })
}

// recordAt is the place of a value on a tape, whose rows may be larger.
func recordAt(trip ir.Atom, t ir.Type) []ir.DimIndex {
	return append([]ir.DimIndex{ir.At(trip)}, list.Map(t.Shape, whole)...)
}

package differentiate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// tape has what it takes to get the state of a loop at the start of any iteration.
// What the return pass does not read of it is dead code.
type tape struct {
	trips  ir.Atom
	states []history
	// rows gives, for each value of the body that is recorded, an array of them.
	rows map[ir.Name]ir.Atom
}

// history is that of a state variable. It is the overwritten regions, last first and
// in the names of the body, or else nothing and the variable is recorded whole.
type history []region

func (h history) undone() bool { return h != nil }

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

// extended returns a loop with more state, and the binders for its last values. The step
// emits the loop's old body and returns the next values.
func (b emitter) extended(stm *ir.Stm, more []ir.Atom, step func(state []ir.Atom) []ir.Atom) (last []ir.Atom) {
	init, state, body := ir.LoopOf(stm.Exp)
	added, results := b.Like(more), b.Like(more)
	longer := b.Nested(func() []ir.Atom { return slices.Concat(body.Results, step(ir.Atoms(added))) })
	loop := ir.WithState(stm.Exp, slices.Concat(init, more), slices.Concat(state, added), longer, func(cond int) int { return cond })
	b.Emit(stm.Binding(slices.Concat(stm.Results, results), loop))
	return ir.Atoms(results)
}

// measure runs a loop for its number of iterations, and the largest value of each of the
// state variables at these positions.
func (r *puller) measure(stm *ir.Stm, sizes []int) (trips ir.Atom, largest []ir.Atom) {
	stm = ir.Copied(r.Builder, r.onCopies(stm, nil))
	_, state, body := ir.LoopOf(stm.Exp)
	last := r.extended(stm, slices.Repeat([]ir.Atom{ir.Int(0)}, 1+len(sizes)), func(sofar []ir.Atom) []ir.Atom {
		next := []ir.Atom{r.plus(sofar[0], 1)}
		for k, i := range sizes {
			next = append(next, r.Apply(prim.Max, sofar[1+k], state[i].Atom()))
		}
		r.Emit(body.Stms...)
		return next
	})
	return last[0], last[1:]
}

// emitTaped emits a loop that also fills a tape. The original is the same loop, before it
// was given copies to consume.
func (r *puller) emitTaped(stm, original *ir.Stm) *tape {
	_, state, _ := ir.LoopOf(stm.Exp)
	t := &tape{states: make([]history, len(state)), rows: map[ir.Name]ir.Atom{}}
	sizes, bound := sizesIn(state), numberIn(stm.Attrs, "bound")
	counted, isFor := stm.Exp.(*ir.For)
	var capacity ir.Atom
	padded := map[ir.Name]ir.Atom{}
	if sizes != nil || !isFor && bound == 0 {
		var largest []ir.Atom
		capacity, largest = r.measure(original, sizes)
		for k, i := range sizes {
			padded[state[i].Name] = largest[k]
		}
	}
	if isFor && r.countsRows(stm, counted.Trips) {
		capacity = counted.Trips
	} else if isFor {
		c := r.arithmetic(0)
		wide := c.integer(prim.I64, &ir.Convert{Value: counted.Trips})
		capacity = c.integer(prim.I64, &ir.Apply{Op: prim.Max, Type: prim.I64, Args: []ir.Atom{wide, ir.Int(0)}})
	} else if !present(capacity) {
		capacity = ir.Int(bound)
	}

	body, recorded := r.planTape(stm, t)
	start := []ir.Atom{ir.Int(0)}
	for _, a := range recorded {
		start = append(start, r.Scratch("tape", ir.ArrayOf(ir.Substitute(r.TypeOf(a), padded), capacity)))
	}
	last := r.extended(stm, start, func(sofar []ir.Atom) []ir.Atom {
		trip, next := sofar[0], slices.Clone(sofar)
		var fits []ir.Name
		if isFor {
			trip = r.Convert(prim.I64, counted.Index.Atom())
		} else if capacity.Is(bound) {
			message := fmt.Sprintf("This loop runs more often than its bound of %d.", bound)
			fits = []ir.Name{r.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: r.Apply(prim.Lt, trip, capacity), Message: message}).Name}
		}
		write := func(positions []int) {
			defer r.Under(r.Pos, fits)()
			for _, k := range positions {
				next[1+k] = r.Update(sofar[1+k], recordAt(trip, r.TypeOf(recorded[k])), recorded[k])
			}
		}
		isState := func(a ir.Atom) bool { return slices.Contains(ir.Atoms(state), a) }
		write(list.Positions(recorded, isState))
		r.Emit(body.Stms...)
		write(list.Positions(recorded, func(a ir.Atom) bool { return !isState(a) }))
		defer r.Under(r.Pos, fits)()
		next[0] = r.plus(trip, 1)
		return next
	})
	if t.trips = last[0]; isFor {
		t.trips = capacity
	}
	for k, a := range recorded {
		t.rows[a.Name] = last[1+k]
	}
	return t
}

// countsRows reports whether n is the length of an array that a statement names.
func (r *puller) countsRows(stm *ir.Stm, n ir.Atom) bool {
	return slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { p := r.Lookup(name); return isArray(p) && p.Type.Shape[0] == n })
}

// recordAt is the place of a value on a tape, whose rows may be larger.
func recordAt(trip ir.Atom, t ir.Type) []ir.DimIndex {
	return append([]ir.DimIndex{ir.At(trip)}, list.Map(t.Shape, whole)...)
}

// planTape fills in the histories. It returns the body with the copies that they need, and
// the values to record.
func (r *puller) planTape(stm *ir.Stm, t *tape) (body *ir.Body, recorded []ir.Atom) {
	_, state, body := ir.LoopOf(stm.Exp)
	inner := boundIn(stm)
	varies := func(a ir.Atom) bool { return inner(a.Name) }
	record := func(a ir.Atom) ir.Atom {
		if counted, ok := stm.Exp.(*ir.For); varies(a) && !slices.Contains(recorded, a) && (!ok || a != counted.Index.Atom()) {
			recorded = append(recorded, a)
		}
		return a
	}
	for i, variable := range state {
		if isArray(variable) && !slices.ContainsFunc(variable.Type.Shape, varies) {
			if links, start := chainOf(body, i); start == variable.Name {
				logged, regions := r.loggedChain(body, links, func(size ir.Atom) bool { return !varies(size) })
				if !slices.ContainsFunc(regions, region.isWhole) {
					body, t.states[i] = logged, regions
				}
			}
		}
		for _, g := range t.states[i] {
			g.changed(record)
		}
		if !t.states[i].undone() && !isUnit(variable) {
			record(variable.Atom())
		}
	}
	return body, recorded
}

// stripMine makes a loop marked stripmine(k) into k nested ones, each of about the k-th
// root of its length. Their tapes are then that short, and the loop runs k times.
func (r restater) stripMine(stm *ir.Stm, e *ir.For) bool {
	depth := min(numberIn(stm.Attrs, "stripmine"), maxStrips)
	if depth < 2 {
		return false
	}
	trips := r.Apply(prim.Max, r.Convert(prim.I64, e.Trips), ir.Int(0))
	root := r.Apply(prim.Pow, r.Convert(prim.F32, trips), number(prim.F32, 1/float64(depth)))
	width := r.plus(r.Convert(prim.I64, root), 1)
	// The outermost loop makes up for an inexact root.
	outermost := trips
	for range depth - 1 {
		outermost = r.Apply(prim.Div, r.add(outermost, r.plus(width, -1)), width)
	}
	var strips func(level int64, done ir.Atom, init []ir.Atom, results []ir.Param)
	strips = func(level int64, done ir.Atom, init []ir.Atom, results []ir.Param) {
		if level == depth {
			r.Bind(results, &ir.If{Cond: r.Apply(prim.Lt, done, trips), Else: &ir.Body{Results: init}, Then: r.Nested(func() []ir.Atom {
				values := ir.Bindings(e.State, init)
				values[e.Index.Name] = r.Convert(e.Index.Type.Elem, done)
				return r.Inline(e.Body, values)
			})})
			return
		}
		axis, state := r.Axis(width), r.Instances(e.State, map[ir.Name]ir.Atom{})
		if level == 0 {
			axis.Size = outermost
		}
		r.Bind(results, &ir.For{Init: init, Trips: axis.Size, Index: axis.Index, State: state, Body: r.Nested(func() []ir.Atom {
			next := r.Instances(e.State, map[ir.Name]ir.Atom{})
			strips(level+1, r.add(r.Apply(prim.Mul, done, width), axis.Index.Atom()), ir.Atoms(state), next)
			return ir.Atoms(next)
		})})
	}
	r.differentiated(func() { strips(0, ir.Int(0), e.Init, stm.Results) })
	return true
}

// maxStrips bounds the nest, since more loops could hardly be shorter.
const maxStrips = 8

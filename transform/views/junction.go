package views

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// junction is an array at which values meet: the result of a branch or function, the state of
// a loop, or a parameter. It passes scalars in place of the array.
type junction struct {
	elem prim.Type
	// isLocal holds for the arrays that cannot be named beyond the junction, and isFixed
	// for the scalars that can.
	isLocal scope
	isFixed func(ir.Atom) bool
	// padding lets it pass an array of its own in place of the views whose bases are local, and
	// hasOwn is set once it does. isUnique is for an array that must share memory with no other.
	padding          padding
	hasOwn, isUnique bool

	cases []*alternative
	// certs are the checks from outside. If there are others, isChecked is set and a unit is passed.
	certs     []ir.Name
	isChecked bool
}

// alternative stands for the views that arrive at a junction and differ only in their scalars.
type alternative struct {
	view
	// first has the scalars of that view, and isPassed is set for those that others need not share.
	first    []ir.Atom
	isPassed []bool
}

// maxViews bounds the code of a read.
const maxViews = 256

// admit widens the junction so that it can pass a choice, if it is able to at all.
func (j *junction) admit(c choice) (grew, able bool) {
	for k, v := range c.views {
		if j.isBeyond(v) {
			if j.padding == noOwnArray {
				return false, false
			}
			grew, j.hasOwn = grew || !j.hasOwn, true
			continue
		}
		scalars, at := v.scalars(), j.caseFor(v, k)
		if at == len(j.cases) {
			j.cases, grew = append(j.cases, &alternative{v, scalars, make([]bool, len(scalars))}), true
		}
		a := j.cases[at]
		for i, first := range a.first {
			if !a.isPassed[i] && (scalars[i] != first || !j.isFixed(first)) {
				a.isPassed[i], grew = true, true
			}
		}
	}
	for _, cert := range c.certs {
		if j.isFixed(ir.Var(cert)) {
			grew, j.certs = grew || !slices.Contains(j.certs, cert), union(j.certs, []ir.Name{cert})
		} else if !j.isChecked {
			grew, j.isChecked = true, true
		}
	}
	return grew, len(j.cases) <= maxViews
}

// isBeyond reports whether scalars cannot pass a view.
func (j *junction) isBeyond(v view) bool {
	return len(v.layers) > maxLayers || v.source == stored && j.isLocal(v.base)
}

// caseFor returns the position of the alternative that stands for view k of a choice, or else the
// number of alternatives, which is also the tag of the own array.
func (j *junction) caseFor(v view, k int) int {
	covers := func(a *alternative) bool { return a.base == v.base && a.isLike(v) }
	if k < len(j.cases) && covers(j.cases[k]) {
		return k
	} else if at := slices.IndexFunc(j.cases, covers); at >= 0 {
		return at
	}
	return len(j.cases)
}

func (j *junction) hasTag() bool { return len(j.cases) > 1 || j.hasOwn }

// slots returns the types of the scalars that are passed, and for each alternative where its own
// go. Only one is taken, so they share the slots.
func (j *junction) slots() (types []prim.Type, positions [][]int) {
	ofType := map[prim.Type][]int{}
	for _, a := range j.cases {
		own, used := make([]int, len(a.isPassed)), map[prim.Type]int{}
		for i, isPassed := range a.isPassed {
			t := prim.I64
			if i < len(a.values) {
				t = j.elem
			}
			if !isPassed {
				continue
			}
			if used[t] == len(ofType[t]) {
				ofType[t], types = append(ofType[t], len(types)), append(types, t)
			}
			own[i] = ofType[t][used[t]]
			used[t]++
		}
		positions = append(positions, own)
	}
	return types, positions
}

// send emits what passes an array of type t, whose choice the junction has admitted.
func (r *rewriter) send(j *junction, c choice, t ir.Type) (values []ir.Atom) {
	types, positions := j.slots()
	tags := make([]ir.Atom, len(c.views))
	filled := list.Map(types, func(prim.Type) []ir.Atom { return make([]ir.Atom, len(c.views)) })
	for k, v := range c.views {
		at := j.caseFor(v, k)
		if tags[k] = ir.Int(int64(at)); at == len(j.cases) {
			continue
		}
		for i, scalar := range v.scalars() {
			if j.cases[at].isPassed[i] {
				filled[positions[at][i]][k] = scalar
			}
		}
	}
	for slot, t := range types {
		values = append(values, cmp.Or(r.pick(c, filled[slot], ir.Atom{}), zero(t)))
	}
	if j.hasTag() {
		values = append(values, r.retag(c, tags))
	}
	if j.hasOwn {
		values = append(values, r.sendOwn(j, c, values[len(values)-1], t)...)
	}
	if j.isChecked {
		values = append(values, joined(r.b, c.certs))
	}
	return values
}

// receive declares binders for what send emits, and returns the choice by which they describe p.
func (j *junction) receive(b *ir.Builder, p ir.Param) (binders []ir.Param, c choice) {
	bind := func(t prim.Type) ir.Atom {
		binders = append(binders, b.Param("", ir.Scalar(t)))
		return binders[len(binders)-1].Atom()
	}
	types, positions := j.slots()
	slots := list.Map(types, bind)
	for at, a := range j.cases {
		i := -1
		c.views = append(c.views, a.withScalars(func(first ir.Atom) ir.Atom {
			if i++; a.isPassed[i] {
				return slots[positions[at][i]]
			}
			return first
		}))
	}
	if c.tag = ir.Int(0); j.hasTag() {
		c.tag = bind(prim.I64)
	}
	if j.hasOwn {
		binders = append(binders, j.ownBinders(b, p)...)
		c.views = append(c.views, view{base: binders[len(binders)-1].Name, layers: []layer{identity(p.Type.Rank())}})
	}
	if c.certs = j.certs; j.isChecked {
		c.certs = union(c.certs, []ir.Name{bind(prim.Unit).Name})
	}
	return binders, c
}

// joined emits one certificate that stands for several.
func joined(b *ir.Builder, certs []ir.Name) ir.Atom {
	defer b.Under(b.Pos, certs)()
	return b.Alias(ir.UnitAtom())
}

// junctions has one for each of a list of binders, which is nil where the value itself is passed.
type junctions []*junction

// admit gives up the junctions that cannot pass their choices. It reports whether code that was made
// for the junctions as they were is out of date.
func (js junctions) admit(choices []choice) (changed bool) {
	for i := range js {
		changed = js.admitAt(i, choices[i]) || changed
	}
	return changed
}

func (js junctions) admitAt(i int, c choice) (changed bool) {
	if js[i] == nil {
		return false
	}
	grew, able := js[i].admit(c)
	if !able {
		js[i] = nil
	}
	return grew || !able
}

func (js junctions) any() bool {
	return slices.ContainsFunc(js, func(j *junction) bool { return j != nil })
}

// sendAll emits what is passed for some values: those without a junction, and then the scalars of the others.
func (r *rewriter) sendAll(js junctions, values []ir.Atom, choices []choice) []ir.Atom {
	var whole, scalars []ir.Atom
	for i, j := range js {
		if j == nil {
			whole = append(whole, r.made(values[i]))
		} else {
			scalars = append(scalars, r.send(j, choices[i], r.b.TypeOf(values[i]))...)
		}
	}
	return append(whole, scalars...)
}

// receiveAll returns the binders for what sendAll emits, and the choices of the arrays that they replace.
func (r *rewriter) receiveAll(js junctions, params []ir.Param) (binders []ir.Param, choices []choice) {
	var scalars []ir.Param
	choices = make([]choice, len(js))
	for i, j := range js {
		if j == nil {
			binders = append(binders, params[i])
		} else {
			var own []ir.Param
			own, choices[i] = j.receive(r.b, params[i])
			scalars = append(scalars, own...)
		}
	}
	return append(binders, scalars...), choices
}

// describeAll describes the values that have a junction.
func (r *rewriter) describeAll(js junctions, values []ir.Atom) []choice {
	choices := make([]choice, len(js))
	for i, j := range js {
		if j != nil {
			choices[i] = r.describe(values[i].Name, j.isLocal)
		}
	}
	return choices
}

// defineAll records what receiveAll has returned, once its binders are in scope.
func (r *rewriter) defineAll(js junctions, params []ir.Param, choices []choice, certs []ir.Name) {
	for i, p := range params {
		if js[i] != nil {
			choices[i].certs = union(choices[i].certs, certs)
			r.define(p, choices[i])
		} else if p.IsArray() {
			delete(r.known, p.Name)
			r.mayBeStrided[p.Name] = r.nest != nil
		}
	}
}

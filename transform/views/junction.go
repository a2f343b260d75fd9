package views

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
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
	// isPassed is set for each of the scalars that is not always the one in view.
	isPassed []bool
}

// maxViews bounds the code of a read.
const maxViews = 32

// admit widens the junction so that it can pass a choice, if it is able to at all.
func (j *junction) admit(c choice) (grew, able bool) {
	for _, v := range c.views {
		if j.isBeyond(v) {
			if j.padding == noOwnArray {
				return false, false
			}
			grew, j.hasOwn = grew || !j.hasOwn, true
			continue
		}
		scalars := v.scalars()
		at := slices.IndexFunc(j.cases, func(a *alternative) bool { return a.covers(v) })
		if at < 0 {
			at, grew = len(j.cases), true
			j.cases = append(j.cases, &alternative{v, make([]bool, len(scalars))})
		}
		a := j.cases[at]
		for k, first := range a.scalars() {
			if k > 0 && !a.isPassed[k] && (scalars[k] != first || !j.isFixed(first)) {
				a.isPassed[k], grew = true, true
			}
		}
	}
	for _, a := range j.cases {
		a.taken, a.isPassed[0] = ir.Bool(true), len(j.cases) > 1 || j.hasOwn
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

func (a *alternative) covers(v view) bool { return a.base == v.base && a.isLike(v) }

// typeOf returns the type of scalar k of an alternative.
func (j *junction) typeOf(a *alternative, k int) prim.Type {
	switch {
	case k == 0:
		return prim.Bool
	case k <= len(a.values):
		return j.elem
	default:
		return prim.I64
	}
}

// send emits what passes an array of type t, whose choice the junction has admitted.
func (r *rewriter) send(j *junction, c choice, t ir.Type) (values []ir.Atom) {
	b := r.b
	for _, a := range j.cases {
		var scalars []ir.Atom
		for _, v := range c.views {
			if !a.covers(v) {
				continue
			}
			own := v.scalars()
			for k, other := range scalars {
				own[k] = b.Apply(prim.Select, v.taken, own[k], other)
			}
			scalars = own
		}
		for k, isPassed := range a.isPassed {
			if isPassed && scalars == nil {
				values = append(values, zero(j.typeOf(a, k)))
			} else if isPassed {
				values = append(values, scalars[k])
			}
		}
	}
	if j.hasOwn {
		values = append(values, r.sendOwn(j, slices.DeleteFunc(slices.Clone(c.views), func(v view) bool { return !j.isBeyond(v) }), t)...)
	}
	if j.isChecked {
		values = append(values, joined(b, c.certs))
	}
	return values
}

// receive declares binders for what send emits, and returns the choice by which they describe p.
func (j *junction) receive(b *ir.Builder, p ir.Param) (binders []ir.Param, c choice) {
	bind := func(t prim.Type) ir.Atom {
		binders = append(binders, b.Param("", ir.Scalar(t)))
		return binders[len(binders)-1].Atom()
	}
	for _, a := range j.cases {
		k := -1
		c.views = append(c.views, a.withScalars(func(first ir.Atom) ir.Atom {
			if k++; a.isPassed[k] {
				return bind(j.typeOf(a, k))
			}
			return first
		}))
	}
	if j.hasOwn {
		taken := bind(prim.Bool)
		binders = append(binders, j.ownBinders(b, p)...)
		c.views = append(c.views, view{taken: taken, base: binders[len(binders)-1].Name, layers: []layer{identity(p.Type.Rank())}})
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

// admit gives up the junction of binder i if that cannot pass a choice. It reports whether
// code that was made for the junctions as they were is out of date.
func (js junctions) admit(i int, c choice) (changed bool) {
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

// describeAll describes the values that have a junction, and has it admit them.
func (r *rewriter) describeAll(js junctions, values []ir.Atom) (choices []choice, changed bool) {
	choices = make([]choice, len(js))
	for i, j := range js {
		if j != nil {
			choices[i] = r.describe(values[i].Name, j.isLocal)
			changed = js.admit(i, choices[i]) || changed
		}
	}
	return choices, changed
}

// defineAll records what receiveAll has returned, once its binders are in scope.
func (r *rewriter) defineAll(js junctions, params []ir.Param, choices []choice, certs []ir.Name) {
	for i, p := range params {
		if js[i] != nil {
			r.define(p, choice{choices[i].views, union(choices[i].certs, certs)})
		} else if p.IsArray() {
			delete(r.known, p.Name)
			r.mayBeStrided[p.Name] = r.nest != nil
		}
	}
}

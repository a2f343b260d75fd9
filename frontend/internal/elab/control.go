package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// branch chooses between two values of type t, which may be nil for scalars. A
// size on which the arms differ becomes a result, unless the type says that they
// cannot and the size is to be had outside.
func (f *function) branch(cond ir.Atom, t typed.Type, env *frame, yes, no func() value) value {
	switch cond {
	case ir.Bool(true):
		return yes()
	case ir.Bool(false):
		return no()
	}
	outside := f.mark()
	arms := [2]*block{f.block(yes), f.block(no)}
	values := [2][]ir.Atom{atoms(arms[0].result), atoms(arms[1].result)}

	var leaves []leafShape
	agreed := func(i, d int, pair [2]ir.Atom) (ir.Atom, bool) {
		if pair[0] == pair[1] && pair[0].Name <= outside {
			return pair[0], true
		}
		if leaves == nil {
			leaves = f.resolve(t, env).leaves()
		}
		dim := leaves[i].dims[d]
		if a, ok := f.peek(dim); ok || !harmless(dim.exp) {
			return a, ok
		}
		return f.force(dim)
	}

	var sizes, results []ir.Param
	var places map[[2]ir.Atom]int // in sizes
	var varying [][]int
	for i, a := range values[0] {
		dims := slices.Clone(f.dims(a))
		varying = append(varying, slices.Repeat([]int{-1}, len(dims)))
		for d := range dims {
			pair := [2]ir.Atom{dims[d], f.dims(values[1][i])[d]}
			if size, ok := agreed(i, d, pair); ok {
				dims[d] = size
				continue
			}
			at, seen := places[pair]
			if !seen {
				at, sizes = len(sizes), append(sizes, f.sizeParam())
				put(&places, pair, at)
			}
			dims[d], varying[i][d] = sizes[at].Atom(), at
		}
		results = append(results, f.b.Param("", ir.Type{Elem: f.elem(a), Shape: dims}))
	}
	layout := &handover{params: slices.Concat(sizes, results), sizes: len(sizes), varying: varying}
	var bodies [2]*ir.Body
	for arm := range arms {
		bodies[arm] = f.close(arms[arm], func() []ir.Atom { return f.pass(layout, values[arm]) })
	}
	all := f.emit(layout.params, &ir.If{Cond: cond, Then: bodies[0], Else: bodies[1]})
	return withAtoms(arms[0].result, all[len(sizes):])
}

// handover is the layout of a loop's state, or of the results of a branch or function: the sizes
// that vary, and then the leaves.
type handover struct {
	params []ir.Param
	sizes  int
	// varying has, for each dimension of each leaf, its place in params or -1.
	varying [][]int
}

// loopState lays out the state of a loop that starts with init. The sizes that
// vary are those that mean nothing outside the loop.
func (f *function) loopState(init []ir.Atom, s *shape) *handover {
	state := &handover{}
	var values []ir.Param
	places := map[*typed.Binding]int{}
	for i, l := range s.leaves() {
		dims := slices.Clone(f.dims(init[i]))
		varying := make([]int, len(dims))
		for d, dim := range l.dims {
			if varying[d] = -1; f.decided(dim) {
				continue
			}
			at, shared := places[dim.variable()]
			if !shared || dim.variable() == nil {
				at = len(state.params)
				places[dim.variable()], state.params = at, append(state.params, f.sizeParam())
			}
			varying[d], dims[d] = at, state.params[at].Atom()
		}
		state.varying = append(state.varying, varying)
		values = append(values, f.b.Param("", ir.Type{Elem: l.elem, Shape: dims}))
	}
	state.sizes = len(state.params)
	state.params = append(state.params, values...)
	return state
}

// pass turns the leaves of a value into the atoms to hand over.
func (f *function) pass(state *handover, list []ir.Atom) []ir.Atom {
	next := make([]ir.Atom, state.sizes, len(state.params))
	for i, a := range list {
		dims := slices.Clone(state.params[state.sizes+i].Type.Shape)
		for d, at := range state.varying[i] {
			if at < 0 {
				continue
			}
			if next[at] == (ir.Atom{}) {
				next[at] = f.proven(f.dims(a)[d])
			}
			dims[d] = next[at]
		}
		next = append(next, f.conform(a, dims))
	}
	return next
}

func (f *function) loop(e *typed.Loop, env *frame) value {
	init := f.eval(e.Init, env)
	var trips ir.Atom
	var array value
	var cond typed.Exp
	switch form := e.Form.(type) {
	case *typed.For:
		trips = f.scalar(form.Bound, env)
	case *typed.ForIn:
		array = f.eval(form.Array, env)
		trips = f.length(array)
	case *typed.While:
		cond = form.Cond
	}
	state := f.loopState(atoms(init), f.resolve(e.Param.Info().Type, env))
	current := withAtoms(init, ir.Atoms(state.params[state.sizes:]))
	last := len(state.params)
	var index ir.Param
	if cond != nil {
		state.params = append(state.params, f.b.Param("continue", ir.Scalar(prim.Bool)))
	} else {
		index = f.indexParam("i", trips)
	}
	f.unnamed(state.params)
	enter := func(v value) []ir.Atom {
		next := f.pass(state, atoms(v))
		if cond != nil {
			inner := env.child()
			f.bind(e.Param, v, inner)
			next = append(next, f.scalar(cond, inner))
		}
		return next
	}

	first := enter(init)
	body := f.body(func() []ir.Atom {
		f.attrs = slices.DeleteFunc(slices.Clone(f.attrs), func(attr string) bool { return attr == "unroll" })
		inner := env.child()
		f.bind(e.Param, current, inner)
		switch form := e.Form.(type) {
		case *typed.For:
			index.Hint = form.Index.Name
			inner.bind(form.Index, leaf(index.Atom()))
		case *typed.ForIn:
			f.bind(form.Elem, f.row(array, index.Atom()), inner)
		case *typed.While:
		}
		return enter(f.eval(e.Body, inner))
	})

	var exp ir.Exp = &ir.While{Init: first, Cond: last, State: state.params, Body: body}
	var certs []ir.Name
	if cond == nil {
		exp = &ir.For{Init: first, Trips: trips, Index: index, State: state.params, Body: body}
	}
	if array != nil {
		certs = f.proof(trips)
	}
	results := f.instantiate(state.params, map[ir.Name]ir.Atom{})
	return withAtoms(init, f.emit(results, exp, certs...)[state.sizes:last])
}

// instantiate makes binders for the results that params describe. Their sizes
// are renamed by subst, or else are earlier results or mean the same here.
func (f *function) instantiate(params []ir.Param, subst map[ir.Name]ir.Atom) []ir.Param {
	results := make([]ir.Param, len(params))
	own := map[ir.Name]ir.Atom{}
	for i, p := range params {
		dims := slices.Clone(p.Type.Shape)
		for d, dim := range dims {
			if size, ok := own[dim.Name]; ok {
				dims[d], f.fact(size).natural = size, true
			} else if size, ok := subst[dim.Name]; ok {
				dims[d] = size
			}
		}
		results[i] = f.b.Param("", ir.Type{Elem: p.Type.Elem, Shape: dims})
		own[p.Name] = results[i].Atom()
	}
	return results
}

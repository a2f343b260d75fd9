package inplace

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// UnifySizes returns a function whose loops need no coercion to exchange or update their arrays, or
// the very function if they need none. The result should be simplified.
//
// Such a loop has two versions. The first runs if the sizes are equal, and has one name for them.
// The second is the loop as it was, and fails if it gets to such a coercion.
func UnifySizes(fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	if !ir.Any(fun.Body, func(stm *ir.Stm) bool { return len(sizesToUnify(stm, funs)) > 0 }) {
		return fun
	}
	b := ir.BuilderFor(fun, globals)
	return b.Finish(fun, b.RewriteOutwards(fun.Body, func(stm *ir.Stm) bool {
		equal := sizesToUnify(stm, funs)
		if len(equal) == 0 {
			return false
		}
		areEqual := ir.Bool(true)
		for _, size := range slices.Sorted(maps.Keys(equal)) {
			areEqual = b.Apply(prim.And, areEqual, b.Apply(prim.Eq, ir.Var(size), equal[size]))
		}
		loop := &ir.Body{Stms: []*ir.Stm{stm}, Results: ir.Atoms(stm.Results)}
		unified := b.Nested(func() []ir.Atom { return underSizes(b, loop, equal) })
		b.Bind(stm.Results, &ir.If{Cond: areEqual, Then: unified, Else: ir.Copied(b, loop)})
		return true
	}))
}

// sizesToUnify maps some sizes to others, so that each array of a loop's state has one type for the whole of a trip.
func sizesToUnify(loop *ir.Stm, funs map[string]*ir.Fun) map[ir.Name]ir.Atom {
	_, state, body := ir.LoopOf(loop.Exp)
	if body == nil {
		return nil
	}
	pairs := roundTrips(loop, funs)
	hasUnlike := func(p ir.Param) bool {
		return slices.ContainsFunc(state, func(q ir.Param) bool { return differInSizes(p.Type, q.Type) })
	}
	if slices.ContainsFunc(state, hasUnlike) {
		for _, pair := range exchanges(loop, funs) {
			if p, q := state[pair[0]].Type, state[pair[1]].Type; differInSizes(p, q) {
				pairs = append(pairs, [2]ir.Type{p, q})
			}
		}
	}
	if len(pairs) == 0 || ir.Contributes(body) {
		return nil
	}
	equal := map[ir.Name]ir.Atom{}
	for _, pair := range pairs {
		for d := range pair[0].Shape {
			unify(equal, ir.Substitute(pair[0], equal).Shape[d], ir.Substitute(pair[1], equal).Shape[d])
		}
	}
	return equal
}

func differInSizes(a, b ir.Type) bool { return a.Elem == b.Elem && a.Rank() == b.Rank() && !a.Same(b) }

// roundTrips returns both types of each array of a loop's state that every trip coerces, and then coerces back.
func roundTrips(loop *ir.Stm, funs map[string]*ir.Fun) (pairs [][2]ir.Type) {
	_, state, body := ir.LoopOf(loop.Exp)
	for _, stm := range body.Stms {
		e, ok := stm.Exp.(*ir.Reshape)
		if !ok {
			continue
		}
		i, coerced := ir.Position(state, e.Array), stm.Results[0]
		if i < 0 || !differInSizes(state[i].Type, coerced.Type) || !isDearToCopy(state[i], state, body) || variance.BoundIn(loop).Varies(coerced.Type) {
			continue
		}
		if placesTakenIn(body, funs).Behind([]ir.Name{body.Results[i].Name})[coerced.Name] {
			pairs = append(pairs, [2]ir.Type{state[i].Type, coerced.Type})
		}
	}
	return pairs
}

// unify maps one of two sizes to the other. Constants and globals stay, since the types of callees may name them.
func unify(equal map[ir.Name]ir.Atom, kept, replaced ir.Atom) {
	if replaced.Name < kept.Name {
		kept, replaced = replaced, kept
	}
	if replaced.Name <= 0 || replaced == kept {
		return
	}
	for size, other := range equal {
		if other == replaced {
			equal[size] = kept
		}
	}
	equal[replaced.Name] = kept
}

// underSizes emits a body of one statement with other names for some sizes. It coerces the
// arrays that go in, and the results back.
func underSizes(b *ir.Builder, body *ir.Body, equal map[ir.Name]ir.Atom) []ir.Atom {
	values := maps.Clone(equal)
	for _, free := range ir.Vars(ir.Free(body)) {
		if t := b.TypeOf(free); t.IsArray() {
			values[free.Name] = b.Reshape(free, ir.Substitute(t, equal).Shape)
		}
	}
	results, params := slices.Clone(b.Inline(body, values)), body.Stms[0].Results
	decided := ir.Bindings(params, results)
	for i, p := range params {
		results[i] = b.Reshape(results[i], ir.Substitute(p.Type, decided).Shape)
	}
	return results
}

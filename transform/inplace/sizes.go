package inplace

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// UnifySizes returns a function in which the arrays that a loop exchanges have one type, or the very
// function if they have. The result should be simplified.
//
// Such a loop has two versions. The first runs if the sizes are equal, and has one name for them.
// The second is the loop as it was, whose coercions fail as soon as it exchanges the arrays.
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

// sizesToUnify maps sizes of a loop's state to others, so that the arrays which it exchanges get one type.
func sizesToUnify(stm *ir.Stm, funs map[string]*ir.Fun) (equal map[ir.Name]ir.Atom) {
	_, state, body := ir.LoopOf(stm.Exp)
	differs := func(p, q ir.Param) bool {
		return p.Type.Elem == q.Type.Elem && p.Type.Rank() == q.Type.Rank() && !p.Type.Same(q.Type)
	}
	hasUnlike := func(p ir.Param) bool {
		return slices.ContainsFunc(state, func(q ir.Param) bool { return differs(p, q) })
	}
	if !slices.ContainsFunc(state, hasUnlike) || ir.Contributes(body) {
		return nil
	}
	equal = map[ir.Name]ir.Atom{}
	for _, pair := range exchanges(stm, funs) {
		p, q := state[pair[0]], state[pair[1]]
		for d := 0; differs(p, q) && d < p.Type.Rank(); d++ {
			unify(equal, ir.Substitute(p.Type, equal).Shape[d], ir.Substitute(q.Type, equal).Shape[d])
		}
	}
	return equal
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

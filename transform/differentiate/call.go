package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// pullCall leaves to a custom adjoint the arguments that it is for, which are the last.
func (r *puller) pullCall(stm *ir.Stm, e *ir.Call, seeds []term) {
	ordinary, callee := e.Args, r.program.functions[e.Fun]
	if custom := callee.adjoint; custom != nil {
		ordinary = e.Args[:len(e.Args)-len(custom.fun.Results)]
		args := slices.Concat(e.Args, ir.Atoms(stm.Results))
		for i, seed := range seeds {
			args = append(args, r.orZeros(seed.value, stm.Results[i].Type))
		}
		for i, adjoint := range r.Call(custom.fun, args) {
			r.hand(e.Args[len(ordinary)+i], adjoint)
		}
	}
	active, seeded := list.Positions(ordinary, r.has), list.Positions(seeds, term.exists)
	if active == nil {
		return
	}
	shared := slices.IndexFunc(ordinary, func(arg ir.Atom) bool {
		return r.has(arg) && r.TypeOf(arg).IsArray() && r.scope.sharer(r.original(arg)) != nil
	})
	if shared >= 0 && callee.adjoint != nil && !callee.inlining {
		r.pullThrough(callee, e.Args, len(ordinary), seeds)
		return
	} else if shared >= 0 {
		r.note(r.Lookup(ordinary[shared].Name), "each point of the map fills an adjoint for all of it, since it is passed to a call that is not inlined")
	}
	if callee == r.source {
		r.note(ir.Param{}, "the derivative of this recursive call runs it again, so a recursion d deep does up to d times its work")
	}
	args := slices.Concat(e.Args, ir.Atoms(ir.Permuted(stm.Results, sizesIn(r.program.signatures[e.Fun].Results))), valuesOf(ir.Permuted(seeds, seeded)))
	for _, arg := range ir.Permuted(e.Args, active) {
		if r.TypeOf(arg).IsArray() {
			args = append(args, r.takeOwned(arg))
		}
	}
	for k, adjoint := range r.Call(r.program.derived(request{source: e.Fun, reverse: true}, active, seeded), args, stm.Attrs...) {
		r.hand(e.Args[active[k]], adjoint)
	}
}

// pullThrough differentiates a callee where it is called, so that its reads of arrays stay terms.
// Only the first arguments are active.
func (r *puller) pullThrough(callee *function, args []ir.Atom, active int, seeds []term) {
	callee.inlining = true
	defer func() { callee.inlining = false }()
	fun := r.program.forReverse(r.program.prepare(callee))
	values := ir.Bindings(fun.Params, args)
	for i, p := range fun.Params {
		// A unit may be a certificate, which must be a name.
		if i >= active && !isSizeIn(p, fun.Params) || isUnit(p) {
			values[p.Name] = r.Alias(args[i])
		}
	}
	r.backward(r.run(ir.Renamed(r.Builder, fun.Body, values), nil), seeds)
}

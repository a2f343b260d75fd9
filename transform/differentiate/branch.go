package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// arm is one side of a branch of the return pass.
type arm struct {
	*scope
	body    ir.Body
	exports []export
}

// slicesReadBy returns the earlier statements of a trail that take a slice which a branch over scalars only reads.
func (r *puller) slicesReadBy(t *trail, branch *ir.Stm) []*ir.Stm {
	var taken []*ir.Stm
	for _, s := range t.steps {
		if ir.Is[*ir.Index](s.stm) && ir.HasArray(s.stm.Results) && r.matters(s.stm) {
			taken = append(taken, s.stm)
		}
	}
	if len(taken) == 0 || ir.HasArray(branch.Results) {
		return nil
	}
	free, consumed := ir.Free(branch.Exp), alias.Consumed(branch, r.program.signatures)
	return list.Filter(taken, func(stm *ir.Stm) bool {
		slice, whole := stm.Results[0].Name, stm.Exp.(*ir.Index).Array
		return slices.Contains(free, slice) && !slices.Contains(consumed, slice) && !slices.Contains(consumed, whole)
	})
}

// sliceInArms has the arms of a branch take some slices anew, and reports whether there are any. A slice
// from outside would have an adjoint of its own, which costs its size even if the arm that reads it is not taken.
func (r *puller) sliceInArms(rs restater, stm *ir.Stm, e *ir.If, taken []*ir.Stm) bool {
	if len(taken) == 0 {
		return false
	}
	anew := func(arm *ir.Body) *ir.Body {
		free := ir.Free(arm)
		read := list.Filter(taken, func(slice *ir.Stm) bool { return slices.Contains(free, slice.Results[0].Name) })
		return r.renamed(&ir.Body{Stms: slices.Concat(read, arm.Stms), Results: arm.Results}, map[ir.Name]ir.Atom{})
	}
	rs.differentiated(func() { r.Emit(stm.With(&ir.If{Cond: e.Cond, Then: anew(e.Then), Else: anew(e.Else)})) })
	return true
}

// needsLoan reports whether the arms should add to a free array's adjoint in place. They need not if each has
// an adjoint for all of it. Nor need they if one has, and the loan would be a new array of zeros to add that to.
func (r *puller) needsLoan(arms []*arm, array ir.Name) bool {
	isWholeIn := func(s *scope) bool { return slices.ContainsFunc(s.terms[array], term.isWhole) }
	whole := list.Filter(arms, func(a *arm) bool { return isWholeIn(a.scope) })
	isNew := array > r.scope.mark && !isWholeIn(r.scope)
	return len(whole) < len(arms) && (len(whole) == 0 || !isNew)
}

// pullBranch yields from both arms the arrays that they restore, the terms that either
// exports, and the adjoints of the other free arrays.
func (r *puller) pullBranch(stm *ir.Stm, e *ir.If, undos []undo, seeds []term) {
	lent := &loans{}
	updated := list.Map(undos, func(u undo) ir.Atom { return r.current(stm.Results[u.position].Atom()) })
	var arms []*arm
	for k, body := range []*ir.Body{e.Then, e.Else} {
		a := &arm{scope: r.newScope(lent)}
		a.body.Stms = r.within(a.scope, func() {
			values, inner := map[ir.Name]ir.Atom{}, map[int][]undo{}
			for i, u := range undos {
				u.after.popOperands(u.entry)
				values[u.consumed], inner[u.position] = u.after.rewind(u.entry.chains[k], updated[i])
				r.restore(u.consumed, values[u.consumed])
			}
			r.backward(r.forward(body, values, inner), seeds)
			for _, u := range undos {
				a.body.Results = append(a.body.Results, r.current(values[u.consumed]))
			}
			a.exports, _ = r.exportsOfControl(0, none)
		})
		arms = append(arms, a)
	}

	// The arms yield the same result for terms of the same place.
	var exports []export
	slots := make([]map[int]ir.Atom, len(arms))
	for i, a := range arms {
		slots[i] = map[int]ir.Atom{}
		for _, x := range a.exports {
			at := slices.IndexFunc(exports, func(y export) bool { return y.array == x.array && slices.Equal(y.slice, x.slice) })
			if at < 0 || present(slots[i][at]) {
				at, exports = len(exports), append(exports, x)
			}
			slots[i][at] = x.value
		}
	}
	arrays := slices.Compact(slices.Sorted(slices.Values(slices.Concat(arms[0].free(), arms[1].free()))))
	owned := map[ir.Name]bool{}
	for _, name := range arrays {
		if r.needsLoan(arms, name) {
			r.loan(lent, name)
		}
		owned[name] = true
	}
	for i, a := range arms {
		a.body.Stms = append(a.body.Stms, r.within(a.scope, func() {
			for at, x := range exports {
				a.body.Results = append(a.body.Results, r.orZeros(slots[i][at], r.TypeOf(x.value)))
			}
			for _, name := range arrays {
				if slices.Contains(lent.arrays, name) {
					r.borrow(name)
				}
				sum := r.take(ir.Var(name))
				if !sum.exists() {
					sum = term{value: r.Zeros(r.Lookup(name).Type), owned: true}
				}
				a.body.Results, owned[name] = append(a.body.Results, sum.value), owned[name] && sum.owned
			}
		})...)
		r.Emit(a.before...)
	}

	r.Define(lent.names, list.Map(ir.Vars(lent.arrays), r.takeOwned)...)
	results := r.Like(arms[0].body.Results)
	apart := r.emitApart(stm.Binding(results, &ir.If{Cond: e.Cond, Then: &arms[0].body, Else: &arms[1].body}))
	for i, u := range undos {
		r.complete(u, results[i].Atom())
	}
	results = results[len(undos):]
	for i, x := range exports {
		r.accumulate(ir.Var(x.array), term{slice: x.slice, value: results[i].Atom(), guarded: true})
	}
	for i, name := range arrays {
		result := results[len(exports)+i]
		r.accumulate(ir.Var(name), term{value: result.Atom(), owned: owned[name] && apart(result)})
	}
}

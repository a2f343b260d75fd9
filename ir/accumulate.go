package ir

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Contributes reports whether there is a Contribute anywhere in n.
func Contributes(n Node) bool { return ContributesTo(n, func(Name) bool { return true }) }

// ContributesTo is like Contributes, for some accumulators only.
func ContributesTo(n Node, accumulator func(Name) bool) (found bool) {
	w := Walker{
		OnParam: func(Param) bool { return false },
		OnStm: func(stm *Stm) bool {
			if e, ok := stm.Exp.(*Contribute); ok && slices.ContainsFunc(e.Dests, accumulator) {
				found = true
			}
			return !found
		},
	}
	w.Node(n)
	return found
}

// Accumulate opens the arrays, emits what build does, closes them with the receipts
// of all its contributions to them, and returns them. A contribution may be in a
// branch, loop or sweep. What build binds stays in scope.
func (b *Builder) Accumulate(arrays []Atom, build func(open []Atom)) []Atom {
	open := make([]Atom, len(arrays))
	for i, array := range arrays {
		open[i] = b.Let(b.Lookup(array.Name).Hint, b.TypeOf(array), &OpenAcc{Array: array.Name})
	}
	receipts := b.Receipts(func() { build(open) }, open)
	defer b.Under(b.Pos, slices.Concat(b.Certs, receipts))()
	closed := make([]Atom, len(arrays))
	for i, array := range open {
		closed[i] = b.Let(b.Lookup(array.Name).Hint, b.TypeOf(array), &CloseAcc{Array: array.Name})
	}
	return closed
}

// Receipts emits what build does, and returns the receipts of its contributions to
// the accumulators.
func (b *Builder) Receipts(build func(), open []Atom) []Name {
	stms, receipts := b.gather(b.Collect(build), func(name Name) bool { return slices.Contains(open, Var(name)) })
	b.stms = append(b.stms, stms...)
	return receipts
}

// Contribute emits a contribution, for Accumulate to gather. It copies the operator,
// which may be nil.
func (b *Builder) Contribute(open, indices, values []Atom, combine *Operator) {
	e := &Contribute{Dests: NamesOf(open), Indices: indices, Values: values}
	if combine != nil {
		e.Combine = Copied(b, combine)
	}
	b.Let("", Scalar(prim.Unit), e)
}

// gather returns the statements such that each one that contributes has a receipt.
func (b *Builder) gather(stms []*Stm, ours func(Name) bool) (_ []*Stm, receipts []Name) {
	stms = slices.Clone(stms)
	for i, stm := range stms {
		if ContributesTo(stm, ours) {
			var receipt Name
			stms[i], receipt = b.withReceipt(stm, ours)
			receipts = append(receipts, receipt)
		}
	}
	return stms, receipts
}

func (b *Builder) withReceipt(stm *Stm, ours func(Name) bool) (*Stm, Name) {
	if _, ok := stm.Exp.(*Contribute); ok {
		return stm, stm.Results[0].Name
	}
	unit := func() Param { return b.Param("", Scalar(prim.Unit)) }
	// yielding makes a body yield, at a position, a receipt for itself and the earlier ones.
	yielding := func(body *Body, at int, earlier ...Name) *Body {
		stms, receipts := b.gather(body.Stms, ours)
		all := unit()
		stms = append(stms, &Stm{Certs: append(receipts, earlier...), Exp: &Identity{Value: UnitAtom()}, Results: []Param{all}, Pos: stm.Pos})
		return &Body{Stms: stms, Results: slices.Insert(slices.Clone(body.Results), at, all.Atom())}
	}
	out, at := *stm, len(stm.Results)
	switch e := stm.Exp.(type) { // partial
	case *If:
		out.Exp = &If{Cond: e.Cond, Then: yielding(e.Then, at), Else: yielding(e.Else, at)}
	case *For:
		loop, state := *e, unit()
		loop.Init, loop.State, loop.Body = append(slices.Clip(e.Init), UnitAtom()), append(slices.Clip(e.State), state), yielding(e.Body, at, state.Name)
		out.Exp = &loop
	case *While:
		loop, state := *e, unit()
		loop.Init, loop.State, loop.Body = append(slices.Clip(e.Init), UnitAtom()), append(slices.Clip(e.State), state), yielding(e.Body, at, state.Name)
		out.Exp = &loop
	case *Sweep:
		sweep, left, right := *e, unit(), unit()
		both := &Operator{
			Neutral: []Atom{UnitAtom()}, Commutative: true, Left: []Param{left}, Right: []Param{right},
			Body: yielding(&Body{}, 0, left.Name, right.Name),
		}
		at = e.Folded()
		sweep.Reduces, sweep.Body = append(slices.Clip(e.Reduces), both), yielding(e.Body, at)
		out.Exp = &sweep
	}
	if out.Exp == stm.Exp {
		panic(fmt.Sprintf("%v: a receipt cannot leave a %T", stm.Pos, stm.Exp))
	}
	receipt := unit()
	out.Results = slices.Insert(slices.Clone(stm.Results), at, receipt)
	return &out, receipt.Name
}

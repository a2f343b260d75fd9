// Package sequential turns parallel constructs into loops.
//
//	ys = sweep i < n { yield f(i) }
//
// becomes
//
//	ys = for i < n, out = scratch { yield out with [i] = f(i) }
package sequential

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Body returns body with no Sweep, Scatter or OpenAcc left in it.
func Body(b *ir.Builder, body *ir.Body) *ir.Body {
	var m ir.Mapper
	m.OnType = func(t ir.Type) ir.Type { return t }
	m.OnBody = func(body *ir.Body) *ir.Body {
		return Updates(b, b.Body(func() []ir.Atom {
			for _, stm := range body.Stms {
				Outer(b, m.Stm(stm))
			}
			return body.Results
		}), nil)
	}
	return m.Body(body)
}

// Outer emits a Sweep or Scatter as a loop around its body, and any other
// statement as it is.
func Outer(b *ir.Builder, stm *ir.Stm) {
	pos, certs := b.Pos, b.Certs
	defer func() { b.Pos, b.Certs = pos, certs }()
	b.Pos, b.Certs = stm.Pos, stm.Certs
	switch e := stm.Exp.(type) {
	case *ir.Sweep:
		sweep(b, stm.Results, e)
	case *ir.Scatter:
		scatter(b, stm.Results, e)
	default:
		b.Emit(stm)
	}
}

// Splice emits the statements of a body, and returns its results.
func Splice(b *ir.Builder, body *ir.Body) []ir.Atom {
	for _, stm := range body.Stms {
		b.Emit(stm)
	}
	return body.Results
}

// Combine emits a copy of an operator's body, applied to these operands.
func Combine(b *ir.Builder, op *ir.Operator, left, right []ir.Atom) []ir.Atom {
	operands := map[ir.Name]ir.Atom{}
	for i := range op.Left {
		operands[op.Left[i].Name], operands[op.Right[i].Name] = left[i], right[i]
	}
	body := ir.Rename(op.Body, b.Fresh, operands)
	b.DeclareAll(body)
	return Splice(b, body)
}

// Like declares a variable of the type of each atom.
func Like(b *ir.Builder, atoms []ir.Atom) []ir.Param {
	params := make([]ir.Param, len(atoms))
	for i, a := range atoms {
		params[i] = b.Param("", b.TypeOf(a))
		if a.IsVar() {
			params[i].Hint = b.Lookup(a.Name).Hint
		}
	}
	return params
}

// Loop emits a For whose state keeps its types, and returns the last state.
func Loop(b *ir.Builder, axis ir.Axis, init []ir.Atom, step func(state []ir.Atom) []ir.Atom) []ir.Atom {
	state, results := Like(b, init), Like(b, init)
	certs := b.Certs
	b.Certs = nil
	body := b.Body(func() []ir.Atom { return step(ir.Atoms(state)) })
	b.Certs = certs
	b.Bind(results, &ir.For{Init: init, Trips: axis.Size, Index: axis.Index, State: state, Body: body})
	return ir.Atoms(results)
}

// When emits an If that yields what then returns, or else otherwise.
func When(b *ir.Builder, cond ir.Atom, then func() []ir.Atom, otherwise []ir.Atom) []ir.Atom {
	results := Like(b, otherwise)
	b.Bind(results, &ir.If{Cond: cond, Then: b.Body(then), Else: &ir.Body{Results: otherwise}})
	return ir.Atoms(results)
}

// Update emits an in-place update.
func Update(b *ir.Builder, array ir.Atom, slice []ir.DimIndex, value ir.Atom) ir.Atom {
	return b.Let(b.Lookup(array.Name).Hint, b.TypeOf(array), &ir.Update{Array: array.Name, Slice: slice, Value: value})
}

// Points returns the slice that fixes the leading dimensions at these indices.
func Points(indices []ir.Atom) []ir.DimIndex {
	slice := make([]ir.DimIndex, len(indices))
	for i, index := range indices {
		slice[i] = ir.At(index)
	}
	return slice
}

// sweep keeps the accumulators first in the state, and then the arrays that it fills.
func sweep(b *ir.Builder, results []ir.Param, e *ir.Sweep) {
	ops := slices.Concat(e.Scans, e.Reduces)
	scanned, folded := ir.OperandCount(e.Scans), ir.OperandCount(ops)
	var init []ir.Atom
	for _, op := range ops {
		init = append(init, op.Neutral...)
	}
	for _, array := range slices.Concat(results[:scanned], results[folded:]) {
		init = append(init, b.Let(array.Hint, array.Type, &ir.Scratch{}))
	}
	last := Loop(b, e.Axis, init, func(state []ir.Atom) (next []ir.Atom) {
		values := Splice(b, e.Body)
		for _, op := range ops {
			from, to := len(next), len(next)+len(op.Neutral)
			next = append(next, Combine(b, op, state[from:to], values[from:to])...)
		}
		for i, row := range slices.Concat(next[:scanned], values[folded:]) {
			next = append(next, Update(b, state[folded+i], []ir.DimIndex{ir.At(e.Axis.Index.Atom())}, row))
		}
		return next
	})
	for i, result := range results {
		value := last[i]
		switch {
		case i < scanned:
			value = last[folded+i]
		case i < folded:
			value = b.Copy(value) // it may be the neutral element itself
		default:
			value = last[scanned+i]
		}
		b.Bind([]ir.Param{result}, &ir.Identity{Value: value})
	}
}

func scatter(b *ir.Builder, results []ir.Param, e *ir.Scatter) {
	var init []ir.Atom
	for _, target := range e.Targets {
		for _, dest := range target.Dests {
			init = append(init, ir.Var(dest))
		}
	}
	last := Loop(b, e.Axis, init, func(dests []ir.Atom) (next []ir.Atom) {
		values := Splice(b, e.Body)
		for _, target := range e.Targets {
			n := len(target.Dests)
			next = append(next, Write(b, target.Combine, dests[:n], values[:target.Rank], values[target.Rank:][:n])...)
			dests, values = dests[n:], values[target.Rank+n:]
		}
		return next
	})
	for i, result := range results {
		b.Bind([]ir.Param{result}, &ir.Identity{Value: last[i]})
	}
}

// Write emits one step of a scatter or, given an operator, of a histogram.
func Write(b *ir.Builder, combine *ir.Operator, dests, indices, values []ir.Atom) []ir.Atom {
	return When(b, InBounds(b, indices, b.TypeOf(dests[0]).Shape), func() []ir.Atom {
		place := Points(indices)
		updated := slices.Clone(values)
		if combine != nil {
			for i, dest := range dests {
				updated[i] = b.Index(dest, place...)
			}
			for i, value := range Combine(b, combine, slices.Clone(updated), values) {
				updated[i] = b.Copy(value) // it may be a row of a destination
			}
		}
		for i, dest := range dests {
			updated[i] = Update(b, dest, place, updated[i])
		}
		return updated
	}, dests)
}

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
	"github.com/futhgo/futhgo/ir/list"
)

// Body returns body with no Sweep, Scatter or OpenAcc left in it.
func Body(b *ir.Builder, body *ir.Body) *ir.Body {
	var m ir.Mapper
	m.OnType = func(t ir.Type) ir.Type { return t }
	m.OnBody = func(body *ir.Body) *ir.Body {
		return Updates(b, b.Rebuild(body, func(stm *ir.Stm) { Outer(b, m.Stm(stm)) }), nil)
	}
	return m.Body(body)
}

// Outer emits a Sweep or Scatter as a loop around its body, and any other
// statement as it is.
func Outer(b *ir.Builder, stm *ir.Stm) {
	defer b.Under(stm.Pos, stm.Certs)()
	switch e := stm.Exp.(type) { // partial
	case *ir.Sweep:
		sweep(b, stm.Results, e)
	case *ir.Scatter:
		scatter(b, stm.Results, e)
	default:
		b.Emit(stm)
	}
}

// sweep keeps the accumulators first in the state, and then the arrays that it fills.
func sweep(b *ir.Builder, results []ir.Param, e *ir.Sweep) {
	ops := slices.Concat(e.Scans, e.Reduces)
	scanned, folded := ir.OperandCount(e.Scans), ir.OperandCount(ops)
	init := list.FlatMap(ops, func(op *ir.Operator) []ir.Atom { return op.Neutral })
	for _, array := range slices.Concat(results[:scanned], results[folded:]) {
		init = append(init, b.Let(array.Hint, array.Type, &ir.Scratch{}))
	}
	last := b.Loop(e.Axis, init, func(state []ir.Atom) (next []ir.Atom) {
		values := b.Splice(e.Body)
		for _, op := range ops {
			from, to := len(next), len(next)+len(op.Neutral)
			next = append(next, b.Combine(op, state[from:to], values[from:to])...)
		}
		for i, row := range slices.Concat(next[:scanned], values[folded:]) {
			next = append(next, b.Update(state[folded+i], []ir.DimIndex{ir.At(e.Axis.Index.Atom())}, row))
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
	init := ir.Vars(ir.AliasingOf(e, nil).Consumed)
	last := b.Loop(e.Axis, init, func(dests []ir.Atom) (next []ir.Atom) {
		rest := dests
		for _, target := range e.Targets {
			b.Define(target.Current, rest[:len(target.Current)]...)
			rest = rest[len(target.Dests):]
		}
		values := b.Splice(e.Body)
		for _, target := range e.Targets {
			own := dests[:len(target.Dests)]
			writes, rest := ir.Writes(target, values)
			for _, write := range writes {
				if target.Current != nil { // at rank zero, since no kernel has been extracted
					own = write
				} else {
					own = Write(b, target.Combine, own, write[:target.Rank], write[target.Rank:])
				}
			}
			next, dests, values = append(next, own...), dests[len(own):], rest
		}
		return next
	})
	b.Define(results, last...)
}

// Write emits one step of a scatter or, given an operator, of a histogram.
func Write(b *ir.Builder, combine *ir.Operator, dests, indices, values []ir.Atom) []ir.Atom {
	return b.When(b.InBounds(indices, b.TypeOf(dests[0]).Shape), func() []ir.Atom {
		updated := slices.Clone(values)
		if combine != nil {
			updated = b.Copies(b.Combine(combine, b.RowsAt(dests, indices...), values)) // one may be a row of a destination
		}
		for i, dest := range dests {
			updated[i] = b.Update(dest, ir.Points(indices), updated[i])
		}
		return updated
	}, dests)
}

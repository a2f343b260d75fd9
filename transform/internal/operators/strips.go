package operators

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// InStrips is Apart for a sweep that only reduces. It takes at most length indices at a time, so
// that the arrays of their operands stay small.
func InStrips(b *ir.Builder, stm *ir.Stm, length ir.Atom, method Method) []ir.Atom {
	e := stm.Exp.(*ir.Sweep)
	var neutral []ir.Atom
	for _, op := range e.Reduces {
		neutral = append(neutral, op.Neutral...)
	}
	strips := b.Axis(CeilDiv(b, e.Axis.Size, length))
	return b.Loop(strips, b.Copies(neutral), func(sofar []ir.Atom) (next []ir.Atom) {
		start := b.Apply(prim.Mul, strips.Index.Atom(), length)
		strip := &ir.Sweep{Reduces: e.Reduces, Axis: b.Axis(b.Apply(prim.Max, ir.Int(0), b.Apply(prim.Min, length, b.Apply(prim.Sub, e.Axis.Size, start))))}
		strip.Body = b.Nested(func() []ir.Atom {
			return b.Inline(e.Body, map[ir.Name]ir.Atom{e.Axis.Index.Name: b.Apply(prim.Add, start, strip.Axis.Index.Atom())})
		})
		totals := Apart(b, stm.With(strip), method)
		for _, op := range e.Reduces {
			from, to := len(next), len(next)+len(op.Neutral)
			next = append(next, b.Copies(b.Combine(op, sofar[from:to], totals[from:to]))...)
		}
		return next
	})
}

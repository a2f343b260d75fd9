package steps

import (
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
)

// learn notes the sizes that cannot pass the length of an array if a statement succeeds: the
// count of a slice, and the width of a step that reads an element at each of its indices.
// It returns them, since this holds only for the rest of the statement's body.
func (m *meter) learn(stm *ir.Stm) (sizes []ir.Name) {
	limit := func(size ir.Atom, array ir.Name, dim int) {
		if m.inside[size.Name] && m.Most(size) == ranges.Unknown {
			m.Caps[size.Name], sizes = m.Most(m.b.Lookup(array).Type.Shape[dim]), append(sizes, size.Name)
		}
	}
	sliced := func(array ir.Name, slice []ir.DimIndex) {
		for dim, d := range slice {
			if !d.Fixed && !d.Stride.IsVar() && !d.Stride.Is(0) {
				limit(d.Count, array, dim)
			}
		}
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Index:
		sliced(e.Array, e.Slice)
	case *ir.Update:
		sliced(e.Array, e.Slice)
	}
	p := ir.ParallelOf(stm.Exp)
	if len(p.Space) == 0 || len(p.Space) > 2 || len(p.Space) == 2 && !p.Space[0].Size.Is(1) {
		return sizes
	}
	axis := p.Space[len(p.Space)-1]
	for _, inner := range p.Body.Stms {
		if e, ok := inner.Exp.(*ir.Index); ok {
			for dim, d := range e.Slice {
				if d.Fixed && m.values.Consecutive(d.Start, axis.Index.Name) {
					limit(axis.Size, e.Array, dim)
				}
			}
		}
	}
	return sizes
}

package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// savesByCopying reports whether a loop holds strips, and a journal of theirs could be
// much larger than a copy of the array before each.
func savesByCopying(loop link) bool {
	isStrip := func(l link) bool { e, ok := l.stm.Exp.(*ir.For); return ok && e.IsStrip }
	links := loop.chains[0]
	return isStrip(loop) && slices.ContainsFunc(links, isStrip) && !links.every(func(l link) bool {
		return isStrip(l) || ir.Is[*ir.If](l.stm) || effects.IsStore(l.stm)
	})
}

// stripMine makes a loop marked stripmine(k) into k nested ones, each of about the k-th
// root of its length. Their tapes are then that short, and the loop runs k times.
func (b emitter) stripMine(stm *ir.Stm, e *ir.For) {
	depth := min(numberIn(stm.Attrs, "stripmine"), maxStrips)
	trips := b.Apply(prim.Max, b.Convert(prim.I64, e.Trips), ir.Int(0))
	root := b.Apply(prim.Pow, b.Convert(prim.F32, trips), number(prim.F32, 1/float64(depth)))
	width := b.plus(b.Convert(prim.I64, root), 1)
	// The outermost loop makes up for an inexact root.
	outermost := trips
	for range depth - 1 {
		outermost = b.Apply(prim.Div, b.add(outermost, b.plus(width, -1)), width)
	}
	var strips func(level int64, done ir.Atom, init []ir.Atom, results []ir.Param)
	strips = func(level int64, done ir.Atom, init []ir.Atom, results []ir.Param) {
		axis, state := b.Axis(width), b.Instances(e.State, map[ir.Name]ir.Atom{})
		first, innermost := b.Apply(prim.Mul, done, width), level == depth-1
		if level == 0 {
			axis.Size = outermost
		} else if innermost {
			axis.Size = b.Apply(prim.Min, width, b.Apply(prim.Sub, trips, first))
		}
		body := b.Nested(func() []ir.Atom {
			at := b.add(first, axis.Index.Atom())
			if innermost {
				values := ir.Bindings(e.State, ir.Atoms(state))
				values[e.Index.Name] = b.Convert(e.Index.Type.Elem, at)
				return b.Inline(e.Body, values)
			}
			next := b.Instances(e.State, map[ir.Name]ir.Atom{})
			strips(level+1, at, ir.Atoms(state), next)
			return ir.Atoms(next)
		})
		loop := &ir.For{Init: init, Trips: axis.Size, Index: axis.Index, State: state, Body: body, IsStrip: true}
		b.Emit(&ir.Stm{Certs: b.Certs, Exp: loop, Results: results, Pos: b.Pos})
	}
	strips(0, ir.Int(0), e.Init, stm.Results)
}

// maxStrips bounds the nest, since more loops could hardly be shorter.
const maxStrips = 8

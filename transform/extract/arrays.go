package extract

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// arrayOperation returns the expanded result of a first-order statement that
// makes or updates an array, with a thread for each element written.
func (f *nestExtractor) arrayOperation(n nest, stm *ir.Stm) ir.Atom {
	b, result := f.b, stm.Results[0]
	shape := result.Type.Shape
	f.demandRegular(shape...)
	n = f.checked(n, shape...)
	scratch := func(certs ...ir.Name) ir.Atom {
		p := b.Param(result.Hint, n.expanded(result.Type))
		b.Emit(&ir.Stm{Certs: append(f.hostCerts(n), certs...), Exp: &ir.Scratch{}, Results: []ir.Param{p}, Pos: stm.Pos})
		return p.Atom()
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Scratch:
		return scratch()
	case *ir.Manifest: // the host's own copy may yet be coalesced away
		if source := ir.Var(e.Array); f.isExpanded(n, source) && len(f.guards(n)) == 0 && !f.inGroup {
			defer b.Under(stm.Pos, f.hostCerts(n))()
			return b.Copy(f.expand(n, []ir.Atom{source})[0])
		}
	case *ir.ArrayLit:
		dest := scratch()
		for i, row := range e.Rows {
			dest = f.writeSlice(n, dest, []ir.DimIndex{ir.At(ir.Int(int64(i)))}, row)
		}
		return dest
	case *ir.Concat:
		dest, start := scratch(operators.CheckConcat(b, stm, func(size ir.Atom) bool { return f.Varies(size.Name) })...), ir.Int(0)
		for _, part := range ir.Vars(e.Arrays) {
			rows := b.TypeOf(part).Shape[0]
			dest = f.writeSlice(n, dest, []ir.DimIndex{ir.Span(start, rows, ir.Int(1))}, part)
			start = b.Apply(prim.Add, start, rows)
		}
		return dest
	case *ir.Update, *ir.FlatUpdate:
		dest, value, destination := distribute.UpdateOf(b, e)
		return f.write(n, f.expand(n, []ir.Atom{dest})[0], value, destination)
	}
	return f.elementwise(n, shape, distribute.ElementOf(b, stm))
}

func (f *nestExtractor) writeSlice(n nest, dest ir.Atom, slice []ir.DimIndex, value ir.Atom) ir.Atom {
	return f.write(n, dest, value, func(from []ir.Atom) []ir.Atom { return f.b.InSlice(slice, from) })
}

// write consumes the expanded array dest, and moves each element of value to the
// place in its point's part that destination gives.
func (f *nestExtractor) write(n nest, dest, value ir.Atom, destination func(from []ir.Atom) []ir.Atom) ir.Atom {
	b := f.b
	inner := f.over(n, b.TypeOf(value).Shape)
	body := f.thread(inner, b.Body(func() []ir.Atom {
		from := inner.indices()[n.depth():]
		return append(append(n.indices(), destination(from)...), b.At(value, from...))
	}))
	target := ir.Target{Dests: []ir.Name{dest.Name}, Rank: b.TypeOf(dest).Rank()}
	return f.launch(inner, &ir.SegScatter{Targets: []ir.Target{target}, Space: inner.axes, Body: body}, b.Like([]ir.Atom{dest}))[0]
}

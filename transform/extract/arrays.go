package extract

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// arrayOperation returns the expanded result of a first-order statement that
// makes or updates an array, with a thread for each element written.
func (f *flattener) arrayOperation(n nest, stm *ir.Stm) ir.Atom {
	b, result := f.b, stm.Results[0]
	shape := result.Type.Shape
	f.demandRegular(shape...)
	n = f.checked(n, shape...)
	fill := func(element func(indices []ir.Atom) ir.Atom) ir.Atom {
		inner := f.over(n, shape)
		return f.segMap(inner, b.Body(func() []ir.Atom { return []ir.Atom{element(inner.indices()[n.depth():])} }))[0]
	}
	scratch := func(certs ...ir.Name) ir.Atom {
		p := b.Param(result.Hint, n.expanded(result.Type))
		b.Emit(&ir.Stm{Certs: append(f.hostCerts(n), certs...), Exp: &ir.Scratch{}, Results: []ir.Param{p}, Pos: stm.Pos})
		return p.Atom()
	}
	switch e := stm.Exp.(type) {
	case *ir.Scratch:
		return scratch()
	case *ir.Manifest:
		return f.elementwise(n, ir.Var(e.Array))
	case *ir.Iota:
		return fill(func(i []ir.Atom) ir.Atom {
			return b.Apply(prim.Add, e.Start, b.Apply(prim.Mul, e.Stride, b.Convert(result.Type.Elem, i[0])))
		})
	case *ir.Replicate:
		return fill(func(i []ir.Atom) ir.Atom {
			return b.Index(e.Value, ir.Points(i[len(i)-b.TypeOf(e.Value).Rank():])...)
		})
	case *ir.ArrayLit:
		dest := scratch()
		for i, row := range e.Rows {
			dest = f.writeSlice(n, dest, []ir.DimIndex{ir.At(ir.Int(int64(i)))}, row)
		}
		return dest
	case *ir.Concat:
		dest, start := scratch(operators.CheckConcat(b, stm, func(size ir.Atom) bool { return f.varies(size.Name) })...), ir.Int(0)
		for _, part := range ir.Vars(e.Arrays) {
			rows := b.TypeOf(part).Shape[0]
			dest = f.writeSlice(n, dest, []ir.DimIndex{ir.Span(start, rows, ir.Int(1))}, part)
			start = b.Apply(prim.Add, start, rows)
		}
		return dest
	case *ir.Update:
		return f.writeSlice(n, f.expand(n, []ir.Atom{ir.Var(e.Array)})[0], e.Slice, e.Value)
	case *ir.FlatUpdate:
		return f.write(n, f.expand(n, []ir.Atom{ir.Var(e.Array)})[0], ir.Var(e.Value), func(from []ir.Atom) []ir.Atom {
			return b.InFlatSlice(e, from)
		})
	default:
		panic(fmt.Sprintf("%v: %T holds no parallelism", stm.Pos, e))
	}
}

func (f *flattener) writeSlice(n nest, dest ir.Atom, slice []ir.DimIndex, value ir.Atom) ir.Atom {
	return f.write(n, dest, value, func(from []ir.Atom) []ir.Atom { return f.b.InSlice(slice, from) })
}

// write consumes the expanded array dest, and moves each element of value to the
// place in its point's part that destination gives.
func (f *flattener) write(n nest, dest, value ir.Atom, destination func(from []ir.Atom) []ir.Atom) ir.Atom {
	b := f.b
	inner := f.over(n, b.TypeOf(value).Shape)
	body := f.thread(inner, b.Body(func() []ir.Atom {
		from := inner.indices()[n.depth():]
		return append(append(n.indices(), destination(from)...), b.Index(value, ir.Points(from)...))
	}))
	target := ir.Target{Dests: []ir.Name{dest.Name}, Rank: b.TypeOf(dest).Rank()}
	return f.launch(inner, &ir.SegScatter{Targets: []ir.Target{target}, Space: inner.axes, Body: body}, b.Like([]ir.Atom{dest}))[0]
}

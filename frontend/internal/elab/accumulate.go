package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// stream is the scatter_stream or hist_stream whose function is being evaluated.
// That function cannot consume an outer accumulator, so every write is to this one,
// and the value of an accumulator is just ().
//
// A write in another IR function, as recursion needs, cannot name the stream. The program is
// then elaborated again with listsWrites. An accumulator is a pair of arrays there, the
// indices and the values that have been written, and the stream makes those writes at the end.
type stream struct {
	open    []ir.Atom
	combine *ir.Operator
}

// writeOutOfReach is the panic that asks for listsWrites.
type writeOutOfReach struct{}

func accumulatorBuiltin(name string) (int, builtinFunc) {
	switch name {
	case "scatter_stream":
		return 3, func(f *function, c *closure) value { return f.streamInto(c.args[0], nil, c.args[1], c.args[2]) }
	case "hist_stream":
		return 5, func(f *function, c *closure) value {
			var rows []ir.Type
			for _, a := range atoms(c.args[0]) {
				rows = append(rows, f.b.TypeOf(a).Row())
			}
			combine := f.operator(rows, f.padded(c.args[2], c.types[0]), f.combining(c.args[1], c.types[0]), true)
			return f.streamInto(c.args[0], combine, c.args[3], c.args[4])
		}
	case "acc_write":
		return 3, (*function).writeAccumulator
	}
	return 0, nil
}

// streamInto applies a function to an accumulator for dest and each element of xs.
func (f *function) streamInto(dest value, combine *ir.Operator, fun, xs value) value {
	pos, certs := f.b.Pos, f.b.Certs
	defer func() { f.b.Pos, f.b.Certs = pos, certs }()
	f.b.Pos, f.b.Certs = position(f.at, f.caller), f.certs
	return withAtoms(dest, f.b.Accumulate(atoms(dest), func(open []ir.Atom) {
		n := f.length(xs)
		index := f.indexParam("i", n)
		body := f.inner(func() value {
			if f.listsWrites {
				f.contributeAll(&stream{open, combine}, f.apply(fun, f.noWrites(dest), f.row(xs, index.Atom())).(tuple))
				return unit
			}
			f.stream = &stream{open, combine}
			return f.apply(fun, unit, f.row(xs, index.Atom()))
		})
		f.emit(nil, &ir.Sweep{Axis: ir.Axis{Size: n, Index: index}, Body: f.close(body, func() []ir.Atom { return nil })}, f.axisProof(n)...)
	}))
}

func (f *function) writeAccumulator(c *closure) value {
	accumulator, write := c.args[0], tuple{c.args[1], f.padded(c.args[2], c.types[0])}
	switch {
	case f.listsWrites:
		n := f.length(accumulator) // the type does not say that the two arrays are as long
		earlier := mapAtoms(accumulator, func(a ir.Atom) ir.Atom { return f.conform(a, f.outer(a, 1, n)) })
		return f.concatenated(earlier, mapAtoms(write, func(a ir.Atom) ir.Atom { return f.arrayOf([]ir.Atom{a}) }))
	case f.stream == nil:
		panic(writeOutOfReach{})
	}
	f.contribute(f.stream, write)
	return unit
}

// contribute makes a write, which is an index and a value.
func (f *function) contribute(to *stream, write tuple) {
	e, values := &ir.Contribute{Indices: atoms(write[0])}, atoms(write[1])
	for i, dest := range to.open {
		e.Dests, e.Values = append(e.Dests, dest.Name), append(e.Values, f.conform(values[i], f.dims(dest)[1:]))
	}
	if to.combine != nil {
		e.Combine = ir.Rename(to.combine, f.b.Fresh, nil)
		f.b.DeclareAll(e.Combine)
	}
	f.let(ir.Scalar(prim.Unit), e)
}

// noWrites is the empty list of writes to dest.
func (f *function) noWrites(dest value) value {
	none := ir.Int(0)
	return tuple{
		leaf(f.make(prim.I64, []ir.Atom{none}, &ir.Scratch{})),
		mapAtoms(dest, func(a ir.Atom) ir.Atom { return f.make(f.elem(a), f.outer(a, 1, none), &ir.Scratch{}) }),
	}
}

// contributeAll makes a list of writes, in order.
func (f *function) contributeAll(to *stream, writes tuple) {
	index := f.indexParam("i", f.length(writes))
	f.emit(nil, &ir.For{Trips: f.length(writes), Index: index, Body: f.body(func() []ir.Atom {
		f.contribute(to, f.row(writes, index.Atom()).(tuple))
		return nil
	})})
}

// accumulatorShape is the shape of an accumulator for a value of the shape dest.
func (f *function) accumulatorShape(t typed.Type, dest *shape) *shape {
	if !f.listsWrites || dest.kind != arrayShape {
		return &shape{source: t, elem: prim.Unit, accumulator: true}
	}
	list := func(of *shape) *shape {
		return f.measured(&shape{kind: arrayShape, size: &size{}, parts: []*shape{of}, source: &typed.Array{Elem: of.source}})
	}
	parts := []*shape{list(f.resolve(typed.I64, nil)), list(dest.parts[0])}
	return f.measured(&shape{kind: recordShape, parts: parts, source: typed.Tuple(parts[0].source, parts[1].source)})
}

// takesAccumulator reports whether a call must be evaluated in place to reach the stream.
func (f *function) takesAccumulator(c *closure) bool {
	return f.stream != nil && slices.ContainsFunc(c.code.params, func(p typed.Pattern) bool {
		return f.resolve(p.Info().Type, typeFrame(c)).hasAccumulator()
	})
}

func (s *shape) hasAccumulator() bool {
	return s.accumulator || s.kind != functionShape && slices.ContainsFunc(s.parts, (*shape).hasAccumulator)
}

package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// emitter adds to a builder the shapes of code that derivatives are made of.
type emitter struct{ *ir.Builder }

// none stands for a derivative that is known to be zero.
var none ir.Atom

func present(a ir.Atom) bool { return a != none }

func number(t prim.Type, x float64) ir.Atom {
	return ir.Const(prim.Convert(t, prim.FloatValue(prim.F64, x)))
}

func (b emitter) orZeros(a ir.Atom, t ir.Type) ir.Atom {
	if present(a) {
		return a
	}
	return b.Zeros(t)
}

func (b emitter) plus(i ir.Atom, n int64) ir.Atom { return b.Apply(prim.Add, i, ir.Int(n)) }

// mirrored is the index that is as far from the end of n as i is from the start.
func (b emitter) mirrored(i, n ir.Atom) ir.Atom { return b.Apply(prim.Sub, b.plus(n, -1), i) }

func (b emitter) reversed(array ir.Atom) ir.Atom {
	n := b.TypeOf(array).Shape[0]
	return b.Index(array, ir.Span(b.plus(n, -1), n, ir.Int(-1)))
}

func (b emitter) justZeros(t ir.Type) func() []ir.Atom {
	return func() []ir.Atom { return []ir.Atom{b.Zeros(t)} }
}

// readOrZeros reads an element or row that may be out of range.
func (b emitter) readOrZeros(array ir.Atom, indices []ir.Atom) ir.Atom {
	t := b.TypeOf(array)
	read := func() []ir.Atom { return []ir.Atom{b.At(array, indices...)} }
	return b.If(b.InBounds(indices, t.Shape), read, b.justZeros(ir.SliceType(t, ir.Points(indices))))[0]
}

// generator gives the values at an index.
type generator func(i ir.Atom) []ir.Atom

func (b emitter) rowsOf(arrays []ir.Atom) generator {
	return func(i ir.Atom) []ir.Atom { return b.RowsAt(arrays, i) }
}

// add adds two scalars or arrays, either of which may be none.
func (b emitter) add(x, y ir.Atom) ir.Atom {
	if !present(x) {
		return y
	} else if !present(y) {
		return x
	}
	t := b.TypeOf(x)
	op := prim.Add
	if t.Elem == prim.Bool {
		op = prim.Or
	}
	return b.MapNest(t.Shape, func(i []ir.Atom) []ir.Atom { return []ir.Atom{b.Apply(op, b.At(x, i...), b.At(y, i...))} })[0]
}

// total sums a scalar over a space.
func (b emitter) total(shape []ir.Atom, elem prim.Type, value func(indices []ir.Atom) ir.Atom) ir.Atom {
	if len(shape) == 0 {
		return value(nil)
	}
	return b.Reduce(shape[0], b.sum(ir.Scalar(elem)), func(i ir.Atom) []ir.Atom {
		return []ir.Atom{b.total(shape[1:], elem, func(rest []ir.Atom) ir.Atom { return value(append([]ir.Atom{i}, rest...)) })}
	})[0]
}

// sum makes the addition of values of a type, and emits its neutral element.
func (b emitter) sum(t ir.Type) *ir.Operator { return b.sumFrom(b.Zeros(t)) }

func (b emitter) sumFrom(neutral ir.Atom) *ir.Operator {
	return b.Operator([]ir.Atom{neutral}, true, func(x, y []ir.Atom) []ir.Atom { return []ir.Atom{b.add(x[0], y[0])} })
}

// twin declares a variable for the derivative of another.
func (b emitter) twin(p ir.Param) ir.Param {
	if p.Hint != "" {
		p.Hint = "d" + p.Hint
	}
	return b.Param(p.Hint, p.Type)
}

// isSizeIn reports whether the type of one of params names p.
func isSizeIn(p ir.Param, params []ir.Param) bool {
	return p.Type.Same(ir.Scalar(prim.I64)) &&
		slices.ContainsFunc(params, func(q ir.Param) bool { return slices.Contains(q.Type.Shape, p.Atom()) })
}

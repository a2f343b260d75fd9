package elab

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// subscript is an evaluated typed.Subscript. A missing part is the zero Atom.
type subscript struct{ index, start, end, stride ir.Atom }

func present(a ir.Atom) bool { return a != ir.Atom{} }

func shapeText(rank int) string { return strings.Repeat("[{}]", rank) }

func (f *function) subscripts(list []typed.Subscript, env *frame) []subscript {
	part := func(e typed.Exp) ir.Atom {
		if e == nil {
			return ir.Atom{}
		}
		return f.convert(prim.I64, f.scalar(e, env))
	}
	evaluated := make([]subscript, len(list))
	for i, s := range list {
		evaluated[i] = subscript{part(s.Index), part(s.Start), part(s.End), part(s.Stride)}
	}
	return evaluated
}

// slice checks subscripts against the sizes of an array, with one assertion.
func (f *function) slice(subscripts []subscript, dims []ir.Atom) ([]ir.DimIndex, []ir.Name) {
	var slice []ir.DimIndex
	var texts []string
	var values []ir.Atom
	ok := ir.Bool(true)
	for d, s := range subscripts {
		if present(s.index) {
			slice, texts, values = append(slice, ir.At(s.index)), append(texts, "{}"), append(values, s.index)
			if !f.unsafe {
				ok = f.and(ok, f.within(s.index, dims[d]))
			}
			continue
		}
		span, valid := f.span(s, dims[d])
		slice, ok = append(slice, span), f.and(ok, valid)
		var parts []string
		for i, part := range []ir.Atom{s.start, s.end, s.stride} {
			if present(part) {
				parts, values = append(parts, "{}"), append(values, part)
			} else if i < 2 {
				parts = append(parts, "")
			}
		}
		texts = append(texts, strings.Join(parts, ":"))
	}
	certs := f.check(ok, "Index ["+strings.Join(texts, ", ")+"] out of bounds for array of shape "+shapeText(len(slice))+".",
		append(values, dims[:len(slice)]...)...)
	for d, dim := range slice {
		if !dim.Fixed {
			slice[d].Count = f.usable(dim.Count, certs)
		}
	}
	return slice, certs
}

// within computes 0 <= i < n.
func (f *function) within(i, n ir.Atom) ir.Atom {
	return f.and(f.op(prim.Le, ir.Int(0), i), f.op(prim.Lt, i, n))
}

// span resolves a slice of a dimension of size n. An empty slice is valid
// wherever it starts, and any other if all its positions are.
func (f *function) span(s subscript, n ir.Atom) (span ir.DimIndex, valid ir.Atom) {
	zero, one := ir.Int(0), ir.Int(1)
	start, end, stride := s.start, s.end, s.stride
	if !present(stride) {
		stride = one
	}
	whole := !present(start) && !present(end)
	backwards := f.op(prim.Lt, stride, zero)
	if !present(start) {
		if start = zero; backwards != ir.Bool(false) {
			start = f.op(prim.Select, backwards, f.op(prim.Sub, n, one), zero)
		}
	}
	if !present(end) {
		end = f.op(prim.Select, backwards, ir.Int(-1), n)
	}
	if whole && (stride.Is(1) || stride.Is(-1)) {
		return ir.Span(start, n, stride), ir.Bool(true)
	}
	count := f.op(prim.Sub, end, start)
	if stride.Is(1) {
		valid = f.and(f.op(prim.Le, zero, start), f.and(f.op(prim.Le, start, end), f.op(prim.Le, end, n)))
		if !start.Is(0) && end != n {
			valid = f.or(valid, f.op(prim.Eq, start, end))
		}
		return ir.Span(start, count, one), valid
	}
	divisor := stride
	if !isShort(stride) { // no array is so long that this changes the count
		divisor = f.op(prim.Max, ir.Int(-1<<62), f.op(prim.Min, stride, ir.Int(1<<62)))
	}
	count = f.op(prim.Quot, f.op(prim.Add, count, f.op(prim.Sub, divisor, f.op(prim.Sgn, divisor))), divisor)
	last := f.op(prim.Add, start, f.op(prim.Mul, f.op(prim.Sub, count, one), stride))
	valid = f.and(f.op(prim.Lt, zero, count), f.and(f.within(start, n), f.within(last, n)))
	valid = f.and(f.op(prim.Ne, stride, zero), f.or(f.op(prim.Eq, count, zero), valid))
	return ir.Span(start, count, stride), valid
}

// isShort reports whether a stride can be added to the length of any array without overflow.
func isShort(stride ir.Atom) bool {
	return !stride.IsVar() && -1<<31 <= stride.Const.Int() && stride.Const.Int() <= 1<<31
}

func (f *function) index(e *typed.Index, env *frame) value {
	return f.selected(f.eval(e.Array, env), f.subscripts(e.Subscripts, env))
}

func (f *function) selected(array value, subscripts []subscript) value {
	slice, certs := f.slice(subscripts, f.dims(firstAtom(array)))
	return mapAtoms(array, func(a ir.Atom) ir.Atom { return f.view(a, slice, certs...) })
}

func (f *function) view(a ir.Atom, slice []ir.DimIndex, certs ...ir.Name) ir.Atom {
	return f.let(ir.SliceType(f.b.TypeOf(a), slice), &ir.Index{Array: a.Name, Slice: slice}, certs...)
}

// row reads an array at an index that is known to be in range.
func (f *function) row(array value, i ir.Atom) value {
	return mapAtoms(array, func(a ir.Atom) ir.Atom {
		if f.fact(a).iota {
			return i
		}
		return f.view(a, []ir.DimIndex{ir.At(i)})
	})
}

func (f *function) sameSizes(a, b []ir.Atom) ir.Atom {
	same := ir.Bool(true)
	for d := range a {
		same = f.and(same, f.op(prim.Eq, a[d], b[d]))
	}
	return same
}

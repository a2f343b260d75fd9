package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// term is a contribution to an adjoint: value, added at a slice. An adjoint stays a list
// of terms until it is needed, so reading one element costs no array of zeros.
type term struct {
	// slice is empty if the term covers the whole variable.
	slice []ir.DimIndex
	value ir.Atom
	// owned is set if nothing else needs value, so that it may be updated in place.
	owned bool
	// fusible is set if a sweep has just made value, so that a map over it costs little.
	fusible bool
	// guarded is set if the slice may reach out of range, where the term is void.
	guarded bool
	// shifted is set if value is about as large as the variable, and moved along some
	// dimensions, as the adjoint of a stencil is. A whole term counts.
	shifted bool
}

func (t term) exists() bool            { return present(t.value) }
func (t term) isWhole() bool           { return len(t.slice) == 0 }
func (t term) isPoint(of ir.Type) bool { return ir.SliceType(of, t.slice).IsScalar() }

func whole(size ir.Atom) ir.DimIndex { return ir.Span(ir.Int(0), size, ir.Int(1)) }

// maxPicked bounds the single elements that a map over a whole adjoint looks out for.
const maxPicked = 4

// maxShortfall is how much shorter than its dimension a shifted term may be.
const maxShortfall = 256

func (a *activity) isShifted(slice []ir.DimIndex, shape []ir.Atom) bool {
	for d, dim := range slice {
		if dim.Fixed || !dim.Stride.Is(1) {
			return false
		}
		short, constant := expanded(a.integers, shape[d], 0).Sub(expanded(a.integers, dim.Count, 0)).Int()
		if count, fixed := dim.Count.Int(); !constant || short > maxShortfall || fixed && short > count {
			return false
		}
	}
	return true
}

// pick returns what a whole, shifted or point term adds at an element.
func (b emitter) pick(t term, at []ir.Atom) ir.Atom {
	switch {
	case t.isWhole():
		return b.At(t.value, at...)
	case t.slice[0].Fixed:
		here := ir.Bool(true)
		for d, dim := range t.slice {
			here = b.Apply(prim.And, here, b.Apply(prim.Eq, at[d], dim.Start))
		}
		return b.Apply(prim.Select, here, t.value, b.Zeros(b.TypeOf(t.value)))
	default:
		from := slices.Clone(at)
		for d, dim := range t.slice {
			from[d] = b.Apply(prim.Sub, at[d], dim.Start)
		}
		return b.readOrZeros(t.value, from)
	}
}

// summed adds up the terms of a variable of type t. If it is to be owned, it always
// exists. What it can, it gathers in one map, and the rest it adds in place.
func (b emitter) summed(t ir.Type, terms []term, owned bool) term {
	if !t.IsArray() {
		sum := none
		for _, term := range terms {
			sum = b.add(sum, term.value)
		}
		if owned {
			sum = b.orZeros(sum, t)
		}
		return term{value: sum}
	}
	if len(terms) == 0 && !owned {
		return term{}
	}
	var gathered, points, rest []term
	for _, term := range terms {
		switch {
		case term.shifted:
			gathered = append(gathered, term)
		case term.isPoint(t):
			points = append(points, term)
		default:
			rest = append(rest, term)
		}
	}
	usable := len(gathered) == 1 && gathered[0].isWhole() && (gathered[0].owned || !owned && len(terms) == 1)
	if len(points) > 0 && len(points) <= maxPicked && (!usable || gathered[0].fusible) {
		gathered, points, usable = append(gathered, points...), nil, false
	}
	sum := term{owned: true, fusible: true}
	switch {
	case usable:
		sum = gathered[0]
	case len(gathered) == 0:
		sum.value = b.Zeros(t)
	default:
		sum.value = b.MapNest(t.Shape, func(at []ir.Atom) []ir.Atom {
			element := none
			for _, term := range gathered {
				element = b.add(element, b.pick(term, at))
			}
			return []ir.Atom{element}
		})[0]
	}
	for i, term := range append(rest, points...) {
		sum.value, sum.fusible = b.addInPlace(sum.value, term, i == 0 && len(gathered) == 0), false
	}
	return sum
}

// addInPlace consumes an array, which may be known to be zero, and adds a term to it.
func (b emitter) addInPlace(array ir.Atom, t term, isZero bool) ir.Atom {
	shape := b.TypeOf(array).Shape
	added := func() []ir.Atom {
		value := t.value
		if !isZero {
			value = b.add(b.Index(array, t.slice...), value)
		}
		return []ir.Atom{b.Update(array, t.slice, value)}
	}
	if !t.guarded {
		return added()[0]
	}
	for d, dim := range t.slice {
		if !dim.Fixed && dim != whole(shape[d]) {
			return b.histogram(array, b.TypeOf(t.value).Shape, func(i []ir.Atom) []ir.Atom {
				return append(b.InSlice(t.slice, i), b.At(t.value, i...))
			})
		}
	}
	return b.If(b.fixedInside(t.slice, shape), added, ir.Just(array))[0]
}

// fixedInside computes whether the fixed positions of a slice are in range.
func (b emitter) fixedInside(slice []ir.DimIndex, shape []ir.Atom) ir.Atom {
	fixed := list.Positions(slice, func(d ir.DimIndex) bool { return d.Fixed })
	return b.InBounds(list.Map(ir.Permuted(slice, fixed), func(d ir.DimIndex) ir.Atom { return d.Start }), ir.Permuted(shape, fixed))
}

// histogram consumes an array, and adds to it an element from each point of a space.
func (b emitter) histogram(array ir.Atom, space []ir.Atom, point func(indices []ir.Atom) []ir.Atom) ir.Atom {
	t := b.TypeOf(array)
	return b.ScatterOver([]ir.Atom{array}, t.Rank(), b.sum(ir.Scalar(t.Elem)), space, point)[0]
}

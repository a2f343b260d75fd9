package extract

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// expand returns, for each value, an array of it over the points of n.
func (f *flattener) expand(n nest, values []ir.Atom) []ir.Atom {
	if n.depth() == 0 {
		return values
	}
	arrays := make([]ir.Atom, len(values))
	var slots []int
	var computed []ir.Atom
	for i, value := range values {
		switch r := f.recipes[value.Name]; {
		case f.isExpanded(n, value):
			arrays[i] = r.array
		case !n.outerOnly && !isSmall(f.b.TypeOf(value).Shape...) && !f.isPending(value):
			arrays[i] = f.elementwise(n, value)
		default:
			slots, computed = append(slots, i), append(computed, value)
		}
	}
	for i, array := range f.segMap(n, &ir.Body{Results: computed}) {
		arrays[slots[i]] = array
	}
	return arrays
}

// expandFresh is like expand, but no two of the arrays share memory.
func (f *flattener) expandFresh(n nest, values []ir.Atom) []ir.Atom {
	arrays := f.expand(n, values)
	taken := map[ir.Name]bool{}
	for i, array := range arrays {
		if root := f.root(array.Name); taken[root] {
			arrays[i] = f.b.Copy(array)
		} else {
			taken[root] = true
		}
	}
	return arrays
}

func (f *flattener) isExpanded(n nest, value ir.Atom) bool {
	r := f.recipes[value.Name]
	return r != nil && r.array.IsVar() && r.depth == n.depth()
}

func (f *flattener) isPending(value ir.Atom) bool {
	return slices.ContainsFunc(f.needed([]ir.Name{value.Name}), func(name ir.Name) bool { return f.recipes[name].pending })
}

// elementwise expands an array with a thread for each of its elements.
func (f *flattener) elementwise(n nest, array ir.Atom) ir.Atom {
	inner := f.over(n, f.b.TypeOf(array).Shape)
	return f.segMap(inner, f.b.Body(func() []ir.Atom {
		return []ir.Atom{f.b.Index(array, ir.Points(inner.indices()[n.depth():])...)}
	}))[0]
}

// over returns n with an axis for each size.
func (f *flattener) over(n nest, sizes []ir.Atom) nest {
	for _, size := range sizes {
		n = f.within(n, f.b.Axis(size))
	}
	return n
}

func (f *flattener) root(array ir.Name) ir.Name {
	for f.sharing[array] != 0 {
		array = f.sharing[array]
	}
	return array
}

// mayShare records that expanded arrays may be one and the same.
func (f *flattener) mayShare(first ir.Atom, others ...ir.Atom) {
	for _, other := range others {
		if x, y := f.root(first.Name), f.root(other.Name); x != y {
			f.sharing[y] = x
		}
	}
}

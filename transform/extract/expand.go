package extract

import (
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
)

// expand returns, for each value, an array of it over the points of n.
func (f *nestExtractor) expand(n nest, values []ir.Atom) []ir.Atom {
	if n.depth() == 0 {
		return values
	}
	arrays := make([]ir.Atom, len(values))
	var slots []int
	var computed []ir.Atom
	for i, value := range values {
		switch {
		case f.isExpanded(n, value):
			arrays[i] = f.expansions[f.RecipeOf(value.Name)].array
		case !n.outerOnly && !regularity.IsSmall(f.b.TypeOf(value).Shape...) && !f.IsPending(value):
			arrays[i] = f.elementwise(n, f.b.TypeOf(value).Shape, func(indices []ir.Atom) ir.Atom { return f.b.At(value, indices...) })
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
func (f *nestExtractor) expandFresh(n nest, values []ir.Atom) []ir.Atom {
	arrays := f.expand(n, values)
	taken := map[ir.Name]bool{}
	for i, array := range arrays {
		if root := f.sharing.Class(array.Name); taken[root] {
			arrays[i] = f.b.Copy(array)
		} else {
			taken[root] = true
		}
	}
	return arrays
}

func (f *nestExtractor) isExpanded(n nest, value ir.Atom) bool {
	return f.expansions[f.RecipeOf(value.Name)].depth == n.depth()
}

// elementwise makes an array of this shape at each point of n, with a thread for each element.
func (f *nestExtractor) elementwise(n nest, shape []ir.Atom, element func(indices []ir.Atom) ir.Atom) ir.Atom {
	inner := f.over(n, shape)
	return f.segMap(inner, f.b.Body(func() []ir.Atom { return []ir.Atom{element(inner.indices()[n.depth():])} }))[0]
}

// over returns n with an axis for each size.
func (f *nestExtractor) over(n nest, sizes []ir.Atom) nest {
	for _, size := range sizes {
		n = f.within(n, f.b.Axis(size))
	}
	return n
}

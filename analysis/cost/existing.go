package cost

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Existing is the set of arrays in scope, by shape. It tells whether another array can be
// made speculatively: if one as large exists already, its sizes are not negative and there is
// likely to be memory for it. The zero Existing is empty.
type Existing struct {
	// bySize lists, for each variable, the types that have it as a size.
	bySize map[ir.Name][]ir.Type
	// added lists the keys that were appended to, in order.
	added []ir.Name
}

// Add brings the arrays among params into scope.
func (e *Existing) Add(params ...ir.Param) {
	for _, p := range params {
		for _, size := range p.Type.Shape {
			if size.IsVar() && !slices.ContainsFunc(e.bySize[size.Name], p.Type.Same) {
				if e.bySize == nil {
					e.bySize = map[ir.Name][]ir.Type{}
				}
				e.bySize[size.Name], e.added = append(e.bySize[size.Name], p.Type), append(e.added, size.Name)
			}
		}
	}
}

// Clone returns a set of the arrays that are in scope now.
func (e *Existing) Clone() Existing {
	bySize := maps.Clone(e.bySize)
	for size, types := range bySize {
		bySize[size] = slices.Clone(types)
	}
	return Existing{bySize: bySize}
}

// Enter opens a scope, and returns what closes it.
func (e *Existing) Enter() (leave func()) {
	mark := len(e.added)
	return func() {
		for _, size := range e.added[mark:] {
			e.bySize[size] = e.bySize[size][:len(e.bySize[size])-1]
		}
		e.added = e.added[:mark]
	}
}

// IsNatural reports whether a size is a constant or that of an array, and so is not negative.
func (e *Existing) IsNatural(size ir.Atom) bool {
	if !size.IsVar() {
		return size.Const.Int() >= 0
	}
	return len(e.bySize[size.Name]) > 0
}

const (
	// maxConstantElements is the size of an array that any device has room for.
	maxConstantElements = 1 << 20
	// maxGrowth is how many times larger than an existing array another may be.
	maxGrowth = 64
)

// Covers reports whether an array of this shape is small, or not much larger than one that
// exists. An [n][m] array says nothing of [m] unless n is positive, which isPositive tells.
func (e *Existing) Covers(shape []ir.Atom, isPositive func(size ir.Atom) bool) bool {
	variables := list.Filter(shape, ir.Atom.IsVar)
	factor := 1.0
	for _, size := range shape {
		if n, constant := size.Int(); constant {
			if factor *= float64(n); n < 0 {
				return false
			}
		}
	}
	if len(variables) == 0 {
		return factor <= maxConstantElements
	}
	return slices.ContainsFunc(e.bySize[variables[0].Name], func(t ir.Type) bool {
		unmatched, room := slices.Clone(variables), float64(maxGrowth)
		for _, size := range t.Shape {
			if n, constant := size.Int(); constant {
				room *= float64(n)
			} else if i := slices.Index(unmatched, size); i >= 0 {
				unmatched = slices.Delete(unmatched, i, i+1)
			} else if !isPositive(size) {
				return false
			}
		}
		return len(unmatched) == 0 && factor <= room && t.Elem != prim.Unit
	})
}

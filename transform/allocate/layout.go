package allocate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/storage"
)

// step returns the distance between elements, if it is the same throughout
// these dimensions in row-major order.
func step(shape []ir.Atom, strides []ir.Poly) (ir.Poly, bool) {
	unit, next, seen := ir.PolyConst(1), ir.Poly{}, false
	for dim, size := range slices.Backward(shape) {
		switch {
		case size.Is(1):
			continue
		case !seen:
			unit, seen = strides[dim], true
		case !strides[dim].Same(next):
			return ir.Poly{}, false
		}
		next = strides[dim].Mul(ir.PolyOf(size))
	}
	return unit, true
}

// spaced returns row-major strides in which elements are unit apart.
func spaced(shape []ir.Atom, unit ir.Poly) []ir.Poly {
	strides := ir.RowMajor(0, shape).Strides
	for i := range strides {
		strides[i] = strides[i].Mul(unit)
	}
	return strides
}

// reshaped returns the place of an array under another shape, if it has one.
func reshaped(home *ir.Place, from, to []ir.Atom) (*ir.Place, bool) {
	if unit, even := step(from, home.Strides); even {
		return &ir.Place{Block: home.Block, Offset: home.Offset, Strides: spaced(to, unit)}, true
	}
	leading, trailing := storage.Regrouped(from, to)
	end := len(from) - trailing
	unit, even := step(from[leading:end], home.Strides[leading:end])
	strides := slices.Concat(home.Strides[:leading], spaced(to[leading:len(to)-trailing], unit), home.Strides[end:])
	return &ir.Place{Block: home.Block, Offset: home.Offset, Strides: strides}, even
}

func (a *allocator) reshape(stm *ir.Stm, array ir.Atom) {
	from, result := a.b.TypeOf(array).Shape, stm.Results[0]
	home, ok := reshaped(a.home(array), from, result.Type.Shape)
	if !ok {
		// The memory is sized by the result, as extraction was promised.
		home = a.fresh(result, nil)
		array = a.copyTo(ir.RowMajor(home.Block, from), array)
	}
	a.emit(stm, &ir.Reshape{Array: array.Name}, at(result, home))
}

// rowMajor returns an array as a row-major one, copying it if need be.
func (a *allocator) rowMajor(array ir.Atom) ir.Atom {
	home, shape := a.home(array), a.b.TypeOf(array).Shape
	if unit, even := step(shape, home.Strides); !even || !unit.Same(ir.PolyConst(1)) {
		return a.copyOf(array)
	}
	exact := ir.RowMajor(home.Block, shape)
	if exact.Offset = home.Offset; exact.Same(home) {
		return array
	}
	return a.another(array, exact, &ir.Reshape{Array: array.Name})
}

package explicitallocations

import (
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

func (a *allocator) reshape(stm *ir.Stm, array ir.Atom) {
	from, result := a.b.TypeOf(array).Shape, stm.Results[0]
	home, ok := lmad.Reshaped(a.home(array), from, result.Type.Shape)
	if !ok {
		a.noteCopy(a.b.Lookup(array.Name), "may be copied to change its shape, since its elements are not evenly spaced")
	}
	if !ok && a.stridedBlocks[a.home(array).Block] {
		a.reshape(stm, a.rowMajorUnlessItIs(array))
		return
	}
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
	if !a.isRowMajor(array) && a.stridedBlocks[home.Block] {
		return a.rowMajorUnlessItIs(array)
	} else if !a.isRowMajor(array) {
		return a.copyOf(array)
	}
	exact := ir.RowMajor(home.Block, shape)
	if exact.Offset = home.Offset; exact.Same(home) {
		return array
	}
	return a.another(array, exact, &ir.Reshape{Array: array.Name})
}

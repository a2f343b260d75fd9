package explicitallocations

import (
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

func (a *allocator) reshape(stm *ir.Stm, array ir.Atom) {
	result := stm.Results[0]
	home, ok := lmad.Reshaped(a.home(array), a.b.TypeOf(array).Shape, result.Type.Shape)
	if !ok {
		a.noteCopy(a.b.Lookup(array.Name), "may be copied to change its shape, since its elements are not evenly spaced")
	}
	if !ok && a.stridedBlocks[a.home(array).Block] {
		a.reshape(stm, a.rowMajorUnlessItIs(array))
		return
	}
	if block := a.home(array).Block; !ok && a.kernel != nil && a.kernel.passedBlocks[block] && a.isPassable(block) && a.spaceFor(result.Type) == ir.Device {
		a.reshapeByStrides(stm, array)
		return
	}
	if !ok {
		array, home = a.copyToReshape(array, result)
	}
	a.emit(stm, &ir.Reshape{Array: array.Name}, at(result, home))
}

// copyToReshape returns a row-major copy of an array, and the place of the result in that.
// The memory is sized by the result, as extraction was promised.
func (a *allocator) copyToReshape(array ir.Atom, result ir.Param) (ir.Atom, *ir.Place) {
	home := a.fresh(result, nil)
	return a.copyTo(ir.RowMajor(home.Block, a.b.TypeOf(array).Shape), array), home
}

// reshapeByStrides reshapes an array that a kernel passed with its strides, and copies it
// unless those turn out to be row-major.
func (a *allocator) reshapeByStrides(stm *ir.Stm, array ir.Atom) {
	defer a.b.Under(stm.Pos, stm.Certs)()
	result := stm.Results[0]
	reshaped := func(array ir.Atom, home *ir.Place) []ir.Atom {
		view := at(a.b.Param(result.Hint, result.Type), home)
		return a.send(a.b.LetAll([]ir.Param{view}, &ir.Reshape{Array: array.Name})[0], strided)
	}
	exact, is := a.asRowMajor(array)
	a.decide(&ir.Stm{Pos: stm.Pos, Certs: stm.Certs}, &ir.If{
		Cond: is,
		Then: a.b.Body(func() []ir.Atom {
			home := ir.RowMajor(exact.Block, result.Type.Shape)
			home.Offset = exact.Offset
			return reshaped(a.another(array, exact, &ir.Reshape{Array: array.Name}), home)
		}),
		Else: a.b.Body(func() []ir.Atom { return reshaped(a.copyToReshape(array, result)) }),
	}, a.receive(result, strided))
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

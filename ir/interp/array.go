package interp

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// view is a layout in a store, counted in elements.
type view struct {
	store   *store
	offset  int64
	strides []int64
}

func (v *view) at(index []int64) int64 {
	at := v.offset
	for d, i := range index {
		at += i * v.strides[d]
	}
	return at
}

func (v *view) same(other view) bool {
	return v.store == other.store && v.offset == other.offset && slices.Equal(v.strides, other.strides)
}

// extent returns the lowest and highest position in a shape that is not empty.
func (v *view) extent(shape []int64) (lowest, highest int64) {
	lowest, highest = v.offset, v.offset
	for d, stride := range v.strides {
		reach := (shape[d] - 1) * stride
		lowest, highest = lowest+min(0, reach), highest+max(0, reach)
	}
	return lowest, highest
}

// array is immutable, though the elements that it shows are not.
type array struct {
	elem  prim.Type
	shape []int64
	view
	// home is where a device would look. It has a store only at the mem stage.
	home view
}

func rowMajor(elem prim.Type, shape []int64, s *store) *array {
	strides := make([]int64, len(shape))
	stride := int64(1)
	for d := len(shape) - 1; d >= 0; d-- {
		strides[d] = stride
		stride *= shape[d]
	}
	return &array{elem: elem, shape: shape, view: view{store: s, strides: strides}}
}

func hasNegative(shape []int64) bool {
	return slices.ContainsFunc(shape, func(size int64) bool { return size < 0 })
}

// elementCount is not ok if a size is negative or the product overflows.
func elementCount(shape []int64) (count int64, ok bool) {
	if hasNegative(shape) || slices.Contains(shape, 0) {
		return 0, !hasNegative(shape)
	}
	count, ok = 1, true
	for _, size := range shape {
		high, low := bits.Mul64(uint64(count), uint64(size))
		count, ok = int64(low), ok && high == 0 && low <= math.MaxInt64
	}
	return count, ok
}

func shapeText(shape []int64) string {
	var text strings.Builder
	for _, size := range shape {
		fmt.Fprintf(&text, "[%d]", size)
	}
	return text.String()
}

func (f *frame) newArray(elem prim.Type, shape []int64) *array {
	count, ok := elementCount(shape)
	size := int64(elem.Size())
	switch {
	case hasNegative(shape):
		panic(f.trapf("an array has the shape %s", shapeText(shape)))
	case size > 0 && (!ok || count > maxArrayBytes/size):
		panic(f.failuref("Out of memory: an array of type %s%v needs more than the interpreter's limit of %d bytes.",
			shapeText(shape), elem, int64(maxArrayBytes)))
	case !f.hasRoomFor(count * size):
		panic(f.failuref("Out of memory: an array of type %s%v would take the interpreter past its limit of %d bytes in all.",
			shapeText(shape), elem, memoryLimit()))
	}
	f.meter.willMake(count * size)
	return rowMajor(elem, shape, &store{data: make([]byte, count*size)})
}

// clone copies an array to a row-major one that has no home.
func (f *frame) clone(a *array) *array {
	copied := f.newArray(a.elem, a.shape)
	f.copyUncounted(copied, a)
	return copied
}

// restride applies one change of layout to both views of an array.
func (a *array) restride(shape []int64, change func(view) view) *array {
	changed := &array{elem: a.elem, shape: shape, view: change(a.view)}
	if a.home.store != nil {
		changed.home = change(a.home)
	}
	return changed
}

// part fixes the leading dimensions.
func (a *array) part(index []int64) *array {
	return a.restride(a.shape[len(index):], func(v view) view {
		return view{v.store, v.at(index), v.strides[len(index):]}
	})
}

// reshaped returns the strides that show the same elements in another shape, if
// there are any. Each run of old dimensions that a new one spans must be evenly
// spaced.
func (a *array) reshaped(shape []int64) (strides []int64, ok bool) {
	strides = make([]int64, len(shape))
	if slices.Contains(shape, 0) {
		return strides, true
	}
	old := len(a.shape)
	left, stride := int64(1), int64(0) // what remains of the current run
	for d := len(shape) - 1; d >= 0; d-- {
		for left%shape[d] != 0 {
			switch old--; {
			case old < 0:
				return nil, false
			case a.shape[old] == 1:
			case left == 1:
				left, stride = a.shape[old], a.strides[old]
			case a.strides[old] == left*stride:
				left *= a.shape[old]
			default:
				return nil, false
			}
		}
		strides[d] = stride
		left, stride = left/shape[d], stride*shape[d]
	}
	return strides, true
}

// spot is an element's position in both views of an array.
type spot struct{ plain, home int64 }

func (a *array) origin() spot { return spot{a.offset, a.home.offset} }

func (a *array) step(s spot, dim int, by int64) spot {
	s.plain += by * a.strides[dim]
	if a.home.store != nil {
		s.home += by * a.home.strides[dim]
	}
	return s
}

func (a *array) spotAt(index []int64) spot {
	s := a.origin()
	for d, i := range index {
		s = a.step(s, d, i)
	}
	return s
}

func (f *frame) load(a *array, s spot) prim.Value {
	v := a.store.get(a.elem, s.plain)
	if a.home.store != nil {
		f.checkInBlock(a, s)
		if seen := f.homeOf(a, s).get(a.elem, s.home); v.Type != 0 && seen != v {
			panic(f.trapf("element %d of the block is %s, but the array's element there is %v", s.home, scalarText(seen), v))
		}
	}
	return v
}

func (f *frame) store(a *array, s spot, v prim.Value) {
	a.store.set(a.elem, s.plain, v)
	if a.home.store != nil {
		f.checkInBlock(a, s)
		f.homeOf(a, s).set(a.elem, s.home, v)
	}
}

func (f *frame) checkInBlock(a *array, s spot) {
	if !a.home.store.holds(a.elem, s.home) {
		panic(f.trapf("element %d is outside its block of %d", s.home, len(a.home.store.data)/a.elem.Size()))
	}
}

// read returns the element or the part of an array at an index within bounds.
func (f *frame) read(a *array, index []int64) value {
	if len(index) < len(a.shape) {
		return value{array: a.part(index)}
	}
	f.meter.move(1, a.elem)
	return value{scalar: f.load(a, a.spotAt(index))}
}

// write is the inverse of read.
func (f *frame) write(a *array, index []int64, v value) {
	if v.array != nil {
		f.copy(a.part(index), v.array)
	} else {
		f.meter.move(1, a.elem)
		f.store(a, a.spotAt(index), v.scalar)
	}
}

func (f *frame) copy(to, from *array) {
	f.copyUncounted(to, from)
	if f.meter != nil && !isInPlace(to, from) {
		f.chargeFill(to)
	}
}

// isInPlace reports whether a device would find the source of a copy where its target is.
func isInPlace(to, from *array) bool {
	inPlace := to.home.store != nil && to.home.store == from.home.store && to.home.offset == from.home.offset
	for d, size := range to.shape {
		inPlace = inPlace && (size == 1 || to.home.strides[d] == from.home.strides[d])
	}
	return inPlace
}

// copyUncounted is for the copies that only the interpreter makes.
func (f *frame) copyUncounted(to, from *array) {
	if !slices.Equal(to.shape, from.shape) {
		panic(f.trapf("an array of shape %s is written where one of shape %s belongs", shapeText(from.shape), shapeText(to.shape)))
	}
	if to.elem.Size() > 0 && !slices.Contains(to.shape, 0) {
		f.hideFromCopy(to, from)
		f.copyFrom(0, to, from, to.origin(), from.origin())
	}
}

func (f *frame) copyFrom(dim int, to, from *array, target, origin spot) {
	switch {
	case dim == len(to.shape):
		f.store(to, target, f.load(from, origin))
	case dim == len(to.shape)-1 && to.isPlainRun() && from.isPlainRun():
		size := int64(to.elem.Size())
		copy(to.store.data[target.plain*size:], from.store.data[origin.plain*size:][:to.shape[dim]*size])
	default:
		for i := range to.shape[dim] {
			f.copyFrom(dim+1, to, from, to.step(target, dim, i), from.step(origin, dim, i))
		}
	}
}

// isPlainRun reports whether an innermost row is just a run of bytes.
func (a *array) isPlainRun() bool {
	return a.home.store == nil && a.store.unwritten == nil && a.strides[len(a.strides)-1] == 1
}

func scalarText(v prim.Value) string {
	if v.Type == 0 {
		return "unwritten"
	}
	return v.String()
}

func (f *frame) text(v value) string {
	if v.array == nil {
		return scalarText(v.scalar)
	}
	if slices.Contains(v.array.shape, 0) {
		return fmt.Sprintf("empty(%s%v)", shapeText(v.array.shape), v.array.elem)
	}
	rows := make([]string, v.array.shape[0])
	for i := range rows {
		rows[i] = f.text(f.read(v.array, []int64{int64(i)}))
	}
	return "[" + strings.Join(rows, ", ") + "]"
}

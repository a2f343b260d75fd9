package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (f *frame) index(e *ir.Index, result *ir.Param) {
	a := f.array(e.Array)
	if len(result.Type.Shape) == 0 {
		f.meter.move(1, a.elem)
		f.slots[result.Name].scalar = f.load(a, f.element(a, e.Slice))
	} else {
		f.bind(result, value{array: f.slice(a, e.Slice)})
	}
}

func (f *frame) update(e *ir.Update, result *ir.Param) {
	a, v := f.array(e.Array), f.value(e.Value)
	if v.array == nil {
		f.meter.move(1, a.elem)
		f.store(a, f.element(a, e.Slice), v.scalar)
	} else {
		f.copy(f.slice(a, e.Slice), v.array)
	}
	f.bind(result, value{array: a})
}

func (f *frame) element(a *array, slice []ir.DimIndex) spot {
	s := a.origin()
	for d := range slice {
		i := f.int(slice[d].Start)
		if uint64(i) >= uint64(a.shape[d]) {
			panic(f.outside(a, slice))
		}
		s = a.step(s, d, i)
	}
	return s
}

// slice checks bounds only if the view has elements, as a device would notice
// nothing otherwise.
func (f *frame) slice(a *array, slice []ir.DimIndex) *array {
	shape := make([]int64, 0, len(a.shape))
	inside := true
	for d, dim := range slice {
		first := f.int(dim.Start)
		last := first
		if !dim.Fixed {
			count := f.int(dim.Count)
			inside = inside && count >= 0
			last += (count - 1) * f.int(dim.Stride)
			shape = append(shape, count)
		}
		inside = inside && uint64(first) < uint64(a.shape[d]) && uint64(last) < uint64(a.shape[d])
	}
	shape = append(shape, a.shape[len(slice):]...)
	if !inside && !slices.Contains(shape, 0) {
		panic(f.outside(a, slice))
	}
	return a.restride(shape, func(v view) view {
		strides := make([]int64, 0, len(shape))
		for d, dim := range slice {
			v.offset += f.int(dim.Start) * v.strides[d]
			if !dim.Fixed {
				strides = append(strides, f.int(dim.Stride)*v.strides[d])
			}
		}
		return view{v.store, v.offset, append(strides, v.strides[len(slice):]...)}
	})
}

// outside is worded unlike a failed bounds check, so that a test which expects
// one notices when the check has been lost.
func (f *frame) outside(a *array, slice []ir.DimIndex) error {
	dims := make([]string, len(slice))
	for d, dim := range slice {
		if dims[d] = fmt.Sprint(f.int(dim.Start)); !dim.Fixed {
			dims[d] = fmt.Sprintf("%d from %s by %d", f.int(dim.Count), dims[d], f.int(dim.Stride))
		}
	}
	return f.failuref("Unchecked access at [%s] falls outside an array of shape %s.", strings.Join(dims, ", "), shapeText(a.shape))
}

func (f *frame) flatIndex(e *ir.FlatIndex, result *ir.Param) {
	f.bind(result, value{array: f.flatSlice(f.array(e.Array), e.Offset, e.Strides, f.ints(result.Type.Shape))})
}

func (f *frame) flatUpdate(e *ir.FlatUpdate, result *ir.Param) {
	a, v := f.array(e.Array), f.array(e.Value)
	f.copy(f.flatSlice(a, e.Offset, e.Strides, v.shape), v)
	f.bind(result, value{array: a})
}

func (f *frame) flatSlice(a *array, start ir.Atom, by []ir.Atom, shape []int64) *array {
	offset, steps := f.int(start), f.ints(by)
	lowest, highest := (&view{offset: offset, strides: steps}).extent(shape)
	if count, ok := elementCount(shape); !ok || count > 0 && (lowest < 0 || highest >= a.shape[0]) {
		panic(f.failuref("Unchecked flat access of shape %s to rows %d to %d falls outside an array of shape %s.",
			shapeText(shape), lowest, highest, shapeText(a.shape)))
	}
	return a.restride(shape, func(v view) view {
		strides := make([]int64, 0, len(shape))
		for _, step := range steps {
			strides = append(strides, step*v.strides[0])
		}
		return view{v.store, v.offset + offset*v.strides[0], append(strides, v.strides[1:]...)}
	})
}

func (f *frame) rearrange(e *ir.Rearrange, result *ir.Param) {
	permuted := func(dims []int64) []int64 {
		to := make([]int64, len(dims))
		for d, from := range e.Perm {
			to[d] = dims[from]
		}
		return to
	}
	a := f.array(e.Array)
	f.bind(result, value{array: a.restride(permuted(a.shape), func(v view) view {
		return view{v.store, v.offset, permuted(v.strides)}
	})})
}

// reshape copies where no strides can show the new shape. That goes unnoticed,
// since a write to either array kills the other.
func (f *frame) reshape(e *ir.Reshape, result *ir.Param) {
	a, shape := f.array(e.Array), f.ints(result.Type.Shape)
	if !slices.Equal(shape, a.shape) {
		have, _ := elementCount(a.shape)
		if want, ok := elementCount(shape); !ok || want != have {
			panic(f.failuref("Unchecked change of shape from %s to %s.", shapeText(a.shape), shapeText(shape)))
		}
		if strides, ok := a.reshaped(shape); ok {
			a = &array{elem: a.elem, shape: shape, view: view{a.store, a.offset, strides}}
		} else {
			a = rowMajor(a.elem, shape, f.clone(&array{elem: a.elem, shape: a.shape, view: a.view}).store)
		}
	}
	f.bind(result, value{array: a})
}

func (f *frame) arrayLit(e *ir.ArrayLit, to *array) {
	for i, row := range e.Rows {
		f.write(to, []int64{int64(i)}, f.value(row))
	}
}

func (f *frame) arrayConst(e *ir.ArrayConst, to *array) {
	f.copy(to, &array{elem: to.elem, shape: to.shape, view: view{&store{data: []byte(e.Data)}, 0, to.strides}})
}

func (f *frame) iota(e *ir.Iota, to *array) {
	start, stride := f.defined(f.scalar(e.Start)).Int(), f.defined(f.scalar(e.Stride)).Int()
	f.chargeFill(to)
	for i := range to.shape[0] {
		f.store(to, to.step(to.origin(), 0, i), prim.IntValue(to.elem, start+i*stride))
	}
}

// replicate copies from a view whose leading strides are zero.
func (f *frame) replicate(e *ir.Replicate, to *array) {
	v := f.value(e.Value)
	if v.array == nil {
		v.array = f.newArray(to.elem, nil)
		f.store(v.array, spot{}, v.scalar)
	}
	f.copy(to, v.array.restride(to.shape, func(row view) view {
		return view{row.store, row.offset, append(make([]int64, len(to.shape)-len(row.strides), len(to.shape)), row.strides...)}
	}))
}

func (f *frame) concat(e *ir.Concat, to *array) {
	var rows int64
	for _, name := range e.Arrays {
		rows += f.array(name).shape[0]
	}
	if rows != to.shape[0] {
		panic(f.trapf("%d rows are concatenated to an array of shape %s", rows, shapeText(to.shape)))
	}
	rows = 0
	for _, name := range e.Arrays {
		from := f.array(name)
		f.copy(to.restride(append([]int64{from.shape[0]}, to.shape[1:]...), func(v view) view {
			return view{v.store, v.offset + rows*v.strides[0], v.strides}
		}), from)
		rows += from.shape[0]
	}
}

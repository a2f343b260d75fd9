package interp

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Value is a scalar or an array that crosses an entry point.
type Value struct {
	Elem prim.Type
	// Shape is empty for a scalar.
	Shape []int64
	// Data holds the elements in row-major order, little-endian.
	Data []byte
}

// leaves finds the parameters or results of an entry point that are not there
// to describe an array after them.
func (m *Machine) leaves(params []ir.Param) (found []int) {
	for i := len(params) - 1; i >= 0; i-- {
		found = append(found, i)
		rank := len(params[i].Type.Shape)
		if i -= rank; rank > 0 && m.stage == ir.Mem {
			i--
		}
	}
	slices.Reverse(found)
	return found
}

func (f *frame) passArguments(args []Value) error {
	leaves := f.leaves(f.fun.Params)
	if len(args) != len(leaves) {
		return fmt.Errorf("%s takes %d values, not %d", f.fun.Name, len(leaves), len(args))
	}
	for i, arg := range args {
		param := f.fun.Params[leaves[i]]
		count, ok := elementCount(arg.Shape)
		if arg.Elem != param.Type.Elem || len(arg.Shape) != len(param.Type.Shape) {
			return fmt.Errorf("value %d for %s has type %s%v, but needs %d dimensions of %v",
				i+1, f.fun.Name, shapeText(arg.Shape), arg.Elem, len(param.Type.Shape), param.Type.Elem)
		}
		if size := int64(arg.Elem.Size()); size > 0 && (!ok || count > int64(len(arg.Data)) || count*size != int64(len(arg.Data))) {
			return fmt.Errorf("value %d for %s has %d bytes, which is no %s%v", i+1, f.fun.Name, len(arg.Data), shapeText(arg.Shape), arg.Elem)
		}
		if len(arg.Shape) == 0 {
			f.passing = append(f.passing, value{scalar: prim.Load(arg.Elem, arg.Data)})
			continue
		}
		for _, size := range arg.Shape {
			f.passing = append(f.passing, value{scalar: prim.IntValue(prim.I64, size)})
		}
		if f.stage == ir.Mem {
			f.passing = append(f.passing, value{array: rowMajor(arg.Elem, []int64{count}, &store{data: slices.Clone(arg.Data)})})
		}
		if param.Unique {
			arg.Data = slices.Clone(arg.Data)
		}
		elements := &store{data: arg.Data}
		f.meter.hold(elements)
		f.passing = append(f.passing, value{array: rowMajor(arg.Elem, arg.Shape, elements)})
	}
	return nil
}

func (f *frame) exportResults() (results []Value) {
	f.stm = nil
	// The results' own binders say where the caller will look for each array.
	for _, param := range f.fun.Results {
		if missing := int(param.Name) + 1 - len(f.slots); missing > 0 {
			f.slots = append(f.slots, make([]value, missing)...)
		}
	}
	f.pass(f.fun.Body.Results)
	returned := slices.Clone(f.passing)
	f.bindPassed(f.fun.Results)
	for _, i := range f.leaves(f.fun.Results) {
		v := returned[i]
		if name := f.fun.Results[i].Name; name > 0 {
			v = f.slots[name]
		}
		if v.array == nil {
			results = append(results, Value{Elem: v.scalar.Type, Data: f.defined(v.scalar).Append(nil)})
			continue
		}
		exported := f.clone(v.array)
		if slices.Contains(exported.store.unwritten, 1) {
			panic(f.trapf("result %d has unwritten elements", len(results)+1))
		}
		results = append(results, Value{Elem: exported.elem, Shape: slices.Clone(exported.shape), Data: exported.store.data})
	}
	return results
}

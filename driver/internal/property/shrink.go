package property

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An attempt reports whether the leaves are a counterexample, and then keeps them.
type attempt func([]values.Value) bool

// cutArrays removes ever shorter runs of rows, along all dimensions that share a size.
func cutArrays(t *imp.ValueType, smallest *counterexample, try attempt) (progress bool) {
	types, done := values.LeafTypes(t), map[int]bool{}
	for i, leaf := range types {
		for d, label := range leaf.Sizes {
			if label >= 0 || done[label] {
				continue
			}
			done[label] = true
			for run := smallest.leaves[i].Shape[d]; run > 0; run /= 2 {
				for from := int64(0); from+run <= smallest.leaves[i].Shape[d]; {
					if try(without(types, smallest.leaves, label, from, run)) {
						progress = true
					} else {
						from += run
					}
				}
			}
		}
	}
	return progress
}

func without(types []*imp.ValueType, leaves []values.Value, label int, from, count int64) []values.Value {
	leaves = slices.Clone(leaves)
	for i, t := range types {
		for d := range t.Sizes {
			if t.Sizes[d] != label {
				continue
			}
			old := leaves[i]
			cut := values.Value{Elem: old.Elem, Shape: slices.Clone(old.Shape)}
			cut.Shape[d] -= count
			row, _ := values.Bytes(old.Elem, old.Shape[d+1:])
			for block := range slices.Chunk(old.Data, int(max(row*old.Shape[d], 1))) {
				cut.Data = append(append(cut.Data, block[:from*row]...), block[(from+count)*row:]...)
			}
			leaves[i] = cut
		}
	}
	return leaves
}

// cutNumbers moves each number towards zero. It leaves the tags of sums alone.
func cutNumbers(t *imp.ValueType, smallest *counterexample, try attempt) (progress bool) {
	for i, isTag := range tags(nil, t) {
		elem := smallest.leaves[i].Elem
		for at := 0; !isTag && at < len(smallest.leaves[i].Data); at += elem.Size() {
			tryNumber := func(x prim.Value) bool {
				leaves := slices.Clone(smallest.leaves)
				leaves[i].Data = slices.Clone(leaves[i].Data)
				x.Append(leaves[i].Data[:at])
				return try(leaves)
			}
			for slices.ContainsFunc(smaller(prim.Load(elem, smallest.leaves[i].Data[at:])), tryNumber) {
				progress = true
			}
		}
	}
	return progress
}

func tags(list []bool, t *imp.ValueType) []bool {
	if t.Kind == imp.Plain {
		return append(list, false)
	}
	first := len(list)
	for _, field := range t.Fields {
		list = tags(list, field.Type)
	}
	list[first] = list[first] || t.Kind == imp.Sum
	return list
}

// smaller lists what to try for a number, the boldest first.
func smaller(x prim.Value) (list []prim.Value) {
	switch t := x.Type; {
	case t.IsFloat():
		for _, y := range []float64{0, math.Trunc(x.Float() / 2), math.Trunc(x.Float())} {
			list = append(list, prim.FloatValue(t, y))
		}
	case t.IsSigned():
		for step := x.Int(); step != 0; step /= 2 {
			list = append(list, prim.IntValue(t, x.Int()-step))
		}
	default:
		for step := x.Bits; step != 0; step /= 2 {
			list = append(list, prim.FromBits(t, x.Bits-step))
		}
	}
	return list
}

package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// LeafTypes lists the scalars and arrays that a value of type t consists of.
func LeafTypes(t *imp.ValueType) []*imp.ValueType { return appendLeafTypes(nil, t) }

func appendLeafTypes(leaves []*imp.ValueType, t *imp.ValueType) []*imp.ValueType {
	if t.Kind == imp.Plain {
		return append(leaves, t)
	}
	for _, field := range t.Fields {
		leaves = appendLeafTypes(leaves, field.Type)
	}
	return leaves
}

// Element returns the type of an array's elements.
func Element(array *imp.ValueType) *imp.ValueType { return withoutDimensions(array, array.Rank) }

// Row returns the type of an array without its first dimension.
func Row(array *imp.ValueType) *imp.ValueType { return withoutDimensions(array, 1) }

// RowAt returns the leaves of a row of an array. They share their memory with it.
func RowAt(array []Value, index int64) (row []Value) {
	for _, leaf := range array {
		size := int64(len(leaf.Data)) / leaf.Shape[0]
		row = append(row, Value{Elem: leaf.Elem, Shape: leaf.Shape[1:], Data: leaf.Data[index*size:][:size:size]})
	}
	return row
}

func withoutDimensions(t *imp.ValueType, outer int) *imp.ValueType {
	inner := *t
	inner.Rank -= outer
	inner.Sizes = t.Sizes[min(outer, len(t.Sizes)):]
	switch {
	case outer == 0:
		return t
	case t.Kind == imp.Plain:
		inner.Text = Type{t.Elem, inner.Rank}.String()
	case inner.Rank == 0:
		inner.Text, inner.ElemText = t.ElemText, ""
	case strings.HasPrefix(t.Text, strings.Repeat("[]", t.Rank)):
		inner.Text = t.Text[len("[]")*outer:]
	}
	inner.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		inner.Fields[i].Type = withoutDimensions(field.Type, outer)
	}
	return &inner
}

// CheckShapes returns an error unless leaves of these shapes make a value of type t.
func CheckShapes(t *imp.ValueType, shapes [][]int64) error {
	leaves := LeafTypes(t)
	if len(shapes) != len(leaves) {
		return fmt.Errorf("a %s has %d parts, not %d", t.Text, len(leaves), len(shapes))
	}
	known := map[int]int64{}
	for i, leaf := range leaves {
		if len(shapes[i]) != leaf.Rank {
			return fmt.Errorf("part %d of a %s has %d dimensions, not %d", i+1, t.Text, leaf.Rank, len(shapes[i]))
		}
		for d, label := range leaf.Sizes {
			want, decided := known[label]
			if label >= 0 {
				want, decided = int64(label), true
			}
			if known[label] = shapes[i][d]; decided && want != shapes[i][d] {
				return fmt.Errorf("the sizes do not make a %s: dimension %d of its %s%s must be %d",
					t.Text, d+1, describeShape(shapes[i]), leaf.Elem, want)
			}
		}
	}
	return nil
}

// Blanks returns the slots of a value of a sum type, given its variant and the shapes of
// the payload's leaves. The caller fills in the variant's Slots, which have no Data. A
// size that neither the payload nor the type decides is zero.
func Blanks(sum *imp.ValueType, variant int, payload [][]int64) ([]Value, error) {
	used, known := sum.Variants[variant].Slots, map[int]int64{}
	if len(payload) != len(used) {
		return nil, fmt.Errorf("the payload of #%s has %d parts, not %d", sum.Variants[variant].Name, len(used), len(payload))
	}
	slots, shapes := make([]Value, len(sum.Fields)), make([][]int64, len(sum.Fields))
	for i, slot := range used {
		t := sum.Fields[slot].Type
		slots[slot], shapes[slot] = Value{Elem: t.Elem, Shape: payload[i]}, payload[i]
		for d := range min(len(t.Sizes), len(payload[i])) {
			known[t.Sizes[d]] = payload[i][d]
		}
	}
	for slot, field := range sum.Fields {
		if slots[slot].Elem != 0 {
			continue
		}
		for _, label := range field.Type.Sizes {
			shapes[slot] = append(shapes[slot], max(int64(label), known[label]))
		}
		size, ok := Bytes(field.Type.Elem, shapes[slot])
		if !ok || size > maxMadeBytes {
			return nil, fmt.Errorf("a %s needs a %s%s, which is too large", sum.Text, describeShape(shapes[slot]), field.Type.Elem)
		}
		slots[slot] = Value{Elem: field.Type.Elem, Shape: shapes[slot], Data: make([]byte, size)}
	}
	slots[0] = Scalar(prim.Value{Type: slots[0].Elem, Bits: uint64(variant)})
	return slots, CheckShapes(sum, shapes)
}

// Stack returns the leaves of an array of the given shape, given those of each element in
// row-major order. The shape may be of only the outer dimensions.
// Without elements, an inner size that the type leaves open is zero.
func Stack(array *imp.ValueType, shape []int64, elements [][]Value) ([]Value, error) {
	if count, ok := Bytes(prim.U8, shape); !ok || count != int64(len(elements)) {
		return nil, fmt.Errorf("%d elements do not make an array of shape %s", len(elements), describeShape(shape))
	}
	var leaves []Value
	for i, t := range LeafTypes(array) {
		inner := make([]int64, t.Rank-len(shape))
		if len(elements) > 0 {
			inner = elements[0][i].Shape
		} else if len(t.Sizes) == t.Rank {
			for d, label := range t.Sizes[len(shape):] {
				inner[d] = max(int64(label), 0)
			}
		}
		leaf := Value{Elem: t.Elem, Shape: slices.Concat(shape, inner)}
		for _, element := range elements {
			if !slices.Equal(element[i].Shape, inner) {
				return nil, fmt.Errorf("the elements of an array must have one shape, but hold both %s and %s", elements[0][i].Describe(), element[i].Describe())
			}
			leaf.Data = append(leaf.Data, element[i].Data...)
		}
		leaves = append(leaves, leaf)
	}
	return leaves, nil
}

// checkTags makes sure that each sum among the leaves of a t is one of its variants.
// It returns the leaves that follow.
func checkTags(t *imp.ValueType, leaves []Value) (_ []Value, err error) {
	if t.Kind == imp.Plain {
		return leaves[1:], nil
	}
	if t.Kind == imp.Sum {
		tags := leaves[0]
		for i := range len(tags.Data) / tags.Elem.Size() {
			if tag := tags.At(i).Bits; tag >= uint64(len(t.Variants)) {
				return nil, fmt.Errorf("%s has no variant number %d", t.Text, tag)
			}
		}
	}
	for _, field := range t.Fields {
		if leaves, err = checkTags(field.Type, leaves); err != nil {
			return nil, err
		}
	}
	return leaves, nil
}

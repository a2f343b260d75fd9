package marshal

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
)

// Unknown is the size of a dimension inside an empty slice, which Go does not record.
const Unknown = -1

// Encode returns the leaves of a value of the codec's Go type, none of which may take
// more than maxBytes. They may share the value's memory.
func (c *Codec) Encode(value reflect.Value, maxBytes int64) ([]values.Value, error) {
	held := reflect.New(c.root.goType)
	held.Elem().Set(value)
	leaves := make([]values.Value, len(c.leaves))
	for i, t := range c.leaves {
		leaves[i] = values.Value{Elem: t.Elem, Shape: slices.Repeat([]int64{Unknown}, t.Rank)}
	}
	if err := c.root.measure(held.UnsafePointer(), leaves); err != nil {
		return nil, err
	}
	for _, leaf := range leaves {
		if size, ok := values.Bytes(leaf.Elem, leaf.Shape); size > maxBytes || !ok && !slices.Contains(leaf.Shape, 0) {
			return nil, fmt.Errorf("%w: a %s is larger than the %d bytes that an array on this device may have", backend.ErrOutOfMemory, leaf.Describe(), maxBytes)
		}
	}
	c.root.fill(held.UnsafePointer(), leaves)
	return leaves, nil
}

// measure finds the shapes of the node's leaves, and checks that they are regular.
func (n *node) measure(p unsafe.Pointer, leaves []values.Value) error {
	switch n.kind {
	case sliceNode:
		slice, element := (*sliceHeader)(p), n.parts[0]
		for i := n.first; i < n.end; i++ {
			if err := settle(leaves[i].Shape, n.depth, int64(slice.len)); err != nil {
				return err
			}
		}
		for i := 0; element.sized && i < slice.len; i++ {
			if err := element.measure(unsafe.Add(slice.data, uintptr(i)*element.size), leaves); err != nil {
				return err
			}
		}
	case recordNode:
		for _, field := range n.parts {
			if err := field.measure(unsafe.Add(p, field.offset), leaves); err != nil {
				return err
			}
		}
	case opaqueNode:
		return n.measureOpaque((*Opaque)(p).table, leaves)
	case scalarNode, unitNode:
	}
	return nil
}

func (n *node) measureOpaque(t *table, leaves []values.Value) error {
	if t == nil {
		return errZeroOpaque
	}
	if t.structure != n.opaque.structure {
		return fmt.Errorf("an opaque value has type %s, not %s", t.Text, n.opaque.Text)
	}
	for i, column := range t.columns {
		for d, size := range column.Shape {
			if err := settle(leaves[n.first+i].Shape, n.depth+d, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func settle(shape []int64, dimension int, size int64) error {
	if known := shape[dimension]; known != Unknown && known != size {
		return fmt.Errorf("the array is ragged: dimension %d has both size %d and size %d", dimension+1, known, size)
	}
	shape[dimension] = size
	return nil
}

// fill appends the node's scalars to its leaves.
func (n *node) fill(p unsafe.Pointer, leaves []values.Value) {
	switch n.kind {
	case scalarNode:
		add(&leaves[n.first], bytesAt(p, n.size))
	case sliceNode:
		slice, element := (*sliceHeader)(p), n.parts[0]
		if element.kind == scalarNode {
			add(&leaves[n.first], bytesAt(slice.data, uintptr(slice.len)*element.size))
			return
		}
		for i := 0; element.size > 0 && i < slice.len; i++ {
			element.fill(unsafe.Add(slice.data, uintptr(i)*element.size), leaves)
		}
	case recordNode:
		for _, field := range n.parts {
			field.fill(unsafe.Add(p, field.offset), leaves)
		}
	case opaqueNode:
		for i := n.first; i < n.end; i++ {
			add(&leaves[i], (*Opaque)(p).data(i-n.first))
		}
	case unitNode:
	}
}

// add borrows data if that is all of the leaf.
func add(leaf *values.Value, data []byte) {
	if leaf.Data == nil && len(data) > 0 {
		size, _ := values.Bytes(leaf.Elem, leaf.Shape)
		if size == int64(len(data)) {
			leaf.Data = data
			return
		}
		leaf.Data = make([]byte, 0, size)
	}
	leaf.Data = append(leaf.Data, data...)
}

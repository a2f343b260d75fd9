package marshal

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// Unknown is the size of a dimension that a value does not record: one inside an empty
// slice, or in the payload of a constructor that it does not have.
const Unknown = -1

// Encoded is a Go value that is known to be regular. It refers to the value's memory.
type Encoded struct {
	// Leaves have their shapes, in which each Unknown must be replaced before the value
	// is sent. They have Data only if there is no root.
	Leaves []values.Value
	root   *node
	value  run
}

// Flat is the Encoded of a single leaf that has its data.
func Flat(leaf values.Value) Encoded { return Encoded{Leaves: []values.Value{leaf}} }

// Encode finds the leaves of a value of the codec's Go type, none of which may take more
// than maxBytes. It copies no array.
func (c *Codec) Encode(value reflect.Value, maxBytes int64) (Encoded, error) {
	held := reflect.New(c.root.goType)
	held.Elem().Set(value)
	e := Encoded{make([]values.Value, len(c.leaves)), c.root, run{held.UnsafePointer(), c.root.size, 1}}
	for i, t := range c.leaves {
		e.Leaves[i] = values.Value{Elem: t.Elem, Shape: slices.Repeat([]int64{Unknown}, t.Rank)}
	}
	if err := c.root.measure(e.value, e.Leaves); err != nil {
		return Encoded{}, err
	}
	for _, leaf := range e.Leaves {
		if size, ok := values.Bytes(leaf.Elem, leaf.Shape); size > maxBytes || !ok && slices.Min(leaf.Shape) > 0 {
			return Encoded{}, fmt.Errorf("%w: a %s is larger than the %d bytes that an array on this device may have", backend.ErrOutOfMemory, leaf.Describe(), maxBytes)
		}
	}
	return e, nil
}

// Settle replaces each Unknown by the size that the leaf's type fixes, or else by zero.
func (e Encoded) Settle(types []*imp.ValueType) {
	for i, leaf := range e.Leaves {
		for d, size := range leaf.Shape {
			if labels := types[i].Sizes; size == Unknown && d < len(labels) {
				size = int64(labels[d])
			}
			leaf.Shape[d] = max(size, 0)
		}
	}
}

// measure finds the shapes of the node's leaves, and checks that they are regular.
func (n *node) measure(r run, leaves []values.Value) error {
	switch n.kind {
	case sliceNode:
		return n.measureSlices(r, leaves)
	case recordNode:
		for _, field := range n.parts {
			if err := field.measure(r.field(field), leaves); err != nil {
				return err
			}
		}
	case opaqueNode:
		var last Opaque
		for i := range r.count {
			// One without arrays has nothing to show but its type.
			if o := *(*Opaque)(r.at(i)); i == 0 || o.of != last.of || o.sizes != "" {
				if err := n.measureOpaque(o, leaves); err != nil {
					return err
				}
				last = o
			}
		}
	case scalarNode, unitNode:
	}
	return nil
}

func (n *node) measureSlices(r run, leaves []values.Value) error {
	element, length := n.parts[0], Unknown
	for i := range r.count {
		slice := (*sliceHeader)(r.at(i))
		for leaf := n.first; slice.len != length && leaf < n.end; leaf++ {
			if err := settle(leaves[leaf].Shape, n.depth, int64(slice.len)); err != nil {
				return err
			}
		}
		if length = slice.len; element.sized && length > 0 {
			if err := element.measure(run{slice.data, element.size, length}, leaves); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *node) measureOpaque(o Opaque, leaves []values.Value) error {
	if o.of == nil {
		return errZeroOpaque
	}
	if o.of.Structure != n.opaque.Structure {
		return fmt.Errorf("an opaque value has type %s, not %s", o.of.Text, n.opaque.Text)
	}
	variant := o.variant()
	for i, leaf := range o.leaves() {
		isAbsent := variant != nil && !slices.Contains(variant.Slots, i)
		for d, size := range leaf.Shape {
			if size == 0 && isAbsent {
				continue
			}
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

package marshal

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// maxEmptyRows bounds the rows of an array without elements. On the device they cost
// nothing however many they are, but in Go each takes a slice header.
const maxEmptyRows = 1 << 26

// Decode downloads leaves into a new value of the codec's Go type. The rows of an
// array share one allocation.
func (c *Codec) Decode(context *host.Context, leaves []host.Value) (reflect.Value, error) {
	value := reflect.New(c.root.goType)
	err := decoder{context, leaves}.decode(c.root, run{value.UnsafePointer(), c.root.size, 1})
	return value.Elem(), err
}

type decoder struct {
	context *host.Context
	leaves  []host.Value
}

// A run is the places of all the values of a node, in row-major order.
type run struct {
	start  unsafe.Pointer
	stride uintptr
	count  int
}

func (r run) at(i int) unsafe.Pointer { return unsafe.Add(r.start, uintptr(i)*r.stride) }

func (d decoder) decode(n *node, to run) error {
	switch n.kind {
	case scalarNode:
		return d.scalars(d.leaves[n.first], n.size, to)
	case sliceNode:
		return d.slices(n, to)
	case recordNode:
		for _, field := range n.parts {
			if err := d.decode(field, run{unsafe.Add(to.start, field.offset), to.stride, to.count}); err != nil {
				return err
			}
		}
	case opaqueNode:
		return d.opaques(n, to)
	case unitNode:
	}
	return nil
}

func (d decoder) scalars(leaf host.Value, size uintptr, to run) error {
	if len(leaf.Shape) > 0 && to.stride == size {
		return d.context.Read(leaf, 0, bytesAt(to.start, uintptr(to.count)*size))
	}
	downloaded, err := d.context.Download(leaf)
	for i := 0; err == nil && i < to.count; i++ {
		copy(bytesAt(to.at(i), size), downloaded.Data[uintptr(i)*size:])
	}
	return err
}

func (d decoder) slices(n *node, to run) error {
	element, length := n.parts[0], int(d.leaves[n.first].Shape[n.depth])
	if element.size > 0 && length > maxEmptyRows/to.count && d.isEmpty(n) {
		leaf := values.Value{Elem: d.leaves[n.first].Elem, Shape: d.leaves[n.first].Shape}
		return fmt.Errorf("a %s has too many empty rows to be slices", leaf.Describe())
	}
	total := to.count * length
	if element.size == 0 {
		total = 0
	}
	elements := run{reflect.MakeSlice(n.goType, total, total).UnsafePointer(), element.size, total}
	for i := range to.count {
		*(*sliceHeader)(to.at(i)) = sliceHeader{elements.at(i * length), length, length}
	}
	if total == 0 {
		return nil
	}
	return d.decode(element, elements)
}

func (d decoder) isEmpty(n *node) bool {
	for _, leaf := range d.leaves[n.first:n.end] {
		if size, _ := values.Bytes(leaf.Elem, leaf.Shape); size > 0 {
			return false
		}
	}
	return true
}

func (d decoder) opaques(n *node, to run) error {
	t := &table{opaqueType: n.opaque}
	for _, leaf := range d.leaves[n.first:n.end] {
		column, err := d.context.Download(leaf)
		if err != nil {
			return err
		}
		column.Shape = column.Shape[n.depth:]
		t.columns = append(t.columns, column)
	}
	for i := range to.count {
		*(*Opaque)(to.at(i)) = Opaque{t, i}
	}
	return nil
}

package marshal

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// maxEmptyRows bounds the rows of an array without elements. On the device they cost
// nothing however many they are, but in Go each takes a slice header.
const maxEmptyRows = 1 << 26

// Download fetches leaves into a new value of the codec's Go type. The rows of an
// array share one allocation.
func (c *Codec) Download(context *host.Context, leaves []host.Value) (reflect.Value, error) {
	shapes := make([]values.Value, len(c.leaves))
	for i := range shapes {
		shapes[i] = values.Value{Elem: leaves[i].Elem, Shape: leaves[i].Shape}
	}
	return c.decode(shapes, func(leaf int, offset int, data []byte) error {
		if len(leaves[leaf].Shape) > 0 {
			return context.Read(leaves[leaf], int64(offset), data)
		}
		scalar, err := context.Download(leaves[leaf])
		copy(data, scalar.Data)
		return err
	})
}

type decoder struct {
	// leaves need no Data, since read gives that.
	leaves []values.Value
	read   func(leaf, offset int, data []byte) error
}

func (c *Codec) decode(leaves []values.Value, read func(leaf, offset int, data []byte) error) (reflect.Value, error) {
	value := reflect.New(c.root.goType)
	err := decoder{leaves, read}.decode(c.root, run{value.UnsafePointer(), c.root.size, 1})
	return value.Elem(), err
}

// decode is given the places of all the values of a node.
func (d decoder) decode(n *node, to run) error {
	switch n.kind {
	case scalarNode:
		return d.read(n.first, 0, to.bytes())
	case sliceNode:
		return d.slices(n, to)
	case recordNode:
		return d.records(n, to)
	case opaqueNode:
		return d.opaques(n, to)
	case unitNode:
	}
	return nil
}

// records reads a piece of each scalar field at a time, and then the other fields.
func (d decoder) records(n *node, to run) error {
	widest := 1
	for _, field := range n.parts {
		if !field.sized {
			widest = max(widest, int(field.size))
		}
	}
	count, columns := min(to.count, pieceBytes/widest), make([][]byte, len(n.parts))
	for i, field := range n.parts {
		if !field.sized {
			columns[i] = newPiece(int64(count) * int64(field.size))
			defer freePiece(columns[i])
		}
	}
	for first := 0; first < to.count; first += count {
		part := to.from(first, count)
		for i, field := range n.parts {
			if size := int(field.size); !field.sized {
				columns[i] = columns[i][:part.count*size]
				if err := d.read(field.first, first*size, columns[i]); err != nil {
					return err
				}
			}
		}
		n.fill(part, columns)
	}
	for _, field := range n.parts {
		if field.sized {
			if err := d.decode(field, to.field(field)); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill sets the scalar fields of some records, given a column for each.
func (n *node) fill(to run, columns [][]byte) {
	if n.arePixels(to) {
		var channels [4][]byte
		for i, field := range n.parts {
			channels[field.offset] = columns[i]
		}
		interleave(to.bytes(), &channels)
		return
	}
	for first, count := 0, to.blockCount(); first < to.count; first += count {
		for i, field := range n.parts {
			if !field.sized {
				copyScalars(to.from(first, count).field(field), packed(columns[i], field.size).from(first, count), field.size)
			}
		}
	}
}

func (d decoder) slices(n *node, to run) error {
	element, length := n.parts[0], int(d.leaves[n.first].Shape[n.depth])
	if element.size > 0 && length > maxEmptyRows/to.count && slices.Max(rowBytes(d.leaves[n.first:n.end], 0)) == 0 {
		return fmt.Errorf("a %s has too many empty rows to be slices", d.leaves[n.first].Describe())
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

// opaques puts the leaves of each value side by side, and all values in one allocation.
func (d decoder) opaques(n *node, to run) error {
	leaves := d.leaves[n.first:n.end]
	widths, stride := rowBytes(leaves, n.depth), 0
	for _, width := range widths {
		stride += width
	}
	all, offset := make([]byte, to.count*stride), 0
	for i, width := range widths {
		if err := d.column(n.first+i, width, all[offset:], stride, to.count); err != nil {
			return err
		}
		offset += width
	}
	sizes, data := sizesOf(leaves, n.depth), unsafe.String(unsafe.SliceData(all), len(all))
	for i := range to.count {
		*(*Opaque)(to.at(i)) = Opaque{n.opaque, sizes, data[i*stride:][:stride]}
	}
	return nil
}

// column reads the rows of a leaf to places that are stride apart.
func (d decoder) column(leaf, width int, to []byte, stride, rows int) error {
	if width == 0 {
		return nil
	}
	piece := newPiece(int64(rows) * int64(width))
	defer freePiece(piece)
	for row := 0; row < rows; {
		count := min(cap(piece)/width, rows-row)
		data := piece[:count*width]
		if count <= 1 {
			count, data = 1, to[row*stride:][:width]
		}
		if err := d.read(leaf, row*width, data); err != nil {
			return err
		}
		for i := 0; i < count && count > 1; i++ {
			copy(to[(row+i)*stride:][:width], data[i*width:])
		}
		row += count
	}
	return nil
}

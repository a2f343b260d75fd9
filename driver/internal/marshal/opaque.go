package marshal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// An Opaque is an immutable value of a sum or abstract type. Two of one program are equal
// under == if they have the same type, sizes and bits.
type Opaque struct {
	of *opaqueType
	// sizes has 8 bytes for each dimension of each leaf, and data the elements of each.
	sizes, data string
}

// An opaqueType stands for all the types of a program that have one structure.
type opaqueType struct {
	*exports.Type
	binder *Binder
}

var errZeroOpaque = errors.New("an opaque value is its zero value; only a constructor, an entry point or a stored value makes one")

// make returns the value of the named type that has the leaves which a function finds.
func (b *Binder) make(typeName string, find func(*imp.ValueType) ([]values.Value, error)) (Opaque, error) {
	t := b.program.Type(typeName)
	if t == nil || b.opaques[t.Structure] == nil {
		return Opaque{}, fmt.Errorf("no entry point has an opaque type %q", typeName)
	}
	leaves, err := find(t.ValueType)
	if err != nil {
		return Opaque{}, err
	}
	var data []byte
	for _, leaf := range leaves {
		data = append(data, leaf.Data...)
	}
	return Opaque{b.opaques[t.Structure], sizesOf(leaves, 0), unsafe.String(unsafe.SliceData(data), len(data))}, nil
}

func sizesOf(leaves []values.Value, outer int) string {
	var sizes []byte
	for _, leaf := range leaves {
		for _, size := range leaf.Shape[outer:] {
			sizes = binary.LittleEndian.AppendUint64(sizes, uint64(size))
		}
	}
	return string(sizes)
}

// bytes is for reading only.
func (o Opaque) bytes() []byte { return unsafe.Slice(unsafe.StringData(o.data), len(o.data)) }

// leaves share their memory with o.
func (o Opaque) leaves() []values.Value {
	leaves, sizes, data := make([]values.Value, len(o.of.Leaves)), []byte(o.sizes), o.bytes()
	for i, t := range o.of.Leaves {
		leaf := values.Value{Elem: t.Elem}
		for range t.Rank {
			leaf.Shape, sizes = append(leaf.Shape, int64(binary.LittleEndian.Uint64(sizes))), sizes[8:]
		}
		size, _ := values.Bytes(leaf.Elem, leaf.Shape)
		leaf.Data, data = data[:size:size], data[size:]
		leaves[i] = leaf
	}
	return leaves
}

// Restore returns the value of the named type that Store made data of.
func (b *Binder) Restore(typeName string, data []byte) (Opaque, error) {
	return b.make(typeName, func(t *imp.ValueType) ([]values.Value, error) { return values.Restore(t, data) })
}

// Store returns the stored form of o.
func (o Opaque) Store() ([]byte, error) {
	if o.of == nil {
		return nil, errZeroOpaque
	}
	return values.Store(o.of.ValueType, o.leaves()), nil
}

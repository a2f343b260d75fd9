package exports

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// A Value is a Futhark value whose arrays are on the device.
type Value struct {
	Type   *Type
	Leaves []host.Value
}

// Upload makes a value from leaves in host memory.
func Upload(c *host.Context, t *Type, leaves []values.Value) (Value, error) {
	uploaded, err := c.UploadAll(leaves)
	return Value{t, uploaded}, err
}

// Share returns v with holds of its own.
func (v Value) Share(c *host.Context) Value {
	shared := Value{v.Type, make([]host.Value, len(v.Leaves))}
	for i, leaf := range v.Leaves {
		shared.Leaves[i] = c.Share(leaf)
	}
	return shared
}

// Free gives up the holds of a value that is no view.
func (v Value) Free(c *host.Context) { c.Free(v.Leaves...) }

// Untouched reports whether the last call has left all of an argument as it was.
func (v Value) Untouched() bool {
	return !slices.ContainsFunc(v.Leaves, func(leaf host.Value) bool { return !leaf.Untouched() })
}

// Split returns views of leaves as one value of each type.
func Split(types []*Type, leaves []host.Value) []Value {
	parts := make([]Value, len(types))
	for i, t := range types {
		parts[i], leaves = Value{t, slices.Clip(leaves[:len(t.Leaves)])}, leaves[len(t.Leaves):]
	}
	return parts
}

// join is the inverse of Split. The parts are to make up a whole, which errors name.
func join(types []*Type, parts []Value, whole string) (leaves []host.Value, err error) {
	if len(parts) != len(types) {
		return nil, fmt.Errorf("%s is made from %d values, not %d", whole, len(types), len(parts))
	}
	for i, part := range parts {
		if err := part.Is(types[i]); err != nil {
			return nil, fmt.Errorf("part %d of %s: %w", i+1, whole, err)
		}
		leaves = append(leaves, part.Leaves...)
	}
	return leaves, nil
}

// Is returns an error unless v has type t. It does not tell an abbreviation from its definition.
func (v Value) Is(t *Type) error {
	if v.Type != t && v.Type.Structure != t.Structure {
		return fmt.Errorf("the value has type %s, but %s is expected", v.Type.Name, t.Name)
	}
	return nil
}

func shapesOf(leaves []host.Value) (shapes [][]int64) {
	for _, leaf := range leaves {
		shapes = append(shapes, leaf.Shape)
	}
	return shapes
}

// CheckSizes returns an error if the sizes of v break its type, as those of an assembled
// record may. Such a value could be stored, but not restored.
func (v Value) CheckSizes() error { return values.CheckShapes(v.Type.ValueType, shapesOf(v.Leaves)) }

// Store returns the stored form of v.
func (v Value) Store(c *host.Context) ([]byte, error) {
	if err := v.CheckSizes(); err != nil {
		return nil, fmt.Errorf("the value could not be restored: %w", err)
	}
	leaves, err := c.DownloadAll(v.Leaves)
	if err != nil {
		return nil, err
	}
	return values.Store(v.Type.ValueType, leaves), nil
}

// StoredSize returns the length of what Store returns, without a download.
func (v Value) StoredSize() int { return values.StoredSize(v.Type.ValueType, shapesOf(v.Leaves)) }

// Restore is the inverse of Store.
func Restore(c *host.Context, t *Type, data []byte) (Value, error) {
	leaves, err := values.Restore(t.ValueType, data)
	if err != nil {
		return Value{}, err
	}
	return Upload(c, t, leaves)
}

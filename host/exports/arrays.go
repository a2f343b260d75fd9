package exports

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// Shape returns the dimensions of an array, without those inside its elements.
func (v Value) Shape() []int64 { return v.Leaves[0].Shape[:v.Type.Rank] }

// position returns the place of an element in row-major order.
func (v Value) position(index []int64) (flat int64, err error) {
	if len(index) != v.Type.Rank {
		return 0, fmt.Errorf("a %s takes %d indices, not %d", v.Type.Name, v.Type.Rank, len(index))
	}
	shape := v.Shape()
	for d, i := range index {
		if i < 0 || i >= shape[d] {
			return 0, fmt.Errorf("the index %v is out of bounds for an array of shape %v", index, shape)
		}
		flat = flat*shape[d] + i
	}
	return flat, nil
}

// Index returns a copy of an element of an array.
func (v Value) Index(c *host.Context, index []int64) (Value, error) {
	at, err := v.position(index)
	if err != nil {
		return Value{}, err
	}
	element := make([]values.Value, len(v.Leaves))
	for i, leaf := range v.Leaves {
		part := values.Value{Elem: leaf.Elem, Shape: leaf.Shape[v.Type.Rank:]}
		size, _ := values.Bytes(part.Elem, part.Shape)
		part.Data = make([]byte, size)
		if err := c.Read(leaf, at*size, part.Data); err != nil {
			return Value{}, err
		}
		element[i] = part
	}
	return Upload(c, v.Type.Element, element)
}

// Set replaces an element of an array that is no view. Other values that share its memory stay as they are.
func (v Value) Set(c *host.Context, index []int64, element Value) error {
	at, err := v.position(index)
	if err != nil {
		return err
	}
	parts, err := element.downloadAs(c, v.Type.Element)
	if err != nil {
		return err
	}
	for i, part := range parts {
		if want := v.Leaves[i].Shape[v.Type.Rank:]; !slices.Equal(part.Shape, want) {
			return fmt.Errorf("the new element holds an array of shape %v, where the other elements have %v", part.Shape, want)
		}
		// A lack of memory must show before any field has changed.
		if err := c.Own(&v.Leaves[i]); err != nil {
			return err
		}
	}
	for i, part := range parts {
		if err := c.Write(&v.Leaves[i], at*int64(len(part.Data)), part.Data); err != nil {
			return err
		}
	}
	return nil
}

// Stack makes an array of a shape from copies of its elements, which are in row-major order.
func Stack(c *host.Context, t *Type, shape []int64, elements []Value) (_ Value, err error) {
	downloaded := make([][]values.Value, len(elements))
	for i, element := range elements {
		if downloaded[i], err = element.downloadAs(c, t.Element); err != nil {
			return Value{}, err
		}
	}
	leaves, err := values.Stack(t.ValueType, shape, downloaded)
	if err != nil {
		return Value{}, err
	}
	return Upload(c, t, leaves)
}

func (v Value) downloadAs(c *host.Context, t *Type) ([]values.Value, error) {
	if err := v.Is(t); err != nil {
		return nil, err
	}
	return c.DownloadAll(v.Leaves)
}

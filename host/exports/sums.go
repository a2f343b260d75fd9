package exports

import (
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// Construct makes a value of a sum type, given the index of a variant and its payload.
func Construct(c *host.Context, t *Type, variant int, payload []Value) (Value, error) {
	given, err := join(t.Payloads[variant], payload, "#"+t.Variants[variant].Name)
	if err != nil {
		return Value{}, err
	}
	blanks, err := values.Blanks(t.ValueType, variant, shapesOf(given))
	if err != nil {
		return Value{}, err
	}
	sum := Value{t, make([]host.Value, len(blanks))}
	for i, blank := range blanks {
		if part := slices.Index(t.Variants[variant].Slots, i); part >= 0 {
			sum.Leaves[i] = c.Share(given[part])
		} else if sum.Leaves[i], err = c.Upload(blank); err != nil {
			sum.Free(c)
			return Value{}, err
		}
	}
	return sum, nil
}

// Destruct returns the index of the variant of a sum, and views of its payload.
func (v Value) Destruct() (variant int, payload []Value) {
	variant = int(v.Leaves[0].Scalar().Bits)
	var leaves []host.Value
	for _, slot := range v.Type.Variants[variant].Slots {
		leaves = append(leaves, v.Leaves[slot])
	}
	return variant, Split(v.Type.Payloads[variant], leaves)
}

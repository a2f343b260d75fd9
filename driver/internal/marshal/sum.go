package marshal

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Construct returns the value of the named sum type that has a constructor and a payload.
func (b *Binder) Construct(typeName, constructor string, payload []any) (Opaque, error) {
	return b.make(typeName, func(t *imp.ValueType) ([]values.Value, error) {
		return construct(t, constructor, payload, func(part *imp.ValueType, value any) ([]values.Value, error) {
			if value == nil {
				return nil, fmt.Errorf("nil is no %s", part.Text)
			}
			codec, err := b.Bind(reflect.TypeOf(value), part)
			if err != nil {
				return nil, err
			}
			encoded, err := codec.Encode(reflect.ValueOf(value), math.MaxInt64)
			if err != nil {
				return nil, err
			}
			encoded.Settle(codec.leaves)
			return encoded.copied(), nil
		})
	})
}

// construct returns the slots of a sum, given a function that finds the leaves of a part of a payload.
func construct(sum *imp.ValueType, constructor string, payload []any, leavesOf func(*imp.ValueType, any) ([]values.Value, error)) ([]values.Value, error) {
	index := slices.IndexFunc(sum.Variants, func(v imp.Variant) bool { return v.Name == constructor })
	if index < 0 {
		return nil, fmt.Errorf("the type %s has no constructor %.80q", sum.Text, constructor)
	}
	variant := sum.Variants[index]
	leaves, err := joined(variant.Payload, payload, leavesOf)
	if err != nil {
		return nil, fmt.Errorf("#%s: %w", constructor, err)
	}
	slots, err := values.Blanks(sum, index, list.Map(leaves, func(leaf values.Value) []int64 { return leaf.Shape }))
	if err != nil {
		return nil, fmt.Errorf("#%s: %w", constructor, err)
	}
	for i, slot := range variant.Slots {
		slots[slot] = leaves[i]
	}
	return slots, nil
}

// joined returns the leaves of a value for each field.
func joined(fields []imp.Field, parts []any, leavesOf func(*imp.ValueType, any) ([]values.Value, error)) (all []values.Value, err error) {
	if len(parts) != len(fields) {
		return nil, fmt.Errorf("got %d values, want %d", len(parts), len(fields))
	}
	for i, field := range fields {
		leaves, err := leavesOf(field.Type, parts[i])
		if err != nil {
			return nil, err
		}
		all = append(all, leaves...)
	}
	return all, nil
}

// split is the inverse of joined.
func split(fields []imp.Field, leaves []values.Value) (parts [][]values.Value) {
	for _, field := range fields {
		count := len(values.LeafTypes(field.Type))
		parts, leaves = append(parts, leaves[:count]), leaves[count:]
	}
	return parts
}

// destruct returns the constructor of a sum, and the leaves of each part of its payload.
func destruct(sum *imp.ValueType, slots []values.Value) (imp.Variant, [][]values.Value) {
	variant := sum.Variants[slots[0].At(0).Bits]
	return variant, split(variant.Payload, list.Map(variant.Slots, func(slot int) values.Value { return slots[slot] }))
}

// variant is nil unless o is of a sum type.
func (o Opaque) variant() *imp.Variant {
	if o.of == nil || o.of.Kind != imp.Sum {
		return nil
	}
	return &o.of.Variants[prim.Load(o.of.Leaves[0].Elem, o.bytes()).Bits]
}

// Variant returns the name of o's constructor, or "" if it has none.
func (o Opaque) Variant() string {
	if variant := o.variant(); variant != nil {
		return variant.Name
	}
	return ""
}

// Payload copies each part of o's payload to the variable that a pointer points to.
func (o Opaque) Payload(pointers []any) error {
	if o.variant() == nil {
		return errors.New(o.String() + " has no constructor")
	}
	variant, parts := destruct(o.of.ValueType, o.leaves())
	if len(pointers) != len(parts) {
		return fmt.Errorf("#%s holds %d values, not %d", variant.Name, len(parts), len(pointers))
	}
	for i, leaves := range parts {
		to, t := reflect.ValueOf(pointers[i]), variant.Payload[i].Type
		if to.Kind() != reflect.Pointer || to.IsNil() {
			return fmt.Errorf("got %T, want the address of a variable for a %s", pointers[i], t.Text)
		}
		codec, err := o.of.binder.Bind(to.Type().Elem(), t)
		if err != nil {
			return err
		}
		value, err := codec.decode(leaves, func(leaf, offset int, data []byte) error {
			copy(data, leaves[leaf].Data[offset:])
			return nil
		})
		if err != nil {
			return err
		}
		to.Elem().Set(value)
	}
	return nil
}

package marshal

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// JSON returns o in the form that futhark.Opaque.MarshalJSON describes.
func (o Opaque) JSON() ([]byte, error) {
	if o.of == nil {
		return []byte("null"), nil
	}
	return json.Marshal(toJSON(o.of.ValueType, o.leaves()))
}

// RestoreJSON is the inverse of JSON, for the named type.
func (b *Binder) RestoreJSON(typeName string, data []byte) (Opaque, error) {
	var whole json.RawMessage
	if err := json.Unmarshal(data, &whole); err != nil {
		return Opaque{}, err
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(whole))
	decoder.UseNumber() // or an i64 would be rounded
	if err := decoder.Decode(&tree); err != nil || tree == nil {
		return Opaque{}, err
	}
	return b.make(typeName, func(t *imp.ValueType) ([]values.Value, error) { return b.fromJSON(t, tree) })
}

func toJSON(t *imp.ValueType, leaves []values.Value) any {
	each := func(fields []imp.Field, parts [][]values.Value) (trees []any) {
		for i, part := range parts {
			trees = append(trees, toJSON(fields[i].Type, part))
		}
		return trees
	}
	switch {
	case t.Rank > 0:
		row, rows := values.Row(t), []any{}
		for i := range leaves[0].Shape[0] {
			rows = append(rows, toJSON(row, values.RowAt(leaves, i)))
		}
		return rows
	case t.Kind == imp.Plain:
		return scalarToJSON(leaves[0].At(0))
	case t.Kind == imp.Opaque:
		return values.Store(t, leaves)
	case t.Kind == imp.Empty:
		return struct{}{}
	case t.Kind == imp.Sum:
		variant, parts := destruct(t, leaves)
		switch payload := each(variant.Payload, parts); len(payload) {
		case 0:
			return variant.Name
		case 1:
			return map[string]any{variant.Name: payload[0]}
		default:
			return map[string]any{variant.Name: payload}
		}
	case isTuple(t):
		return each(t.Fields, split(t.Fields, leaves))
	}
	record := map[string]any{}
	for i, tree := range each(t.Fields, split(t.Fields, leaves)) {
		record[t.Fields[i].Name] = tree
	}
	return record
}

func scalarToJSON(x prim.Value) any {
	switch {
	case x.Type == prim.Bool:
		return x.Bits != 0
	case x.Type == prim.F64:
		return x.Float()
	case x.Type.IsFloat():
		return float32(x.Float())
	case x.Type.IsSigned():
		return x.Int()
	}
	return x.Bits
}

func (b *Binder) fromJSON(t *imp.ValueType, tree any) ([]values.Value, error) {
	items, isList := tree.([]any)
	object, isObject := tree.(map[string]any)
	text, isText := tree.(string)
	if named := b.program.Type(t.Text); t.Kind == imp.Sum && named != nil {
		t = named.ValueType // which demands only the sizes that all its uses do
	}
	switch {
	case t.Rank > 0:
		if isList {
			return b.arrayFromJSON(t, items)
		}
	case t.Kind == imp.Plain:
		if x, ok := scalarFromJSON(t.Elem, tree); ok {
			return []values.Value{values.Scalar(x)}, nil
		}
	case t.Kind == imp.Opaque:
		if stored, err := base64.StdEncoding.DecodeString(text); isText && err == nil {
			return values.Restore(t, stored)
		}
	case t.Kind == imp.Empty && isObject && len(object) == 0:
		return []values.Value{{Elem: prim.Unit}}, nil
	case t.Kind == imp.Sum && isText:
		return construct(t, text, nil, b.fromJSON)
	case t.Kind == imp.Sum && len(object) == 1:
		for name, payload := range object {
			parts, isList := payload.([]any)
			if !isList || list.All(t.Variants, func(v imp.Variant) bool { return v.Name != name || len(v.Payload) == 1 }) {
				parts = []any{payload}
			}
			return construct(t, name, parts, b.fromJSON)
		}
	case t.Kind == imp.Record && isTuple(t) && isList:
		return joined(t.Fields, items, b.fromJSON)
	case t.Kind == imp.Record && len(object) == len(t.Fields):
		for _, field := range t.Fields {
			if items = append(items, object[field.Name]); object[field.Name] == nil {
				return nil, fmt.Errorf("the JSON of a %s lacks the field %q", t.Text, field.Name)
			}
		}
		return joined(t.Fields, items, b.fromJSON)
	}
	found, _ := json.Marshal(tree)
	return nil, fmt.Errorf("the JSON %.80s is no %s", found, t.Text)
}

func (b *Binder) arrayFromJSON(t *imp.ValueType, items []any) (_ []values.Value, err error) {
	row, rows := values.Row(t), make([][]values.Value, len(items))
	for i, item := range items {
		if rows[i], err = b.fromJSON(row, item); err != nil {
			return nil, err
		}
	}
	return values.Stack(t, []int64{int64(len(rows))}, rows)
}

func scalarFromJSON(t prim.Type, tree any) (prim.Value, bool) {
	number, _ := tree.(json.Number)
	switch {
	case t == prim.Bool:
		truth, ok := tree.(bool)
		return prim.BoolValue(truth), ok
	case t.IsFloat():
		x, err := strconv.ParseFloat(string(number), max(t.Bits(), 32))
		value := prim.FloatValue(t, x)
		return value, err == nil && !math.IsInf(value.Float(), 0)
	case t.IsSigned():
		n, err := strconv.ParseInt(string(number), 10, t.Bits())
		return prim.IntValue(t, n), err == nil
	}
	n, err := strconv.ParseUint(string(number), 10, t.Bits())
	return prim.FromBits(t, n), err == nil
}

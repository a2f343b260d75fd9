package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

//sumtype:decl
type value interface {
	// as returns the leaves of the value, if it can have the type.
	as(t *imp.ValueType) ([]values.Value, error)
}

type (
	// A literal is text in the notation of package values.
	literal string
	// A record is written in the script, or is the results of a call or a file.
	record map[string]value
	// An array is a list of rows.
	array []value
	typed struct {
		t      *imp.ValueType
		leaves []values.Value
	}
)

func plainType(t values.Type) *imp.ValueType {
	return &imp.ValueType{Text: t.String(), Elem: t.Elem, Rank: t.Rank}
}

func plain(v values.Value) value { return typed{plainType(v.Type()), []values.Value{v}} }

func tupleNames(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// tupleOf is the only part, if there is just one.
func tupleOf(parts []value) value {
	if len(parts) == 1 {
		return parts[0]
	}
	tuple := record{}
	for i, part := range parts {
		tuple[strconv.Itoa(i)] = part
	}
	return tuple
}

// split gives each field its share of the leaves.
func split(fields []imp.Field, leaves []values.Value) (parts []value) {
	for _, field := range fields {
		count := len(values.LeafTypes(field.Type))
		parts, leaves = append(parts, typed{field.Type, leaves[:count]}), leaves[count:]
	}
	return parts
}

// fieldsOf returns nil unless v is a record.
func fieldsOf(v value) record {
	if whole, ok := v.(typed); ok && whole.t.Kind == imp.Record && whole.t.Rank == 0 {
		fields := record{}
		for i, part := range split(whole.t.Fields, whole.leaves) {
			fields[whole.t.Fields[i].Name] = part
		}
		return fields
	}
	fields, _ := v.(record)
	return fields
}

// componentsOf reports whether v is a tuple.
func componentsOf(v value) (parts []value, isTuple bool) {
	fields := fieldsOf(v)
	for _, name := range tupleNames(len(fields)) {
		parts = append(parts, fields[name])
	}
	return parts, fields != nil && len(parts) != 1 && !slices.Contains(parts, nil)
}

func (text literal) as(t *imp.ValueType) ([]values.Value, error) {
	if t.Kind != imp.Plain {
		return nil, fmt.Errorf("expected %s, found %s", t.Text, text)
	}
	reader := values.NewReader([]byte(text))
	v, err := reader.Read(values.Type{Elem: t.Elem, Rank: t.Rank})
	if fault, ok := errors.AsType[*values.Error](cmp.Or(err, reader.End())); ok {
		return nil, fmt.Errorf("%s: %s", text, fault.Message)
	}
	return []values.Value{v}, err
}

func (fields record) as(t *imp.ValueType) (leaves []values.Value, err error) {
	if t.Kind == imp.Empty && t.Rank == 0 && len(fields) == 0 {
		return []values.Value{{Elem: prim.Unit}}, nil
	}
	if t.Kind != imp.Record || t.Rank > 0 || len(fields) != len(t.Fields) {
		return nil, fmt.Errorf("expected %s, found a record or tuple of %d parts", t.Text, len(fields))
	}
	for _, field := range t.Fields {
		if fields[field.Name] == nil {
			return nil, fmt.Errorf("expected %s, found a record without the field %s", t.Text, field.Name)
		}
		part, err := fields[field.Name].as(field.Type)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, part...)
	}
	return leaves, nil
}

func (rows array) as(t *imp.ValueType) (_ []values.Value, err error) {
	if t.Rank == 0 {
		return nil, fmt.Errorf("expected %s, found an array", t.Text)
	}
	elements, rowType := make([][]values.Value, len(rows)), values.Row(t)
	for i, row := range rows {
		if elements[i], err = row.as(rowType); err != nil {
			return nil, err
		}
	}
	return values.Stack(t, []int64{int64(len(rows))}, elements)
}

func (v typed) as(t *imp.ValueType) ([]values.Value, error) {
	if imp.Structure(v.t) != imp.Structure(t) {
		return nil, fmt.Errorf("expected %s, found %s", t.Text, v.t.Text)
	}
	return v.leaves, nil
}

func rowOf(v value, at int64) (value, error) {
	outOfBounds := func(length int64) error {
		return fmt.Errorf("the index %d is out of bounds for an array of length %d", at, length)
	}
	if rows, ok := v.(array); ok {
		if at < 0 || at >= int64(len(rows)) {
			return nil, outOfBounds(int64(len(rows)))
		}
		return rows[at], nil
	}
	whole, ok := v.(typed)
	if !ok || whole.t.Rank == 0 {
		return nil, errors.New("only an array can be indexed")
	}
	if length := whole.leaves[0].Shape[0]; at < 0 || at >= length {
		return nil, outOfBounds(length)
	}
	return typed{values.Row(whole.t), values.RowAt(whole.leaves, at)}, nil
}

// integer takes a signed integer of any width.
func integer(v value) (_ int64, err error) {
	for _, elem := range []prim.Type{prim.I8, prim.I16, prim.I32, prim.I64} {
		var leaves []values.Value
		if leaves, err = v.as(plainType(values.Type{Elem: elem})); err == nil {
			return leaves[0].At(0).Int(), nil
		}
	}
	return 0, err
}

func text(v value) (string, error) {
	leaves, err := v.as(plainType(values.Type{Elem: prim.U8, Rank: 1}))
	if err != nil {
		return "", err
	}
	return string(leaves[0].Data), nil
}

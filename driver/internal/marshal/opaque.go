package marshal

import (
	"errors"
	"slices"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// An Opaque is an immutable value of a sum or abstract type. It is a row of a table,
// so that an array of them costs no allocation for each.
type Opaque struct {
	table *table
	row   int
}

type opaqueType struct {
	*imp.ValueType
	structure string
}

// A table has a column for each leaf, with the shape of one row and the data of all.
type table struct {
	*opaqueType
	columns []values.Value
}

var errZeroOpaque = errors.New("an opaque value is its zero value; only an entry point or a stored value makes one")

// Restore returns the value of type t that Store made data of.
func Restore(t *imp.ValueType, data []byte) (Opaque, error) {
	leaves, err := values.Restore(t, slices.Clone(data))
	if err != nil {
		return Opaque{}, err
	}
	return Opaque{table: &table{&opaqueType{t, imp.Structure(t)}, leaves}}, nil
}

// Store returns the stored form of o.
func (o Opaque) Store() ([]byte, error) {
	if o.table == nil {
		return nil, errZeroOpaque
	}
	leaves := slices.Clone(o.table.columns)
	for i := range leaves {
		leaves[i].Data = o.data(i)
	}
	return values.Store(o.table.ValueType, leaves), nil
}

// Type returns the name of o's type, or "" for the zero Opaque.
func (o Opaque) Type() string {
	if o.table == nil {
		return ""
	}
	return o.table.Text
}

func (o Opaque) data(leaf int) []byte {
	column := &o.table.columns[leaf]
	size, _ := values.Bytes(column.Elem, column.Shape)
	return column.Data[int64(o.row)*size:][:size]
}

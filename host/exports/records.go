package exports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Assemble makes a record from its fields, or zips arrays into an array of records. It leaves
// it to a call to judge the other sizes, as it does for separate arguments.
func Assemble(c *host.Context, t *Type, fields []Value) (Value, error) {
	if err := t.RequireParts(); err != nil {
		return Value{}, err
	}
	leaves, err := join(t.Parts, fields, "a "+t.Name)
	switch {
	case err != nil:
		return Value{}, err
	case t.Kind == imp.Empty && t.Rank > 0:
		return Value{}, fmt.Errorf("no array says how long a %s is; make it from its elements", t.Name)
	case t.Kind == imp.Empty:
		leaves = []host.Value{{Elem: prim.Unit}}
	}
	for _, leaf := range leaves {
		if first, shape := leaves[0].Shape[:t.Rank], leaf.Shape[:t.Rank]; !slices.Equal(shape, first) {
			return Value{}, fmt.Errorf("arrays of the shapes %v and %v cannot be zipped", first, shape)
		}
	}
	return Value{t, leaves}.Share(c), nil
}

// Fields returns views of the fields of a record, or of the arrays that an array of records zips.
func (v Value) Fields() ([]Value, error) { return Split(v.Type.Parts, v.Leaves), v.Type.RequireParts() }

// Project returns the one of Fields that has this name.
func (v Value) Project(name string) (Value, error) {
	leaves := v.Leaves
	for i, part := range v.Type.Parts {
		if v.Type.Fields[i].Name == name {
			return Value{part, slices.Clip(leaves[:len(part.Leaves)])}, nil
		}
		leaves = leaves[len(part.Leaves):]
	}
	return Value{}, cmp.Or(v.Type.RequireParts(), fmt.Errorf("the type %s has no field %.80q", v.Type.Name, name))
}

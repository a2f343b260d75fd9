package host

import (
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Leaf is one of the scalars and arrays that a parameter or result consists of.
type Leaf struct {
	values.Type
	// Name is the path to the leaf, as in "particle.x". It may be empty.
	Name string
	// Unique marks a leaf that is consumed, or fresh.
	Unique bool
}

// IsUnit reports whether the leaf is the scalar that carries nothing.
func (l Leaf) IsUnit() bool { return l.Type == values.Type{Elem: prim.Unit} }

// Leaves flattens the parameters or results of a signature.
func Leaves(fields []imp.Field) []Leaf { return appendLeaves(nil, fields, Leaf{}) }

func appendLeaves(leaves []Leaf, fields []imp.Field, parent Leaf) []Leaf {
	for _, field := range fields {
		leaf := Leaf{Name: field.Name, Unique: parent.Unique || field.Unique}
		if parent.Name != "" {
			leaf.Name = parent.Name + "." + field.Name
		}
		if field.Type.Kind == imp.Plain {
			leaf.Type = values.Type{Elem: field.Type.Elem, Rank: field.Type.Rank}
			leaves = append(leaves, leaf)
		} else {
			leaves = appendLeaves(leaves, field.Type.Fields, leaf)
		}
	}
	return leaves
}

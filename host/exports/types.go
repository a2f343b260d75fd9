package exports

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// A Type is the type of a value that crosses an entry point, linked to those of its parts.
type Type struct {
	*imp.ValueType
	// Name is Text, with a number after it if another type of the program has that name.
	Name string
	// Structure is the same for an abbreviation and its definition.
	Structure string
	Leaves    []*imp.ValueType
	// Element is set for an array.
	Element *Type
	// Parts has a type for each of Fields, in a record or an array of records.
	Parts []*Type
	// Payloads has the types of each variant's payload.
	Payloads [][]*Type
}

// Describe returns one use of a type, with all that this use says of sizes.
func Describe(t *imp.ValueType) *Type {
	described := unlinked(t, t.Text)
	described.link(t, Describe)
	return described
}

func unlinked(t *imp.ValueType, name string) *Type {
	return &Type{ValueType: t, Name: name, Structure: imp.Structure(t), Leaves: values.LeafTypes(t)}
}

// link sets the types of all that can be taken out of a use of t.
func (t *Type) link(use *imp.ValueType, describe func(*imp.ValueType) *Type) {
	each := func(fields []imp.Field) (types []*Type) {
		for _, field := range fields {
			types = append(types, describe(field.Type))
		}
		return types
	}
	if use.Rank > 0 {
		t.Element = describe(values.Element(use))
	}
	for _, variant := range use.Variants {
		t.Payloads = append(t.Payloads, each(variant.Payload))
	}
	if use.Kind == imp.Record {
		t.Parts = each(use.Fields)
	}
}

// A Class says which operations a type has.
type Class string

// The classes, in the words of the server protocol.
const (
	Primitive Class = "primitive"
	Array     Class = "array"
	Record    Class = "record"
	Sum       Class = "sum"
	Abstract  Class = "opaque"
)

// Class returns Array for every array, whatever its elements.
func (t *Type) Class() Class {
	switch {
	case t.Rank > 0:
		return Array
	case t.Kind == imp.Plain:
		return Primitive
	case t.Kind == imp.Record, t.Kind == imp.Empty:
		return Record
	case t.Kind == imp.Sum:
		return Sum
	default:
		return Abstract
	}
}

// Require returns an error unless t is of a class.
func (t *Type) Require(class Class) error {
	if t.Class() != class {
		return fmt.Errorf("the type %s is of kind %s, not %s", t.Name, t.Class(), class)
	}
	return nil
}

// RequireParts returns an error unless t is a record or an array of records.
func (t *Type) RequireParts() error {
	if t.Kind != imp.Record && t.Kind != imp.Empty {
		return fmt.Errorf("the type %s is neither a record nor an array of records", t.Name)
	}
	return nil
}

// add enters a use of a type and all that can be taken out of it.
func (p *Program) add(use *imp.ValueType) *Type {
	name, structure := use.Text, imp.Structure(use)
	for n := 2; p.types[name] != nil; n++ {
		if known := p.types[name]; known.Structure == structure {
			known.loosen(use)
			new(Type).link(use, p.add) // the parts keep the names of the first use
			return known
		}
		name = use.Text + "_" + strconv.Itoa(n)
	}
	entered := unlinked(copyOf(use), name)
	if use.Kind == imp.Plain {
		entered.Sizes = nil
	}
	p.types[name], p.Types = entered, append(p.Types, entered)
	entered.link(use, p.add)
	return entered
}

func copyOf(t *imp.ValueType) *imp.ValueType {
	copied := *t
	copied.Sizes, copied.Fields = slices.Clone(t.Sizes), slices.Clone(t.Fields)
	for i, field := range t.Fields {
		copied.Fields[i].Type = copyOf(field.Type)
	}
	return &copied
}

// loosen drops the constraints that another use of the type lacks: a name says nothing
// of sizes, so {a: [n]i32, b: [n]i32} and {a: [2]i32, b: [m]i32} are one type.
func (t *Type) loosen(use *imp.ValueType) {
	labels := map[[2]int]int{}
	for i, other := range values.LeafTypes(use) {
		sizes := t.Leaves[i].Sizes
		for d := range min(len(sizes), len(other.Sizes)) {
			if pair := [2]int{sizes[d], other.Sizes[d]}; pair[0] < 0 || pair[0] != pair[1] {
				if labels[pair] == 0 {
					labels[pair] = -1 - len(labels)
				}
				sizes[d] = labels[pair]
			}
		}
	}
}

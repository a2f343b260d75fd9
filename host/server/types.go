package server

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A valueType is a type that the client can name.
type valueType struct {
	*imp.ValueType
	name, structure string
	// leaves are copies, with only the constraints on sizes that all uses of the type have.
	leaves []*imp.ValueType
}

type typeTable struct {
	byName map[string]*valueType
	names  []string
}

// add enters a type and all that can be taken out of it.
func (table *typeTable) add(t *imp.ValueType) *valueType {
	entered, isNew := table.find(t)
	if !isNew {
		entered.loosen(t)
	}
	if t.Rank > 0 {
		table.add(values.Element(t))
	}
	for _, variant := range t.Variants {
		for _, field := range variant.Payload {
			table.add(field.Type)
		}
	}
	if t.Kind == imp.Record {
		for _, field := range t.Fields {
			table.add(field.Type)
		}
	}
	return entered
}

// of returns the entry for a part of a type that is in the table.
func (table *typeTable) of(t *imp.ValueType) *valueType {
	found, _ := table.find(t)
	return found
}

func (table *typeTable) find(t *imp.ValueType) (_ *valueType, isNew bool) {
	name, structure := t.Text, imp.Structure(t)
	for n := 2; table.byName[name] != nil; n++ {
		if known := table.byName[name]; known.structure == structure {
			return known, false
		}
		name = t.Text + "_" + strconv.Itoa(n)
	}
	entered := &valueType{ValueType: copyOf(t), name: name, structure: structure}
	if entered.leaves = values.LeafTypes(entered.ValueType); t.Kind == imp.Plain {
		entered.Sizes = nil
	}
	table.byName[name], table.names = entered, append(table.names, name)
	return entered, true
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
func (t *valueType) loosen(use *imp.ValueType) {
	labels := map[[2]int]int{}
	for i, other := range values.LeafTypes(use) {
		sizes := t.leaves[i].Sizes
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

func plain(elem prim.Type, rank int) *imp.ValueType {
	return &imp.ValueType{Text: values.Type{Elem: elem, Rank: rank}.String(), Elem: elem, Rank: rank}
}

// declare fills the tables of types and of entry points.
func (s *server) declare() {
	s.types.byName = map[string]*valueType{}
	for _, name := range strings.Fields("i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 bool") {
		elem, _ := prim.TypeNamed(name)
		s.types.add(plain(elem, 0))
	}
	for _, e := range s.program.Entries {
		s.entries[e.Signature.Name] = s.newEntry(e)
	}
}

func (s *server) typeNamed(name string) (*valueType, error) {
	if t := s.types.byName[name]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("unknown type %.200q; `types` lists those of the program", name)
}

func (t *valueType) kind() string {
	switch {
	case t.Rank > 0:
		return "array"
	case t.Kind == imp.Plain:
		return "primitive"
	case t.Kind == imp.Record, t.Kind == imp.Empty:
		return "record"
	case t.Kind == imp.Sum:
		return "sum"
	default:
		return "opaque"
	}
}

func (t *valueType) require(kind string) error {
	if t.kind() != kind {
		return fmt.Errorf("the type %s is of kind %s, not %s", t.name, t.kind(), kind)
	}
	return nil
}

func (s *server) typeOfKind(name, kind string) (*valueType, error) {
	t, err := s.typeNamed(name)
	if err != nil {
		return nil, err
	}
	return t, t.require(kind)
}

// parts returns the fields of a record, or the arrays that an array of records zips.
func (t *valueType) parts() ([]imp.Field, error) {
	switch t.Kind {
	case imp.Record:
		return t.Fields, nil
	case imp.Empty:
		return nil, nil
	default:
		return nil, fmt.Errorf("the type %s is neither a record nor an array of records", t.name)
	}
}

func (s *server) listTypes([]string) error {
	for _, name := range s.types.names {
		s.println(name)
	}
	return nil
}

func (s *server) kind(args []string) error {
	t, err := s.typeNamed(args[0])
	if err == nil {
		s.println(t.kind())
	}
	return err
}

func (s *server) rank(args []string) error {
	t, err := s.typeOfKind(args[0], "array")
	if err == nil {
		s.println(strconv.Itoa(t.Rank))
	}
	return err
}

func (s *server) elemType(args []string) error {
	t, err := s.typeOfKind(args[0], "array")
	if err == nil {
		s.println(s.elementOf(t).name)
	}
	return err
}

func (s *server) elementOf(array *valueType) *valueType {
	return s.types.of(values.Element(array.ValueType))
}

func (s *server) fields(args []string) error {
	t, err := s.typeNamed(args[0])
	if err != nil {
		return err
	}
	fields, err := t.parts()
	for _, field := range fields {
		s.println(field.Name + " " + s.types.of(field.Type).name)
	}
	return err
}

func (s *server) variants(args []string) error {
	t, err := s.typeOfKind(args[0], "sum")
	if err != nil {
		return err
	}
	for _, variant := range t.Variants {
		s.println(variant.Name)
		for _, field := range variant.Payload {
			s.println("- " + s.types.of(field.Type).name)
		}
	}
	return nil
}

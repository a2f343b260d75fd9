package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// newRecord leaves it to a call to judge the sizes, as it does for separate arguments.
func (s *server) newRecord(args []string) error {
	t, err := s.typeOfKind(args[1], "record")
	if err != nil {
		return err
	}
	return s.assemble(args[0], t, args[2:])
}

func (s *server) zip(args []string) error {
	t, err := s.typeOfKind(args[1], "array")
	if err != nil {
		return err
	}
	return s.assemble(args[0], t, args[2:])
}

func (s *server) assemble(name string, t *valueType, parts []string) error {
	fields, err := t.parts()
	if err = cmp.Or(err, s.vacant(name)); err != nil {
		return err
	}
	leaves, err := s.gather(parts, fields, "a "+t.name)
	switch {
	case err != nil:
		return err
	case t.Kind == imp.Empty && t.Rank > 0:
		return fmt.Errorf("no array says how long a %s is; use `new_array`", t.name)
	case t.Kind == imp.Empty:
		return s.defineFromHost(name, t, []values.Value{{Elem: prim.Unit}})
	}
	for _, leaf := range leaves {
		if first, shape := leaves[0].Shape[:t.Rank], leaf.Shape[:t.Rank]; !slices.Equal(shape, first) {
			return fmt.Errorf("arrays of the shapes %v and %v cannot be zipped", first, shape)
		}
	}
	s.define(name, t, leaves)
	return nil
}

func (s *server) project(args []string) error {
	record, err := s.usable(args[1])
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	fields, err := record.typ.parts()
	leaves := record.leaves
	for _, field := range fields {
		t := s.types.of(field.Type)
		if field.Name == args[2] {
			s.define(args[0], t, leaves[:len(t.leaves)])
			return nil
		}
		leaves = leaves[len(t.leaves):]
	}
	return cmp.Or(err, fmt.Errorf("the type %s has no field %.80q", record.typ.name, args[2]))
}

func (s *server) unzip(args []string) error {
	array, err := s.ofKind(args[0], "array")
	if err != nil {
		return err
	}
	names := args[1:]
	fields, err := array.typ.parts()
	if err = cmp.Or(err, s.vacant(names...)); err != nil {
		return err
	}
	if len(names) != len(fields) {
		return fmt.Errorf("a %s unzips into %d variables, not %d", array.typ.name, len(fields), len(names))
	}
	s.scatter(names, fields, array.leaves)
	return nil
}

package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// A variable has a hold of its own on each leaf. Once consumed it has none.
type variable struct {
	typ      *valueType
	leaves   []host.Value
	consumed bool
}

func (s *server) existing(name string) (*variable, error) {
	if v := s.variables[name]; v != nil {
		return v, nil
	}
	return nil, fmt.Errorf("unknown variable %.80q", name)
}

func (s *server) usable(name string) (*variable, error) {
	v, err := s.existing(name)
	if err == nil && v.consumed {
		return nil, fmt.Errorf("the variable %q has been consumed, and can only be freed", name)
	}
	return v, err
}

func (s *server) ofKind(name, kind string) (*variable, error) {
	v, err := s.usable(name)
	if err != nil {
		return nil, err
	}
	return v, v.typ.require(kind)
}

// ofType does not tell an abbreviation from its definition.
func (s *server) ofType(name string, t *valueType) (*variable, error) {
	v, err := s.usable(name)
	if err == nil && v.typ.structure != t.structure {
		return nil, fmt.Errorf("the variable %q has type %s, but %s is expected", name, v.typ.name, t.name)
	}
	return v, err
}

// gather returns the leaves of a variable for each field, without new holds.
func (s *server) gather(names []string, fields []imp.Field, whole string) (leaves []host.Value, err error) {
	if len(names) != len(fields) {
		return nil, fmt.Errorf("%s is made from %d variables, not %d", whole, len(fields), len(names))
	}
	for i, name := range names {
		v, err := s.ofType(name, s.types.of(fields[i].Type))
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, v.leaves...)
	}
	return leaves, nil
}

// vacant makes sure that the names can be given to new variables.
func (s *server) vacant(names ...string) error {
	for i, name := range names {
		if s.variables[name] != nil {
			return fmt.Errorf("the variable %q already exists", name)
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the new variable %q is named twice", name)
		}
	}
	return nil
}

// define makes a variable, which takes holds of its own.
func (s *server) define(name string, t *valueType, leaves []host.Value) {
	v := &variable{typ: t}
	for _, leaf := range leaves {
		v.leaves = append(v.leaves, s.context.Share(leaf))
	}
	s.variables[name] = v
}

// scatter defines a variable for each field. It is the inverse of gather.
func (s *server) scatter(names []string, fields []imp.Field, leaves []host.Value) {
	for i, name := range names {
		t := s.types.of(fields[i].Type)
		s.define(name, t, leaves[:len(t.leaves)])
		leaves = leaves[len(t.leaves):]
	}
}

// upload yields all the leaves or none.
func (s *server) upload(leaves []values.Value) (uploaded []host.Value, err error) {
	for _, leaf := range leaves {
		v, err := s.context.Upload(leaf)
		if err != nil {
			s.context.Free(uploaded...)
			return nil, err
		}
		uploaded = append(uploaded, v)
	}
	return uploaded, nil
}

func (s *server) defineFromHost(name string, t *valueType, leaves []values.Value) error {
	uploaded, err := s.upload(leaves)
	if err == nil {
		s.variables[name] = &variable{typ: t, leaves: uploaded}
	}
	return err
}

func shapesOf(leaves []host.Value) (shapes [][]int64) {
	for _, leaf := range leaves {
		shapes = append(shapes, leaf.Shape)
	}
	return shapes
}

func (s *server) free(names []string) error {
	for _, name := range names {
		if _, err := s.existing(name); err != nil {
			return err
		}
	}
	for _, name := range names {
		if v := s.variables[name]; v != nil {
			s.context.Free(v.leaves...)
			delete(s.variables, name)
		}
	}
	return nil
}

func (s *server) rename(args []string) error {
	v, err := s.existing(args[0])
	if err = cmp.Or(err, s.vacant(args[1])); err == nil {
		delete(s.variables, args[0])
		s.variables[args[1]] = v
	}
	return err
}

func (s *server) typeOf(args []string) error {
	v, err := s.existing(args[0])
	if err == nil {
		s.println(v.typ.name)
	}
	return err
}

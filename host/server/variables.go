package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host/exports"
)

// A variable has a hold of its own on each leaf. Once consumed it has none.
type variable struct {
	exports.Value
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

func (s *server) ofKind(name string, kind exports.Class) (*variable, error) {
	v, err := s.usable(name)
	if err != nil {
		return nil, err
	}
	return v, v.Type.Require(kind)
}

// ofType does not tell an abbreviation from its definition.
func (s *server) ofType(name string, t *exports.Type) (*variable, error) {
	v, err := s.usable(name)
	if err == nil && v.Is(t) != nil {
		return nil, fmt.Errorf("the variable %q has type %s, but %s is expected", name, v.Type.Name, t.Name)
	}
	return v, err
}

// gather returns the value of a variable for each type.
func (s *server) gather(names []string, types []*exports.Type, whole string) (parts []exports.Value, err error) {
	if len(names) != len(types) {
		return nil, fmt.Errorf("%s is made from %d variables, not %d", whole, len(types), len(names))
	}
	for i, name := range names {
		v, err := s.ofType(name, types[i])
		if err != nil {
			return nil, err
		}
		parts = append(parts, v.Value)
	}
	return parts, nil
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

// define makes a variable for each view, with holds of its own.
func (s *server) define(names []string, views ...exports.Value) {
	for i, name := range names {
		s.variables[name] = &variable{Value: views[i].Share(s.context)}
	}
}

// adopt makes a variable of a new value, if making that has succeeded.
func (s *server) adopt(name string, v exports.Value, err error) error {
	if err == nil {
		s.variables[name] = &variable{Value: v}
	}
	return err
}

func (s *server) free(names []string) error {
	for _, name := range names {
		if _, err := s.existing(name); err != nil {
			return err
		}
	}
	for _, name := range names {
		if v := s.variables[name]; v != nil {
			v.Free(s.context)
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
		s.println(v.Type.Name)
	}
	return err
}

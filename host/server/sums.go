package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/ir/imp"
)

func (s *server) construct(args []string) error {
	t, err := s.typeOfKind(args[1], exports.Sum)
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	index := slices.IndexFunc(t.Variants, func(v imp.Variant) bool { return v.Name == strings.TrimPrefix(args[2], "#") })
	if index < 0 {
		return fmt.Errorf("the type %s has no variant %.80q", t.Name, args[2])
	}
	payload, err := s.gather(args[3:], t.Payloads[index], "#"+t.Variants[index].Name)
	if err != nil {
		return err
	}
	sum, err := exports.Construct(s.context, t, index, payload)
	return s.adopt(args[0], sum, err)
}

func (s *server) variant(args []string) error {
	sum, err := s.ofKind(args[0], exports.Sum)
	if err == nil {
		index, _ := sum.Destruct()
		s.println(sum.Type.Variants[index].Name)
	}
	return err
}

func (s *server) destruct(args []string) error {
	names := args[1:]
	sum, err := s.ofKind(args[0], exports.Sum)
	if err = cmp.Or(err, s.vacant(names...)); err != nil {
		return err
	}
	index, payload := sum.Destruct()
	if len(names) != len(payload) {
		return fmt.Errorf("%q is a #%s, which holds %d values, not %d", args[0], sum.Type.Variants[index].Name, len(payload), len(names))
	}
	s.define(names, payload...)
	return nil
}

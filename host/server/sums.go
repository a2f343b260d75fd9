package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

func (s *server) construct(args []string) error {
	t, err := s.typeOfKind(args[1], "sum")
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	index := slices.IndexFunc(t.Variants, func(v imp.Variant) bool { return v.Name == strings.TrimPrefix(args[2], "#") })
	if index < 0 {
		return fmt.Errorf("the type %s has no variant %.80q", t.name, args[2])
	}
	variant := t.Variants[index]
	payload, err := s.gather(args[3:], variant.Payload, "#"+variant.Name)
	if err != nil {
		return err
	}
	blanks, err := values.Blanks(t.ValueType, index, shapesOf(payload))
	if err != nil {
		return err
	}
	leaves := make([]host.Value, len(blanks))
	for i, blank := range blanks {
		if part := slices.Index(variant.Slots, i); part >= 0 {
			leaves[i] = s.context.Share(payload[part])
		} else if leaves[i], err = s.context.Upload(blank); err != nil {
			s.context.Free(leaves...)
			return err
		}
	}
	s.variables[args[0]] = &variable{typ: t, leaves: leaves}
	return nil
}

func (s *server) variantOf(name string) (*variable, imp.Variant, error) {
	sum, err := s.ofKind(name, "sum")
	if err != nil {
		return nil, imp.Variant{}, err
	}
	tag, err := s.context.Download(sum.leaves[0])
	if err != nil {
		return nil, imp.Variant{}, err
	}
	return sum, sum.typ.Variants[tag.At(0).Bits], nil
}

func (s *server) variant(args []string) error {
	_, variant, err := s.variantOf(args[0])
	if err == nil {
		s.println(variant.Name)
	}
	return err
}

func (s *server) destruct(args []string) error {
	names := args[1:]
	sum, variant, err := s.variantOf(args[0])
	if err = cmp.Or(err, s.vacant(names...)); err != nil {
		return err
	}
	if len(names) != len(variant.Payload) {
		return fmt.Errorf("%q is a #%s, which holds %d values, not %d", args[0], variant.Name, len(variant.Payload), len(names))
	}
	var payload []host.Value
	for _, slot := range variant.Slots {
		payload = append(payload, sum.leaves[slot])
	}
	s.scatter(names, variant.Payload, payload)
	return nil
}

package server

import (
	"fmt"
	"strconv"

	"github.com/futhgo/futhgo/host/exports"
)

func (s *server) typeNamed(name string) (*exports.Type, error) {
	if t := s.program.Type(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("unknown type %.200q; `types` lists those of the program", name)
}

func (s *server) typeOfKind(name string, kind exports.Class) (*exports.Type, error) {
	t, err := s.typeNamed(name)
	if err != nil {
		return nil, err
	}
	return t, t.Require(kind)
}

func (s *server) listTypes([]string) error {
	for _, t := range s.program.Types {
		s.println(t.Name)
	}
	return nil
}

func (s *server) kind(args []string) error {
	t, err := s.typeNamed(args[0])
	if err == nil {
		s.println(string(t.Class()))
	}
	return err
}

func (s *server) rank(args []string) error {
	t, err := s.typeOfKind(args[0], exports.Array)
	if err == nil {
		s.println(strconv.Itoa(t.Rank))
	}
	return err
}

func (s *server) elemType(args []string) error {
	t, err := s.typeOfKind(args[0], exports.Array)
	if err == nil {
		s.println(t.Element.Name)
	}
	return err
}

func (s *server) fields(args []string) error {
	t, err := s.typeNamed(args[0])
	if err != nil {
		return err
	}
	for i, part := range t.Parts {
		s.println(t.Fields[i].Name + " " + part.Name)
	}
	return t.RequireParts()
}

func (s *server) variants(args []string) error {
	t, err := s.typeOfKind(args[0], exports.Sum)
	if err != nil {
		return err
	}
	for i, variant := range t.Variants {
		s.println(variant.Name)
		for _, part := range t.Payloads[i] {
			s.println("- " + part.Name)
		}
	}
	return nil
}

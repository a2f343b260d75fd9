package server

import (
	"cmp"
	"fmt"

	"github.com/futhgo/futhgo/host/exports"
)

func (s *server) newRecord(args []string) error { return s.assemble(exports.Record, args) }

func (s *server) zip(args []string) error { return s.assemble(exports.Array, args) }

func (s *server) assemble(kind exports.Class, args []string) error {
	t, err := s.typeOfKind(args[1], kind)
	if err != nil {
		return err
	}
	if err := cmp.Or(t.RequireParts(), s.vacant(args[0])); err != nil {
		return err
	}
	fields, err := s.gather(args[2:], t.Parts, "a "+t.Name)
	if err != nil {
		return err
	}
	whole, err := exports.Assemble(s.context, t, fields)
	return s.adopt(args[0], whole, err)
}

func (s *server) project(args []string) error {
	record, err := s.usable(args[1])
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	field, err := record.Project(args[2])
	if err == nil {
		s.define(args[:1], field)
	}
	return err
}

func (s *server) unzip(args []string) error {
	array, err := s.ofKind(args[0], exports.Array)
	if err != nil {
		return err
	}
	names := args[1:]
	fields, err := array.Fields()
	if err = cmp.Or(err, s.vacant(names...)); err != nil {
		return err
	}
	if len(names) != len(fields) {
		return fmt.Errorf("a %s unzips into %d variables, not %d", array.Type.Name, len(fields), len(names))
	}
	s.define(names, fields...)
	return nil
}

package server

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/host/exports"
)

func parseNumbers(words []string, what string) ([]int64, error) {
	numbers := make([]int64, len(words))
	for i, word := range words {
		var err error
		if numbers[i], err = strconv.ParseInt(word, 10, 64); err != nil {
			return nil, fmt.Errorf("%s must be an integer, not %.80q", what, word)
		}
	}
	return numbers, nil
}

func (s *server) shape(args []string) error {
	array, err := s.ofKind(args[0], exports.Array)
	if err != nil {
		return err
	}
	for _, size := range array.Shape() {
		s.println(strconv.FormatInt(size, 10))
	}
	return nil
}

func (s *server) index(args []string) error {
	array, err := s.ofKind(args[1], exports.Array)
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	index, err := parseNumbers(args[2:], "an index")
	if err != nil {
		return err
	}
	element, err := array.Index(s.context, index)
	return s.adopt(args[0], element, err)
}

func (s *server) set(args []string) error {
	array, err := s.ofKind(args[0], exports.Array)
	if err != nil {
		return err
	}
	index, err := parseNumbers(args[2:], "an index")
	if err != nil {
		return err
	}
	element, err := s.ofType(args[1], array.Type.Element)
	if err != nil {
		return err
	}
	return array.Set(s.context, index, element.Value)
}

func (s *server) newArray(args []string) error {
	t, err := s.typeOfKind(args[1], exports.Array)
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	if len(args) < 2+t.Rank {
		return fmt.Errorf("a %s needs %d sizes", t.Name, t.Rank)
	}
	shape, err := parseNumbers(args[2:2+t.Rank], "a size")
	if err != nil {
		return err
	}
	names := args[2+t.Rank:]
	elements, err := s.gather(names, slices.Repeat([]*exports.Type{t.Element}, len(names)), "a "+t.Name)
	if err != nil {
		return err
	}
	array, err := exports.Stack(s.context, t, shape, elements)
	return s.adopt(args[0], array, err)
}

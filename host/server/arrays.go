package server

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/host/values"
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

func (v *variable) shape() []int64 { return v.leaves[0].Shape[:v.typ.Rank] }

// position returns the place of an element in row-major order.
func (v *variable) position(words []string) (flat int64, err error) {
	if len(words) != v.typ.Rank {
		return 0, fmt.Errorf("a %s takes %d indices, not %d", v.typ.name, v.typ.Rank, len(words))
	}
	index, err := parseNumbers(words, "an index")
	for d, i := range index {
		if i < 0 || i >= v.shape()[d] {
			return 0, fmt.Errorf("the index %v is out of bounds for an array of shape %v", index, v.shape())
		}
		flat = flat*v.shape()[d] + i
	}
	return flat, err
}

func (s *server) shape(args []string) error {
	array, err := s.ofKind(args[0], "array")
	if err != nil {
		return err
	}
	for _, size := range array.shape() {
		s.println(strconv.FormatInt(size, 10))
	}
	return nil
}

func (s *server) index(args []string) error {
	array, err := s.ofKind(args[1], "array")
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	at, err := array.position(args[2:])
	if err != nil {
		return err
	}
	element := make([]values.Value, len(array.leaves))
	for i, leaf := range array.leaves {
		part := values.Value{Elem: leaf.Elem, Shape: leaf.Shape[array.typ.Rank:]}
		size, _ := values.Bytes(part.Elem, part.Shape)
		part.Data = make([]byte, size)
		if err := s.context.Read(leaf, at*size, part.Data); err != nil {
			return err
		}
		element[i] = part
	}
	return s.defineFromHost(args[0], s.elementOf(array.typ), element)
}

func (s *server) set(args []string) error {
	array, err := s.ofKind(args[0], "array")
	if err != nil {
		return err
	}
	at, err := array.position(args[2:])
	if err != nil {
		return err
	}
	element, err := s.element(args[1], array.typ)
	if err != nil {
		return err
	}
	for i, part := range element {
		if want := array.leaves[i].Shape[array.typ.Rank:]; !slices.Equal(part.Shape, want) {
			return fmt.Errorf("%q holds an array of shape %v, where the elements of %q have %v", args[1], part.Shape, args[0], want)
		}
		// A lack of memory must show before any field has changed.
		if err := s.context.Own(&array.leaves[i]); err != nil {
			return err
		}
	}
	for i, part := range element {
		if err := s.context.Write(&array.leaves[i], at*int64(len(part.Data)), part.Data); err != nil {
			return err
		}
	}
	return nil
}

// element fetches a variable that is to be an element of an array.
func (s *server) element(name string, array *valueType) ([]values.Value, error) {
	v, err := s.ofType(name, s.elementOf(array))
	if err != nil {
		return nil, err
	}
	return s.context.DownloadAll(v.leaves)
}

func (s *server) newArray(args []string) error {
	t, err := s.typeOfKind(args[1], "array")
	if err = cmp.Or(err, s.vacant(args[0])); err != nil {
		return err
	}
	if len(args) < 2+t.Rank {
		return fmt.Errorf("a %s needs %d sizes", t.name, t.Rank)
	}
	shape, err := parseNumbers(args[2:2+t.Rank], "a size")
	if err != nil {
		return err
	}
	names := args[2+t.Rank:]
	elements := make([][]values.Value, len(names))
	for i, name := range names {
		if elements[i], err = s.element(name, t); err != nil {
			return err
		}
	}
	leaves, err := values.Stack(t.ValueType, shape, elements)
	if err != nil {
		return err
	}
	return s.defineFromHost(args[0], t, leaves)
}

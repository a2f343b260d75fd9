package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func (s *server) restore(args []string) error {
	path, pairs := args[0], args[1:]
	if len(pairs)%2 != 0 {
		return fmt.Errorf("the variable %q is not followed by a type", pairs[len(pairs)-1])
	}
	var names []string
	var fields []imp.Field
	var types []*exports.Type
	for pair := range slices.Chunk(pairs, 2) {
		t, err := s.typeNamed(pair[1])
		if err != nil {
			return err
		}
		names, fields = append(names, pair[0]), append(fields, imp.Field{Name: pair[0], Type: t.ValueType})
		types = append(types, t)
	}
	if err := s.vacant(names...); err != nil {
		return err
	}
	leaves, err := readFile(path, fields)
	if err != nil {
		return err
	}
	uploaded, err := s.context.UploadAll(leaves)
	if err == nil {
		s.define(names, exports.Split(types, uploaded)...)
		s.context.Free(uploaded...)
	}
	return err
}

func readFile(path string, fields []imp.Field) (all []values.Value, err error) {
	// It is not protected: a client keeps its state by storing to the file that it restored.
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := values.NewReader(data)
	for _, field := range fields {
		var leaves []values.Value
		if !isTransparent(field.Type) && !reader.AtStored() {
			err = errors.New("the file does not hold a value that `store` wrote")
		} else if leaves, err = reader.ReadLeaves(field.Type); err == nil && field.Type.Rank > 0 {
			var shapes [][]int64
			for _, leaf := range leaves {
				shapes = append(shapes, leaf.Shape)
			}
			err = values.CheckShapes(field.Type, shapes)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot restore %s, of type %s, from %s: %w", field.Name, field.Type.Text, path, err)
		}
		all = append(all, leaves...)
	}
	if err := reader.End(); err != nil {
		return nil, fmt.Errorf("%s holds more than was asked for: %w", path, err)
	}
	return all, nil
}

// isTransparent reports whether a user can know a type's leaves, and so write them by hand.
func isTransparent(t *imp.ValueType) bool {
	return t.Kind != imp.Opaque && t.Kind != imp.Sum &&
		!slices.ContainsFunc(t.Fields, func(field imp.Field) bool { return !isTransparent(field.Type) })
}

// hasPlainComponents reports whether a value is its scalars and arrays of scalars in a row, as
// clients expect of a tuple or record. A unit is not one, as Futhark's binary format has none.
func hasPlainComponents(t *imp.ValueType) bool {
	if t.Kind == imp.Plain {
		return t.Elem != prim.Unit
	}
	return isTransparent(t) && t.Rank == 0 && len(t.Fields) > 0 &&
		!slices.ContainsFunc(t.Fields, func(field imp.Field) bool { return !hasPlainComponents(field.Type) })
}

func (s *server) store(args []string) error {
	if old, err := os.Stat(args[0]); len(args) == 1 && err == nil && old.Size() > 0 {
		return fmt.Errorf("no variable is named, so %s would only be emptied", args[0])
	}
	if err := wholefile.Check(args[0]); err != nil { // before the downloads
		return err
	}
	var writers []func(*bufio.Writer)
	for _, name := range args[1:] {
		v, err := s.usable(name)
		if err != nil {
			return err
		}
		if err := v.CheckSizes(); err != nil {
			return fmt.Errorf("%q could not be restored: %w", name, err)
		}
		leaves, err := s.context.DownloadAll(v.Leaves)
		if err != nil {
			return err
		}
		writers = append(writers, func(w *bufio.Writer) {
			if v.Type.Kind != imp.Plain && !hasPlainComponents(v.Type.ValueType) {
				_, _ = w.Write(values.Store(v.Type.ValueType, leaves)) // Flush reports it
				return
			}
			for _, leaf := range leaves {
				values.WriteBinary(w, leaf)
			}
		})
	}
	return wholefile.Write(wholefile.File{Path: args[0], Mode: 0o666, Fill: func(file io.Writer) error {
		w := bufio.NewWriter(file)
		for _, write := range writers {
			write(w)
		}
		return w.Flush()
	}})
}

package marshal

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Tag is the key of the struct tags that give a field's or an opaque type's Futhark name.
const Tag = "futhark"

// A Binder makes the codecs and opaque values of one program. It is safe for concurrent use.
type Binder struct {
	program         *exports.Program
	float16, opaque reflect.Type
	// opaques are the sums and abstract types, by their structure.
	opaques map[string]*opaqueType
	// bindings has a binding for each pair that has been tried.
	bindings sync.Map
}

// NewBinder is given the Go type of f16, and that of sums and abstract types, whose one field
// is an [Opaque]. A struct that only embeds the latter serves too, and its tag may name a type.
func NewBinder(program *exports.Program, float16, opaque reflect.Type) *Binder {
	b := &Binder{program: program, float16: float16, opaque: opaque, opaques: map[string]*opaqueType{}}
	for _, t := range program.Types {
		if class := t.Class(); (class == exports.Sum || class == exports.Abstract) && b.opaques[t.Structure] == nil {
			b.opaques[t.Structure] = &opaqueType{t, b}
		}
	}
	return b
}

type pair struct {
	goType reflect.Type
	t      *imp.ValueType
}

type binding struct {
	codec *Codec
	err   error
}

// A Codec converts the values of one Go type. It is safe for concurrent use.
type Codec struct {
	root   *node
	leaves []*imp.ValueType
}

type nodeKind uint8

const (
	scalarNode nodeKind = iota
	sliceNode
	recordNode
	opaqueNode
	unitNode
)

// A node is a part of a Go type.
type node struct {
	kind   nodeKind
	goType reflect.Type
	size   uintptr
	// offset is its place in the record that it is a field of.
	offset uintptr
	// depth counts the slices around it.
	depth int
	// It fills the leaves from first up to end.
	first, end int
	// parts are a slice's element or a record's fields, among which those of inner records.
	parts []*node
	// sized is set if it has sizes of its own.
	sized  bool
	opaque *opaqueType
}

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// Bind returns the codec between two types, or says where they differ.
func (b *Binder) Bind(goType reflect.Type, t *imp.ValueType) (*Codec, error) {
	if known, ok := b.bindings.Load(pair{goType, t}); ok {
		return known.(binding).codec, known.(binding).err
	}
	var made binding
	if root, err := b.bind(goType, t, 0, 0); err != nil {
		made.err = fmt.Errorf("Go's %s does not fit %s%w", goType, t.Text, err) //nolint:staticcheck // a proper name
	} else {
		made.codec = &Codec{root, values.LeafTypes(t)}
	}
	b.bindings.Store(pair{goType, t}, made)
	return made.codec, made.err
}

// A mismatch is the path of fields to where two types differ, and what was needed there.
type mismatch struct{ path, need string }

func (m *mismatch) Error() string {
	if m.path == "" {
		return ", which needs " + m.need
	}
	return ", whose field " + m.path[1:] + " needs " + m.need
}

func (b *Binder) bind(goType reflect.Type, t *imp.ValueType, depth, first int) (*node, *mismatch) {
	n := &node{goType: goType, size: goType.Size(), depth: depth, first: first, end: first + len(values.LeafTypes(t))}
	need := func(what string) *mismatch { return &mismatch{need: strings.Repeat("[]", t.Rank) + what} }
	switch {
	case depth < t.Rank:
		if goType.Kind() != reflect.Slice {
			return nil, &mismatch{need: fmt.Sprintf("slices %d deep", t.Rank)}
		}
		element, err := b.bind(goType.Elem(), t, depth+1, first)
		n.kind, n.sized, n.parts = sliceNode, true, []*node{element}
		return n, err
	case t.Kind == imp.Plain:
		if n.kind = scalarNode; b.ScalarOf(goType) != t.Elem {
			return nil, need(ScalarName(t.Elem))
		}
	case t.Kind == imp.Empty:
		if n.kind = unitNode; goType.Kind() != reflect.Struct || goType.NumField() > 0 {
			return nil, need("struct{}")
		}
	case t.Kind == imp.Record:
		if goType.Kind() != reflect.Struct || goType.NumField() != len(t.Fields) {
			return nil, &mismatch{need: fmt.Sprintf("a struct of %d fields", len(t.Fields))}
		}
		return n, b.bindFields(n, t)
	default:
		element := values.Element(t)
		n.kind, n.sized, n.opaque = opaqueNode, true, b.opaques[imp.Structure(element)]
		if !b.isOpaque(goType, n.opaque.Structure) {
			return nil, &mismatch{need: "an opaque " + element.Text}
		}
	}
	return n, nil
}

func (b *Binder) bindFields(n *node, t *imp.ValueType) *mismatch {
	n.kind = recordNode
	next, taken := n.first, make([]bool, len(t.Fields))
	for i, field := range t.Fields {
		index := findField(n.goType, field.Name, i)
		if index < 0 || taken[index] {
			return &mismatch{"." + field.Name, "an exported field of that name or tag"}
		}
		part, err := b.bind(n.goType.Field(index).Type, field.Type, n.depth, next)
		if err != nil {
			return &mismatch{"." + field.Name + err.path, err.need}
		}
		part.offset, taken[index], next = n.goType.Field(index).Offset, true, part.end
		if n.sized = n.sized || part.sized; part.kind == recordNode {
			for _, inner := range part.parts {
				inner.offset += part.offset
			}
			n.parts = append(n.parts, part.parts...)
		} else if part.kind != unitNode {
			n.parts = append(n.parts, part)
		}
	}
	return nil
}

// findField goes by tag, then by name apart from case and underscores, and for a
// tuple by position.
func findField(goType reflect.Type, name string, position int) int {
	if field := goType.Field(position); field.IsExported() && field.Tag.Get(Tag) == name {
		return position
	}
	found := -1
	bare := func(name string) string { return strings.ReplaceAll(name, "_", "") }
	for i := range goType.NumField() {
		switch field := goType.Field(i); {
		case !field.IsExported():
		case field.Tag.Get(Tag) == name:
			return i
		case field.Tag.Get(Tag) != "":
		case strings.EqualFold(bare(field.Name), bare(name)), i == position && name == fmt.Sprint(i):
			found = i
		}
	}
	return found
}

func (b *Binder) isOpaque(goType reflect.Type, structure string) bool {
	if goType == b.opaque {
		return true
	}
	if goType.Kind() != reflect.Struct || goType.NumField() != 1 || goType.Field(0).Type != b.opaque {
		return false
	}
	named := b.program.Type(goType.Field(0).Tag.Get(Tag))
	return named == nil || named.Structure == structure
}

var scalarKinds = [...]reflect.Kind{
	prim.Bool: reflect.Bool, prim.F32: reflect.Float32, prim.F64: reflect.Float64,
	prim.I8: reflect.Int8, prim.I16: reflect.Int16, prim.I32: reflect.Int32, prim.I64: reflect.Int64,
	prim.U8: reflect.Uint8, prim.U16: reflect.Uint16, prim.U32: reflect.Uint32, prim.U64: reflect.Uint64,
}

// ScalarName returns the Go type of a scalar type.
func ScalarName(t prim.Type) string {
	if t == prim.F16 {
		return "futhark.Float16"
	}
	return scalarKinds[t].String()
}

// ScalarOf returns the scalar type that a Go type holds, or none.
func (b *Binder) ScalarOf(goType reflect.Type) prim.Type {
	switch {
	case goType == b.float16:
		return prim.F16
	case goType.Kind() == reflect.Int && goType.Size() == 8:
		return prim.I64
	}
	for t, kind := range scalarKinds {
		if kind == goType.Kind() {
			return prim.Type(t)
		}
	}
	return 0
}

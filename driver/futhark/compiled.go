package futhark

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// Compiled is a compiled program, for any device. It is safe for concurrent use.
type Compiled struct {
	text string

	once     sync.Once
	err      error
	artifact artifact.Artifact
	entries  []*entry
	byName   map[string]*entry
	// opaques are the sums and abstract types, by name.
	opaques map[string]*imp.ValueType
}

// Load returns the program that [Compiled.Encode] made text of. It does no work: the
// text is read at the first use, which reports any damage.
func Load(text string) *Compiled { return &Compiled{text: text} }

// Encode returns the program in a form to store.
func (c *Compiled) Encode() string { return c.text }

// Restore returns the value that [Opaque.MarshalBinary] made data of. It must be of the
// named sum or abstract type, or of one with the same definition.
func (c *Compiled) Restore(typeName string, data []byte) (Opaque, error) {
	if err := c.read(); err != nil {
		return Opaque{}, err
	}
	t := c.opaques[typeName]
	if t == nil {
		return Opaque{}, fmt.Errorf("no entry point has an opaque type %q", typeName)
	}
	value, err := marshal.Restore(t, data)
	return Opaque{value}, err
}

func (c *Compiled) read() error {
	c.once.Do(func() {
		if c.artifact, c.err = artifact.Decode(c.text); c.err != nil {
			return
		}
		c.byName, c.opaques = map[string]*entry{}, map[string]*imp.ValueType{}
		for _, source := range c.artifact.Program.Entries {
			e := &entry{name: source.Signature.Name}
			e.params, e.paramLeaves = c.ports(source.Signature.Params, "argument")
			e.results, _ = c.ports(source.Signature.Results, "result")
			c.entries, c.byName[e.name] = append(c.entries, e), e
		}
	})
	return c.err
}

// An entry is an entry point, without its parameters and results of the unit type.
type entry struct {
	name            string
	params, results []*port
	paramLeaves     int
}

// A port is a parameter or a result.
type port struct {
	*valueType
	// label names it in errors.
	label    string
	consumed bool
	// first is the index of its first leaf among those of all parameters, or of all results.
	first int
}

func (c *Compiled) ports(fields []imp.Field, kind string) (ports []*port, leaves int) {
	for _, field := range fields {
		p := &port{valueType: c.describe(exports.Describe(field.Type)), consumed: field.Unique, first: leaves}
		if p.label = kind + " " + field.Name; field.Name == "" {
			p.label = fmt.Sprint(kind, " ", len(ports)+1)
		}
		if leaves += len(p.Leaves); field.Type.Kind != imp.Empty || field.Type.Rank > 0 {
			ports = append(ports, p)
		}
		c.noteOpaques(field.Type)
	}
	return ports, leaves
}

func (c *Compiled) noteOpaques(t *imp.ValueType) {
	switch t.Kind {
	case imp.Sum, imp.Opaque:
		element := values.Element(t)
		if known := c.opaques[element.Text]; known != nil {
			element = withoutSizes(known) // each use has its own, and calls check them
		}
		c.opaques[element.Text] = element
	case imp.Record:
		for _, field := range t.Fields {
			c.noteOpaques(field.Type)
		}
	case imp.Plain, imp.Empty:
	}
}

func withoutSizes(t *imp.ValueType) *imp.ValueType {
	free := *t
	free.Sizes, free.Fields = nil, nil
	for _, field := range t.Fields {
		field.Type = withoutSizes(field.Type)
		free.Fields = append(free.Fields, field)
	}
	return &free
}

// A valueType is a Futhark type, with what calls need to know of it worked out.
type valueType struct {
	*exports.Type
	compiled *Compiled
	// bindings has a binding for each reflect.Type that has been tried.
	bindings sync.Map
}

type binding struct {
	codec *marshal.Codec
	err   error
}

func (c *Compiled) describe(t *exports.Type) *valueType {
	return &valueType{Type: t, compiled: c}
}

func (c *Compiled) binder() marshal.Binder {
	return marshal.Binder{
		Float16: reflect.TypeFor[Float16](), Opaque: reflect.TypeFor[Opaque](),
		Named: func(name string) *imp.ValueType { return c.opaques[name] },
	}
}

func (t *valueType) codec(goType reflect.Type) (*marshal.Codec, error) {
	if known, ok := t.bindings.Load(goType); ok {
		return known.(binding).codec, known.(binding).err
	}
	codec, err := t.compiled.binder().Bind(goType, t.ValueType)
	t.bindings.Store(goType, binding{codec, err})
	return codec, err
}

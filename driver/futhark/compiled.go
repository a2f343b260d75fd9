package futhark

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/exports"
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
	binder   *marshal.Binder
}

// Load returns the program that [Compiled.Encode] made text of. It does no work: the
// text is read at the first use, which reports any damage.
func Load(text string) *Compiled { return &Compiled{text: text} }

// Encode returns the program in a form to store. That is text, unless it was loaded from
// the compressed file of a generated package.
func (c *Compiled) Encode() string { return c.text }

func (c *Compiled) read() error {
	c.once.Do(func() {
		if c.artifact, c.err = artifact.Decode(c.text); c.err != nil {
			return
		}
		c.byName = map[string]*entry{}
		c.binder = marshal.NewBinder(exports.Of(c.artifact.Program), reflect.TypeFor[Float16](), reflect.TypeFor[Opaque]())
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
	}
	return ports, leaves
}

// A valueType is a Futhark type, with what calls need to know of it worked out.
type valueType struct {
	*exports.Type
	compiled *Compiled
}

func (c *Compiled) describe(t *exports.Type) *valueType {
	return &valueType{Type: t, compiled: c}
}

func (t *valueType) codec(goType reflect.Type) (*marshal.Codec, error) {
	return t.compiled.binder.Bind(goType, t.ValueType)
}

package clib

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/driver/internal/namespace"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/ir/imp"
)

// A library is the API of one program, as it is being declared.
type library struct {
	program *exports.Program
	// structs and entries are in the order of their numbers.
	structs  []*structType
	structOf map[*exports.Type]*structType
	entries  []*exports.Entry
	names    namespace.Scope
	sections []section
	manifest manifest
}

// A section is a group of functions under a heading.
type section struct {
	heading   string
	functions []function
}

func newLibrary(compiled *imp.Program, backend, version string) *library {
	l := &library{
		program: exports.Of(compiled), structOf: map[*exports.Type]*structType{}, names: namespace.With(),
		manifest: manifest{Backend: backend, Version: version, EntryPoints: map[string]manifestEntry{}, Types: map[string]manifestType{}},
		sections: []section{{"Configuration", configFunctions(backend, len(compiled.Tunables))}, {"Context", contextFunctions()}},
	}
	stems := namespace.With()
	for _, t := range identifiersFirst(l.program.Types, func(t *exports.Type) string { return t.Name }) {
		if t.Class() != exports.Primitive {
			s := &structType{Type: t, library: l, stem: stems.Claim(stemOf(t)), number: len(l.structs)}
			l.structs, l.structOf[t] = append(l.structs, s), s
		}
	}
	for _, t := range l.structs {
		if l.sections = append(l.sections, section{heading: "The type " + t.Name}); t.Kind == imp.Plain {
			l.manifest.Types[t.Name] = t.declareArray()
		} else {
			l.manifest.Types[t.Name] = t.declareOpaque()
		}
	}
	l.sections = append(l.sections, section{heading: "Entry points"})
	l.entries = identifiersFirst(l.program.Entries, func(e *exports.Entry) string { return e.Name })
	for number, e := range l.entries {
		l.manifest.EntryPoints[e.Name] = l.declareEntry(number, e)
	}
	return l
}

// identifiersFirst orders things so that a name which C can spell is never lost to a made-up one.
func identifiersFirst[T any](things []T, name func(T) string) []T {
	var spelled, others []T
	for _, thing := range things {
		if identifier.MatchString(name(thing)) {
			spelled = append(spelled, thing)
		} else {
			others = append(others, thing)
		}
	}
	return append(spelled, others...)
}

func stemOf(t *exports.Type) string {
	if t.Kind == imp.Plain {
		return fmt.Sprintf("%s_%dd", t.Elem, t.Rank)
	}
	return "opaque_" + opaqueName(t.Name)
}

// declare adds a function to the last section, and returns the name that it has got.
func (l *library) declare(f function) string {
	f.name = l.names.Claim(f.name)
	last := &l.sections[len(l.sections)-1]
	last.functions = append(last.functions, f)
	return f.name
}

func (l *library) ctype(t *exports.Type) string {
	if s := l.structOf[t]; s != nil {
		return s.pointer()
	}
	return scalarType(t.Elem)
}

// input and output return a parameter through which a value comes or goes.
func (l *library) input(t *exports.Type, name string) string {
	return declaration("const "+l.ctype(t), name)
}

func (l *library) output(t *exports.Type, name string) string {
	return declaration(l.ctype(t), "*"+name)
}

// inputs returns a parameter for each type, and the array of their addresses.
func (l *library) inputs(types []*exports.Type, name func(int) string) (params []string, addresses string) {
	var each []string
	names := namespace.With()
	for i, t := range types {
		param := names.Claim(name(i))
		params, each = append(params, l.input(t, param)), append(each, "&"+param)
	}
	return params, arrayOf("futhgo_in", each)
}

func (l *library) declareEntry(number int, e *exports.Entry) manifestEntry {
	params, addresses := l.inputs(e.Inputs, func(i int) string { return fmt.Sprint("in", i) })
	f := onContext("int", "futhark_entry_"+escaped(e.Name), slices.Insert(params, 0, l.output(e.Output, "out0")), "call", number, "out0", addresses)
	f.doc = e.Doc
	described := manifestEntry{
		Function: l.declare(f), Inputs: []manifestInput{}, Output: manifestPort{e.Output.Name, e.FreshOutput()},
		TuningParams: []string{}, Attributes: append([]string{}, e.Attrs...), Doc: e.Doc,
	}
	for i, param := range e.Params {
		described.Inputs = append(described.Inputs, manifestInput{cmp.Or(param.Name, "_"), manifestPort{e.Inputs[i].Name, param.Unique}})
	}
	for _, tunable := range l.program.Tunables(e) {
		described.TuningParams = append(described.TuningParams, tunable.Name)
	}
	return described
}

package golib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// types declares the Go types of a package. Futhark's types are structural, so there is
// one for each structure, and further names of it are aliases.
type types struct {
	names scope
	// byText and byStructure give Go names.
	byText, byStructure map[string]string
	// docs are the comments on types, by their Futhark names.
	docs         map[string]string
	declared     map[string]bool
	declarations []jen.Code
	sums         []sum
}

// newTypes gives out the names that the source has, so that they come before made-up ones.
func newTypes(entries []*imp.Entry) *types {
	ts := &types{
		names:  scopeWith("Program", "OnDevice", "Open"),
		byText: map[string]string{}, byStructure: map[string]string{}, docs: map[string]string{}, declared: map[string]bool{},
	}
	for _, entry := range entries {
		ts.nameAll(slices.Concat(entry.Signature.Params, entry.Signature.Results))
	}
	return ts
}

func (ts *types) nameAll(fields []imp.Field) {
	for _, field := range fields {
		t := values.Element(field.Type)
		if t.Kind == imp.Plain || t.Kind == imp.Empty {
			continue
		}
		ts.docs[t.Text] = cmp.Or(ts.docs[t.Text], t.Doc)
		if hasName(t) && ts.byText[t.Text] == "" {
			ts.byText[t.Text] = ts.names.claim(exported(t.Text, "T"))
			if structure := imp.Structure(t); ts.byStructure[structure] == "" {
				ts.byStructure[structure] = ts.byText[t.Text]
			}
		}
		if t.Kind == imp.Record {
			ts.nameAll(t.Fields)
		}
	}
}

func hasName(t *imp.ValueType) bool { return !strings.ContainsAny(t.Text[:1], "({#") }

// goType returns the Go type of t, and declares what that needs. A type without a name in
// the source gets the one that its first use suggests.
func (ts *types) goType(t *imp.ValueType, suggestion string) *jen.Statement {
	code := jen.Null()
	for range t.Rank {
		code.Index()
	}
	switch {
	case t.Kind == imp.Empty:
		return code.Struct()
	case t.Kind != imp.Plain:
		return code.Id(ts.declare(values.Element(t), suggestion))
	case t.Elem == prim.F16:
		return code.Qual(runTime, "Float16")
	}
	return code.Id(marshal.ScalarName(t.Elem))
}

func (ts *types) declare(t *imp.ValueType, suggestion string) string {
	structure := imp.Structure(t)
	if ts.byStructure[structure] == "" {
		ts.byStructure[structure] = ts.names.claim(suggestion)
	}
	name := ts.byStructure[structure]
	if !ts.declared[name] {
		ts.declared[name] = true
		if t.Kind == imp.Record {
			ts.declareRecord(name, t)
		} else {
			ts.declareOpaque(name, t)
		}
	}
	alias := ts.byText[t.Text]
	if alias == "" {
		return name
	}
	if !ts.declared[alias] {
		ts.declared[alias] = true
		ts.add(comment(paragraphs(alias+" is "+t.Text+", which Futhark does not tell from ["+name+"].", ts.docs[t.Text])).Type().Id(alias).Op("=").Id(name))
	}
	return alias
}

func (ts *types) add(declaration jen.Code) { ts.declarations = append(ts.declarations, declaration) }

// declareRecord writes
//
//	type Point struct {
//		X float32 `futhark:"x"`
//	}
func (ts *types) declareRecord(name string, t *imp.ValueType) {
	var fields []jen.Code
	names := scope{}
	for _, field := range t.Fields {
		fieldName := names.claim(exported(field.Name, "F"))
		fields = append(fields, jen.Id(fieldName).Add(ts.goType(field.Type, name+fieldName)).Tag(map[string]string{marshal.Tag: field.Name}))
	}
	ts.add(comment(paragraphs(name+" is the Futhark type "+t.Text+".", ts.docs[t.Text])).Type().Id(name).Struct(fields...))
}

// declareOpaque writes
//
//	type Shape struct {
//		futhark.Opaque `futhark:"shape"`
//	}
//
//	func (v *Shape) UnmarshalBinary(data []byte) error
//	func (v *Shape) UnmarshalJSON(data []byte) error
func (ts *types) declareOpaque(name string, t *imp.ValueType) {
	use := "Only entry points make one, and MarshalBinary stores it."
	if t.Kind == imp.Sum {
		use = "Each of its constructors has a function and a method, and == compares values."
		ts.sums = append(ts.sums, sum{t, name})
	}
	ts.add(comment(paragraphs(name+" is the Futhark type "+t.Text+".\n"+use, ts.docs[t.Text])).
		Type().Id(name).Struct(jen.Qual(runTime, "Opaque").Tag(map[string]string{marshal.Tag: t.Text})))
	for _, form := range []struct{ name, restore string }{{"Binary", "Restore"}, {"JSON", "RestoreJSON"}} {
		ts.add(comment("Unmarshal"+form.name+" restores what Marshal"+form.name+" stored. After an error v is as it was.").
			Func().Params(jen.Id("v").Op("*").Id(name)).Id("Unmarshal"+form.name).Params(jen.Id("data").Index().Byte()).Error().Block(
			jen.List(jen.Id("restored"), jen.Err()).Op(":=").Id(compiledName).Dot(form.restore).Call(jen.Lit(t.Text), jen.Id("data")),
			jen.If(jen.Err().Op("==").Nil()).Block(jen.Id("v").Dot("Opaque").Op("=").Id("restored")),
			jen.Return(jen.Err())))
	}
}

// staysOnDevice reports whether methods of OnDevice leave a value there. An abstract type
// always does, so that the Go type says nothing of its representation.
func staysOnDevice(t *imp.ValueType) bool {
	return t.Rank > 0 || t.Kind == imp.Opaque || slices.ContainsFunc(t.Fields, func(field imp.Field) bool { return staysOnDevice(field.Type) })
}

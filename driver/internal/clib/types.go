package clib

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/ir/imp"
)

// A structType is a type that C sees as a pointer: an array, or an opaque value.
type structType struct {
	*exports.Type
	*library
	// stem ends the names of its functions, as in futhark_free_STEM.
	stem string
	// number is its place in the list that libfuthgo is given.
	number int
}

func (t *structType) pointer() string { return "struct futhark_" + t.stem + " *" }

// function declares futhark_VERB_STEM, which calls libfuthgo with the type's number before args.
func (t *structType) function(returns, verb, suffix string, params []string, callee string, args ...any) string {
	return t.declare(onContext(returns, "futhark_"+verb+"_"+t.stem+suffix, params, callee, slices.Insert(args, 0, any(t.number))...))
}

// perDimension returns a parameter for each dimension, and the array of them.
func (t *structType) perDimension(prefix string) (params []string, array string) {
	var names []string
	for d := range t.Rank {
		name := fmt.Sprint(prefix, d)
		params, names = append(params, "int64_t "+name), append(names, name)
	}
	return params, arrayOf("int64_t", names)
}

func (t *structType) declareFree(param string) string {
	return t.declare(onContext("int", "futhark_free_"+t.stem, []string{t.pointer() + param}, "free", "(futhgo_id)"+param))
}

func (t *structType) declareShape() string {
	return t.function("const int64_t *", "shape", "", []string{t.pointer() + "arr"}, "shape", "(futhgo_id)arr")
}

func (t *structType) declareIndex() string {
	indices, index := t.perDimension("i")
	params := slices.Concat([]string{t.output(t.Element, "out"), t.pointer() + "arr"}, indices)
	return t.function("int", "index", "", params, "index", "out", "(futhgo_id)arr", index)
}

func (t *structType) elements() manifestElements { return manifestElements{t.Rank, t.Element.Name} }

// declareArray declares the functions of an array of scalars.
func (t *structType) declareArray() manifestType {
	elem, raw, arr := scalarType(t.Elem), "void *", t.pointer()+"arr"
	if t.manifest.Backend == "opencl" {
		raw = bufferType
	}
	dims, shape := t.perDimension("dim")
	return manifestType{Kind: "array", CType: t.pointer(), manifestElements: t.elements(), Ops: map[string]string{
		"new":        t.function(t.pointer(), "new", "", slices.Concat([]string{"const " + elem + " *data"}, dims), "upload", "data", shape),
		"free":       t.declareFree("arr"),
		"values":     t.function("int", "values", "", []string{arr, elem + " *data"}, "download", "(futhgo_id)arr", "data"),
		"index":      t.declareIndex(),
		"shape":      t.declareShape(),
		"values_raw": t.function(raw, "values_raw", "", []string{arr}, "buffer", "(futhgo_id)arr"),
		"new_raw":    t.declare(refusing(t.pointer(), "futhark_new_raw_"+t.stem, slices.Concat([]string{raw + "data"}, dims), "an array cannot live in the caller's memory")),
	}}
}

func (t *structType) declareOpaque() manifestType {
	described := manifestType{Kind: "opaque", CType: t.pointer(), Ops: map[string]string{
		"free":    t.declareFree("obj"),
		"store":   t.function("int", "store", "", []string{t.input(t.Type, "obj"), "void **p", "size_t *n"}, "store", "(futhgo_id)obj", "p", "n"),
		"restore": t.function(t.pointer(), "restore", "", []string{"const void *p"}, "restore", "p"),
	}}
	switch t.Class() {
	case exports.Record:
		described.Record = &manifestRecord{Fields: t.declareProjections(), New: t.declareAssembly("new")}
	case exports.Sum:
		described.Sum = t.declareSum()
	case exports.Array:
		if array := t.declareOpaqueArray(); t.Kind == imp.Record {
			array.Fields, array.Zip = t.declareProjections(), t.declareAssembly("zip")
			described.RecordArray = array
		} else {
			described.OpaqueArray = array
		}
	default:
		// The manifest's schema has no plainer kind of opaque type than a record without fields.
		constructor := refusing("int", "futhark_new_"+t.stem, []string{t.output(t.Type, "out")}, "only an entry point can make a value of an abstract type")
		described.Record = &manifestRecord{Fields: []manifestField{}, New: t.declare(constructor)}
	}
	return described
}

func (t *structType) declareProjections() []manifestField {
	fields := []manifestField{}
	for i, part := range t.Parts {
		name, params := t.Fields[i].Name, []string{t.output(part, "out"), t.input(t.Type, "obj")}
		fields = append(fields, manifestField{name, part.Name, t.function("int", "project", "_"+escaped(name), params, "project", i, "out", "(futhgo_id)obj")})
	}
	return fields
}

func (t *structType) declareAssembly(verb string) string {
	params, addresses := t.inputs(t.Parts, func(i int) string { return "f_" + escaped(t.Fields[i].Name) })
	return t.function("int", verb, "", slices.Insert(params, 0, t.output(t.Type, "out")), "assemble", "out", addresses)
}

func (t *structType) declareSum() *manifestSum {
	sum := &manifestSum{}
	for number, payload := range t.Payloads {
		variant := manifestVariant{Name: t.Variants[number].Name, Payload: []string{}}
		var names, outputs []string
		for i, part := range payload {
			names = append(names, fmt.Sprint("v", i))
			variant.Payload, outputs = append(variant.Payload, part.Name), append(outputs, t.output(part, names[i]))
		}
		params, addresses := t.inputs(payload, func(i int) string { return names[i] })
		suffix := "_" + escaped(variant.Name)
		variant.Construct = t.function("int", "new", suffix, slices.Insert(params, 0, t.output(t.Type, "out")), "construct", number, "out", addresses)
		variant.Destruct = t.function("int", "destruct", suffix, append(outputs, t.input(t.Type, "obj")), "destruct", number, arrayOf("futhgo_out", names), "(futhgo_id)obj")
		sum.Variants = append(sum.Variants, variant)
	}
	sum.Variant = t.function("int", "variant", "", []string{t.input(t.Type, "v")}, "variant", "(futhgo_id)v")
	return sum
}

func (t *structType) declareOpaqueArray() *manifestArray {
	dims, shape := t.perDimension("dim")
	indices, index := t.perDimension("i")
	element := t.ctype(t.Element)
	return &manifestArray{
		manifestElements: t.elements(), Index: t.declareIndex(), Shape: t.declareShape(),
		New: t.function("int", "new", "", slices.Insert(dims, 0, t.output(t.Type, "out"), element+"*elems"), "stack", "out", "elems", shape),
		Set: t.function("int", "set", "", slices.Insert(indices, 0, t.pointer()+"arr", element+"elem"), "set", "(futhgo_id)arr", "(futhgo_id)elem", index),
	}
}

package clib

import (
	"maps"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func TestNamesAreThoseOfTheReferenceCompiler(t *testing.T) {
	for name, want := range map[string]string{
		"point":               "point",
		"()":                  "unit",
		"[]()":                "arr1d_tup0_",
		"((), i32)":           "tup2_tup0__i32",
		"[][](i32, zed)":      "arr2d_tup2_i32_zed",
		"([][]f32, (i32, s))": "tup2_arr2d_f32_tup2_i32_s",
		"m.t":                 "9ff160600d76e84220128f2357e2c5f2",
		"(m.t, i32)":          "aae7a72bca19a6ba9518690a0010a0a3",
		"[]t'":                "4faa4a53f600043aabe4e24c66e0d865",
		"_u":                  "3b5e2fd0bdc8d3094bd676aa0744a726",
		"#a | #b i32":         "0b5676eb2db1089952c3d1419b6de41c",
	} {
		if got := opaqueName(name); got != want {
			t.Errorf("the type %s is %s, not %s", name, got, want)
		}
	}
	for name, want := range map[string]string{"a_z": "a_z", "0": "0", "z_Z'": "zz_ZZzq"} {
		if got := escaped(name); got != want {
			t.Errorf("%s is %s, not %s", name, got, want)
		}
	}
}

func TestAMadeUpNameYieldsToOneOfTheSource(t *testing.T) {
	record := func(name, field string) *imp.ValueType {
		return &imp.ValueType{Kind: imp.Record, Text: name, Fields: []imp.Field{{Name: field, Type: &imp.ValueType{Text: "i32", Elem: prim.I32}}}}
	}
	entry := func(name string, results ...imp.Field) *imp.Entry {
		return &imp.Entry{Signature: &imp.Signature{Name: name, Results: results, Tuple: "()"}}
	}
	m := newLibrary(&imp.Program{Entries: []*imp.Entry{
		entry("f'"), entry("fzq", imp.Field{Type: record("unit", "æ")}),
	}}, "auto", "").manifest
	got := map[string]string{
		"f'": m.EntryPoints["f'"].Function, "fzq": m.EntryPoints["fzq"].Function,
		"()": m.Types["()"].Ops["free"], "unit": m.Types["unit"].Record.Fields[0].Project,
	}
	want := map[string]string{
		"f'": "futhark_entry_fzq_2", "fzq": "futhark_entry_fzq",
		"()": "futhark_free_opaque_unit_2", "unit": "futhark_project_opaque_unit_z0e6U",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package frontend

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
)

// outline shows the names in a type, and the sizes of its leaves.
func outline(t *imp.ValueType) string {
	var parts []string
	switch t.Kind {
	case imp.Plain:
		return t.Elem.String() + strings.TrimPrefix(fmt.Sprint(t.Sizes), "[]")
	case imp.Sum:
		for _, variant := range t.Variants {
			part := "#" + variant.Name
			for _, field := range variant.Payload {
				part += " " + outline(field.Type)
			}
			parts = append(parts, fmt.Sprint(part, "@", variant.Slots))
		}
	default:
		for _, field := range t.Fields {
			parts = append(parts, outline(field.Type))
		}
	}
	return t.Text + "<" + strings.Join(parts, "; ") + ">"
}

func TestSignatureTypes(t *testing.T) {
	const types = `
		def three : i64 = 3
		type point = {y: f32, x: u8}
		type cloud [n] = {at: [n]point, weights: [n][three]f32}
		type opt 'a = #some a | #none
		type row = [2]i32
		module a = { type t = {x: i32} type box = {held: t} }
		module b = { type t = {x: f64} type box = {held: t} }
		module hidden : { type t [n] } = { type t [n] = #few [n]i8 | #many }
		`
	for _, test := range []struct{ params, want string }{
		{"[n] (_: cloud [n])", "cloud<[]point<u8[-1]; f32[-1]>; f32[-1 3]>"},
		{"(_: opt point)", "opt point<#none@[]; #some point<u8; f32>@[1 2]>"},
		{"(_: [](opt row))", "[](opt row)<#none@[]; #some i32[2]@[1]>"},
		{"(_: point, _: []i8, _: []i8)", "(point, []i8, []i8)<point<u8; f32>; i8[-1]; i8[-2]>"},
		{"(_: (a.box, b.box))", "(a.box, b.box)<a.box<t<i32>>; b.box<t_2<f64>>>"},
		{"(_: hidden.t [5])", "hidden.t<#few []i8 | #many<#few i8[5]@[1]; #many@[]>>"},
		{"(_: [4]())", "[]()<unit[4]>"},
	} {
		signature := compiled(t, types+"entry main "+test.params+" = 0i32").Entries[0].Signature
		if got := outline(signature.Params[0].Type); got != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.params, got, test.want)
		}
	}
}

func TestSignatureHeading(t *testing.T) {
	signature := compiled(t, `
		type point = {x: f32}
		-- | Makes two.
		#[prop(size(3))] #[other]
		entry main (x: f32) : (point, *[1]f32) = ({x}, [x])`).Entries[0].Signature
	slices.Sort(signature.Attrs)
	got := fmt.Sprintf("%q %v %s %v", strings.TrimSpace(signature.Doc), signature.Attrs, signature.Tuple, signature.Results[1].Unique)
	if want := `"Makes two." [other prop(size(3))] (point, []f32) true`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Tuning files hold these names.
func TestAnEntryPointKeepsItsNameWhateverSurroundsIt(t *testing.T) {
	program := compiled(t, `
		def helper (x: i32) = x + 1
		entry first (x: i32) = #[noinline] helper x
		entry second (x: i32) = #[noinline] first x`)
	if first, second := program.Entries[0].Fun, program.Entries[1].Fun; first != "first_1" || second != "second_1" {
		t.Errorf("got %s and %s", first, second)
	}
}

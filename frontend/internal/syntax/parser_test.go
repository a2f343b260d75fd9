package syntax

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/prelude"
)

func parse(text string) (*File, diag.List) { return Parse(diag.NewFile("a.fut", text)) }

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, errors := parse(text)
	if len(errors) > 0 {
		t.Fatal(errors)
	}
	return file
}

func body(t *testing.T, text string) Exp {
	t.Helper()
	return mustParse(t, "def x = "+text).Decs[0].(*ValDec).Body
}

// children lists the nearest expressions, patterns and types inside v.
func children(v reflect.Value) (found []Node) {
	switch v.Kind() {
	case reflect.Interface:
		if node, ok := v.Interface().(Node); ok {
			return []Node{node}
		}
	case reflect.Slice:
		for i := range v.Len() {
			found = append(found, children(v.Index(i))...)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			found = append(found, children(v.Field(i))...)
		}
	}
	return found
}

// outline is the source of a node with «» around each inner node that has children, which tests the spans too.
func outline(node Node) string {
	span := node.Pos()
	var text strings.Builder
	for _, child := range children(reflect.ValueOf(node).Elem()) {
		if len(children(reflect.ValueOf(child).Elem())) > 0 {
			text.WriteString(span.File.Text[span.Start:child.Pos().Start] + "«" + outline(child) + "»")
			span.Start = child.Pos().End
		}
	}
	return text.String() + span.Source()
}

func TestGrouping(t *testing.T) {
	for _, want := range []string{
		"«a - b» - «c * «d ** e»»",
		"«a ** b» ** c",
		"«-a» ** «!«f b»»",
		"«a || «b && «c == «d & «e << «f + g»»»»»» |> h",
		"f <| «g <| «a || b»»",
		"«a >>= b» >-> «c m.+ d»",
		"«a |> b» `m.f` «c + d»",
		"«a + 1»..«a + 2»..<«-b»",
		"««a with [i] = «b + 1»» with f.g[j] = c» `h` d",
		"f «a[i]» «[j]» «««t.0».1»[k]» #c",
		"a[«i + 1»:, ::«-1», j,]",
		"f a «\\«(«x: t»)» : «[n]t» -> «x + 1»»",
		"a + «if b then c else ««d + e» : t»»",
		"let a[i] = b «let f[n] x = c «let [m] «(p, _)» = d in «e + 1»»»",
		"match a case «#b x «-1»» -> «f x» case «y: t» -> y",
		"assert «(«a < b»)» «f c»",
		"#[unsafe] «a + b»",
		"f «(«a * b» +)» «(+ «a * b»)» «(«-a»)» (-) «(a `g`)» «(.x[i].0)» «m.(«a + b»)»",
		"a : ««*«[n]«t [m] u»»» -> «(k: i64) -> «?[l].«#a «[l]t» u | #b»»»»",
	} {
		if got := outline(body(t, strings.NewReplacer("«", "", "»", "").Replace(want))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]Exp{
		"1_000_i16":             &IntLit{Value: 1000, Float: 1000, Suffix: "i16"},
		"010":                   &IntLit{Value: 10, Float: 10},
		"0x1f32":                &IntLit{Value: 0x1f32, Float: 0x1f32},
		"0b101u8":               &IntLit{Value: 5, Float: 5, Suffix: "u8"},
		"18446744073709551616":  &IntLit{Value: math.MaxUint64, Huge: true, Float: 1 << 64},
		"'é'":                   &IntLit{Value: 'é', Float: 'é'},
		`'\''`:                  &IntLit{Value: '\'', Float: '\''},
		"2f16":                  &FloatLit{Value: 2, Suffix: "f16"},
		"1_0.2_5e-1":            &FloatLit{Value: 1.025},
		"1e999":                 &FloatLit{Value: math.Inf(1)},
		"0xf.fp1":               &FloatLit{Value: 31.875},
		"0x1.8p0_2f64":          &FloatLit{Value: 6, Suffix: "f64"},
		`"a\n\"\65\x42 -- ø\\"`: &StringLit{Value: "a\n\"AB -- ø\\"},
	} {
		got := body(t, text)
		reflect.ValueOf(got).Elem().FieldByName("Span").SetZero()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %+v, want %+v", text, got, want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	file := mustParse(t, `-- | The file, på dansk.

-- | Adds.
--
-- Really.
#[inline] local #[tag(a, 1)]
def (a, b) +^ c = a
module type s = {
	-- | Less.
	val < '^t [n] : t
	type~ u include r with t = i32 }
module m (p: s) : s = \(q: s) -> f (import "x") { open import "y" } : s
`)
	add := file.Decs[0].(*LocalDec).Dec.(*ValDec)
	less := file.Decs[1].(*SigDec).Sig.(*SpecsSig).Specs[0].(*ValSpec)
	got := fmt.Sprintf("%q %s %s %d %s %v %s", add.Doc, add.Attrs[1].Source(), add.Name.Name, len(add.Params),
		less.Name.Name, less.TypeParams[0].Lift == Lifted, file.Imports[0].Path+file.Imports[1].Path)
	if want := `"Adds.\n\nReally." tag(a, 1) +^ 2 < true xy`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// In each source, § stands before every place where an error is expected.
func TestErrors(t *testing.T) {
	for source, message := range map[string]string{
		"def a = (1 + §,)\ndef b = 2\ndef c = [1 §then":         "expected `",
		"module m = {\ndef a = {x = §}\ndef b = §}\ndef c = §,": "expected an expression",
		"module type t = {\nval a §= i32\nval b : §}":           "expected a type",
		"def a = let b = 1\n§def c = 2":                         "to go with this `let`",
		"def a = if b then c§":                                  "end of file; expected `else`",
		"def §type = 1":                                         "reserved word",
		"def a §=-1":                                            "put a space after `=`",
		"def §(a, b) = c":                                       "binds a name, not a pattern",
		"def a §&& b = a":                                       "cannot be redefined",
		"def a = 0§..9":                                         "has no end",
		"def a = §0b11f32":                                      "a binary number",
		"def a = b[§]":                                          "expected an index",
		"def a = 1\n§-- | Of nothing.\n\n-- | Of b.\ndef b = 2\n§-- | Last.": "just before a declaration",
		"def a = §.5": "`0.5`",
		"def a = 1§i33\ndef b = §1.5u8\ndef c = §0x1.8":                   "needs an exponent",
		"def a = §\"open\ndef b = \"§\\q\"":                               "escape",
		"def a = 1§;\ndef §\xff = 2":                                      "not valid UTF-8",
		"def a =\n§-- | Misplaced.\n1":                                    "just before a declaration",
		"def a = " + strings.Repeat("(", limits.Nesting-1) + "§(((1 + 1)": "levels deep",
	} {
		_, errors := parse(strings.ReplaceAll(source, "§", ""))
		got := strings.ReplaceAll(source, "§", "")
		for i := len(errors) - 1; i >= 0; i-- {
			got = got[:errors[i].Span.Start] + "§" + got[errors[i].Span.Start:]
		}
		if got != source || !strings.Contains(errors.Error(), message) {
			t.Errorf("%.80q: want %q, got\n%v", source, message, errors)
		}
	}
}

func TestLongRunsAreNotNesting(t *testing.T) {
	mustParse(t, "def a = "+strings.Repeat("let a = 1 ", 2*limits.Nesting)+"in a"+strings.Repeat(" + a", 2*limits.Nesting))
}

// Cutting real code short, or removing a piece, must give errors that can be shown, and never a panic or a hang.
func TestDamagedSource(t *testing.T) {
	for _, name := range []string{"soacs", "math"} {
		text, _ := prelude.Source(name)
		for cut := 0; cut+9 < len(text); cut += 61 {
			for _, damaged := range []string{text[:cut], text[:cut] + text[cut+9:]} {
				if _, errors := parse(damaged); len(errors) > 0 && !strings.HasPrefix(errors.Error(), "a.fut:") {
					t.Fatalf("%s cut at %d: %v", name, cut, errors)
				}
			}
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text, _ := prelude.Source("math")
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, errors := parse(text); len(errors) > 0 {
			b.Fatal(errors)
		}
	}
}

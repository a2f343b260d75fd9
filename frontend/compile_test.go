package frontend

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/imp"
)

// These tests are about the form of the IR. What it computes is tested by the
// programs in the driver's testdata.

func mainFile(text string) Options {
	return Options{FS: fstest.MapFS{"main.fut": {Data: []byte(text)}}}
}

func compiled(t *testing.T, text string) *ir.Program {
	t.Helper()
	program, diagnostics := Compile("main.fut", mainFile(text))
	if program == nil {
		t.Fatal(diagnostics)
	}
	if err := check.Program(program); err != nil {
		t.Fatalf("%v\n%s", err, ir.Print(program))
	}
	return program
}

func statements(program *ir.Program) (all []*ir.Stm) {
	walker := ir.Walker{OnStm: func(stm *ir.Stm) bool { all = append(all, stm); return true }}
	walker.FunList(program.Funs)
	return all
}

// chain writes link for 1 to 40, with the number for @ and the one before for <.
func chain(link string) (text string) {
	for i := 1; i <= 40; i++ {
		text += strings.NewReplacer("@", fmt.Sprint(i), "<", fmt.Sprint(i-1)).Replace(link) + "\n"
	}
	return text
}

func TestDoublingChainsStayLinear(t *testing.T) {
	const base = "f0 (x: i32) = x * 3 + 1\n"
	for name, text := range map[string]string{
		"functions":         "def " + base + chain("def f@ x = f< (f< x)") + "def main x = f40 x",
		"local functions":   "def main x =\nlet " + base + chain("let f@ x = f< (f< x)") + "in f40 x",
		"compositions":      "def " + base + chain("def f@ = f< >-> f<") + "def main x = f40 x",
		"lambdas":           "def f0 k (x: i32) = k * x\n" + chain(`def f@ k = \x -> f< k (f< k x)`) + "def main k x = f40 k x",
		"returned closures": `def f0 (k: i32) = let j = k * k in \x -> x + j ` + chain("def f@ k = f< k >-> f< k") + "def main k x = f40 k x",
		"accumulators": "type~ t = intrinsics.acc ([1]i32) def f0 (a: *t) : *t = intrinsics.acc_write a 0 1\n" + chain("def f@ (a: *t) : *t = f< (f< a)") +
			"def main (x: *[1]i32) = intrinsics.scatter_stream x (\\(a: *t) _ -> f40 a) [1]",
		"higher order":    "def f0 'a g (x: a) : a = g x\n" + chain("def f@ 'a g (x: a) = f< g (f< g x)") + "def main (k: i32) xs = f40 (map (+ k)) xs",
		"closures":        "def twice f (x: i32) = f (f x)\ndef main k x =\nlet g0 = (+ k)\n" + chain("let g@ = twice g<") + "in g40 x",
		"loop conditions": "def " + base + chain("def f@ x = loop x while f< x != 3 do x + 1") + "def main x = f40 x",
	} {
		t.Run(name, func(t *testing.T) {
			if n := len(statements(compiled(t, text))); n < 40 || n > 2000 {
				t.Errorf("%d statements", n)
			}
		})
	}
}

func TestCounts(t *testing.T) {
	for _, test := range []struct {
		name, text, pattern string
		count               int
	}{
		{"one check per index", "def main (a: [][][]i32) i j k = a[i, j, k]", `assert\{`, 1},
		{"no check of a counter", "def main [n] (a: [n]i32) = (tabulate n (\\i -> a[i]), loop s = 0 for i < n do s + a[i])", `assert\{`, 0},
		{"no check of a literal divisor", "def main (x: i32) = x / 2", `assert\{`, 0},
		{"unsafe reaches a call", "#[noinline] def at (a: []i32) i = a[i]\ndef main a i = #[unsafe] at a i", `assert\{`, 0},
		{"safe and unsafe calls differ", "#[noinline] def at (a: []i32) i = a[i]\ndef main a i = at a 0 + #[unsafe] at a i", `fun "at_`, 2},
		{"one instance per type", "#[noinline] def same x = x\ndef main (x: i32) (b: bool) = (same x, same (x + 1), same b)", `fun "same_`, 2},
		{"one instance of a recursive function", "def go f (n: i32) : i32 = if n == 0 then 0 else f (go f (n - 1))\ndef main k n = go (+ k) n", `fun "go_`, 1},
		{"wrappers leave no calls", "def main (a: []f32) = a |> map f32.sqrt |> filter (> f32.pi) |> f32.sum", `call\{`, 0},
		{"a literal is no global", "def k = 2 * i32.highest\ndef unused = iota 9\ndef main x = x + k", `constant\{`, 0},
		{"a table is one global", "def t = iota 9\nentry a i = t[i]\nentry b i = t[i + 1]", `constant\{`, 1},
		{"attributes stop at the outer map", "def main (a: [][]i32) = #[flattening(only_intra)] map (scan (+) 0) a", `flattening\(only_intra\)`, 1},
		{"a size is not computed twice", "#[noinline] def size (x: i64) = x * x\ndef main x = map2 (+) (iota (size x)) (let a = iota (size x) in map2 (+) a (rep 1))", `call\{`, 2},
		{"payloads share slots", "type t = #a i32 | #b f32 i32 | #c f32\ndef main (x: t) = 0i8", `x_\d+: `, 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := ir.Print(compiled(t, test.text))
			if n := len(regexp.MustCompile(test.pattern).FindAllString(text, -1)); n != test.count {
				t.Errorf("%s occurs %d times, want %d:\n%s", test.pattern, n, test.count, text)
			}
		})
	}
}

func TestPositionsKeepTheCallChain(t *testing.T) {
	program := compiled(t, "def at (a: []i32) i =\n  a[i]\ndef main a is =\n  map (\\i ->\n    at a i) is")
	var got []string
	for _, stm := range statements(program) {
		if !stm.Pos.Known() {
			t.Errorf("no position: %s", ir.Print(stm))
		}
		if _, ok := stm.Exp.(*ir.Assert); ok {
			for at := range stm.Pos.Chain() {
				if !at.InPrelude() {
					got = append(got, at.String())
				}
			}
		}
	}
	if want := []string{"main.fut:2:3", "main.fut:5:5", "main.fut:4:3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSignatures(t *testing.T) {
	signature := compiled(t, `
		module m : { type t val make : i32 -> t } = { type t = (i32, bool) def make x = (x, true) }
		type point = {y: f32, x: u8}
		entry main (grid: *[][]i32) (points: []point) (p: point) = (m.make grid[0, 0], points, p.x)`).Entries[0].Signature
	var describe func(fields []imp.Field) string
	describe = func(fields []imp.Field) string {
		var parts []string
		for _, field := range fields {
			part := field.Name + ":" + field.Type.Text
			if field.Unique {
				part += "!"
			}
			if field.Type.Kind != imp.Plain {
				part = fmt.Sprintf("%s:%v(%s)", field.Name, field.Type.Kind, describe(field.Type.Fields))
			}
			parts = append(parts, part)
		}
		return strings.Join(parts, " ")
	}
	got := describe(signature.Params) + " -> " + describe(signature.Results)
	want := "grid:[][]i32! points:Record(x:[]u8 y:[]f32) p:Record(x:u8 y:f32) -> :Opaque(m.t:Record(0:i32 1:bool)) :Record(x:[]u8 y:[]f32) :u8"
	if !strings.EqualFold(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDiagnosticsOfCompile(t *testing.T) {
	for _, test := range []struct {
		text, message string
		severity      diag.Severity
	}{
		{"def f (x: i32) = x", "has no entry points", diag.Warning},
	} {
		opts := mainFile(test.text)
		program, diagnostics := Compile("main.fut", opts)
		if len(diagnostics) != 1 || diagnostics[0].Severity != test.severity || !strings.Contains(diagnostics.Error(), test.message) {
			t.Errorf("got %q, want %q", diagnostics.Error(), test.message)
		}
		if (program == nil) != (test.severity == diag.Error) {
			t.Errorf("%q: program is %v", test.text, program)
		}
		if diagnostics := Check("main.fut", opts); len(diagnostics) > 0 {
			t.Errorf("Check complains: %v", diagnostics)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	opts := mainFile("def f0 (xs: []f64) = filter (> 0) (map2 (*) xs (reverse xs))\n" +
		chain("def f@ xs = f< (f0 (map (+ f64.sum xs) xs))") + "def main xs = f40 xs")
	b.ReportAllocs()
	for b.Loop() {
		if program, diagnostics := Compile("main.fut", opts); program == nil {
			b.Fatal(diagnostics)
		}
	}
}

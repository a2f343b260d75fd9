package frontend

import (
	"testing"

	"github.com/futhgo/futhgo/ir/check"
)

var seedPrograms = []string{
	"def main (x: i32) = if x > 0 then x * 0x10 else -x",
	"-- | Doc.\ndef main [n] (xs: *[n]f32) : [n]f32 = loop xs for i < n do xs with [i] = xs[i] + 1.5e0",
	`def main (xs: [][]i64) = map (\r -> reduce (+) 0 r[1::2]) xs |> filter (> 2) |> (++ [1, 2])`,
	"type t 'a = #none | #some a\ndef main (x: t i32) = match x case #some 1 -> 'a' case #some y -> y case _ -> 0",
	"module type s = {type t val z : t}\nmodule f (m: s) = {def y = m.z}\nmodule r = f {type t = i32 def z = 1i32}\nentry main = r.y",
	"def f 'a (g: a -> a) x = g (g x)\ndef main (r: {a: i32, b: (u8, bool)}) = let {a, b = (c, _)} = r in (f (+ a) 1, c, r with b.1 = true)",
	"type~ v = ?[n].[n]u8\ndef main (n: i64) : v = #[unsafe] assert (n > 0) (replicate n 1 :> [n]u8) ++ \"\\n\"",
	"def f (n: i64) : i64 = if n <= 1 then 1 else n * f (n - 1)\ndef main n = map f (0..2..<n)",
	"def main (a: *[]i64) = let f = scatter (copy a) in (id a, f [0] a[:1], f [1] [2], a with [0] = a[1] with [1] = a[0])",
	"def main [n] (a: [n]i32) = loop (x, y, z) = (a, a, []) for i < n do (if i > 0 then y else x, x, z ++ [i])",
	"import \"main\"\ndef x = (",
}

// FuzzSource takes any text through the parser, the checks and the elaborator.
func FuzzSource(f *testing.F) {
	for _, seed := range seedPrograms {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, diagnostics := Compile("main.fut", mainFile(text))
		if rendered := diagnostics.Error(); (program == nil) != diagnostics.HasErrors() {
			t.Fatalf("the program is %v, with these diagnostics:\n%s", program, rendered)
		}
		if program == nil {
			return
		}
		if err := check.Program(program); err != nil {
			t.Fatal(err)
		}
	})
}

package frontend

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend/internal/limits"
)

// allocatedBy stands in for time and memory, and does not depend on the machine.
func allocatedBy(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// pigeons is a match that is complete since n+1 pigeons do not fit n holes, which takes a
// search exponentially many steps to see.
func pigeons(n int) string {
	var text strings.Builder
	arm := func(truth string, tested func(pigeon, hole int) bool) {
		cells := make([]string, n*(n+1))
		for i := range cells {
			if cells[i] = "_"; tested(i/n, i%n) {
				cells[i] = truth
			}
		}
		fmt.Fprintf(&text, "case (%s) -> x\n", strings.Join(cells, ","))
	}
	for a := range n + 1 {
		arm("false", func(pigeon, _ int) bool { return pigeon == a })
		for i := range a * n {
			arm("true", func(pigeon, hole int) bool { return hole == i%n && (pigeon == a || pigeon == i/n) })
		}
	}
	return "def main (x: bool) = match (x" + strings.Repeat(",x", n*(n+1)-1) + ")\n" + text.String()
}

func TestPassingALimitIsACheapErrorWithAPlace(t *testing.T) {
	const (
		parts   = "a type here has more than 50000 parts"
		deep    = "this is more than 50000 levels deep"
		members = "this makes a module with more than 20000 members"
	)
	repeat := strings.Repeat
	for name, c := range map[string]struct{ text, want string }{
		"brackets":      {"def main = " + repeat("(", 1_000_000), "this is nested more than 10000 levels deep"},
		"operators":     {"def main (x: i32) = x" + repeat("+x", limits.Depth), deep},
		"refinements":   {"module type s = {type t}" + repeat(" with t = ()", limits.Depth), deep},
		"calls":         {"def f0 (x: bool) = x\n" + chain("def f@ x = "+repeat("!(", 1300)+"f< x"+repeat(")", 1300)) + "def main x = f40 x", deep},
		"abbreviations": {"type t0 = i32\n" + chain("type t@ = (t<, t<)"), parts},
		"values":        {"def main (x0: i32) =\n" + chain("let x@ = (x<, x<)") + "in 1", parts},
		"results":       {"def f0 x = (x, x)\n" + chain("def f@ x = f< (f< x)"), parts},
		"arguments":     {"def f0 _ = 1i32\n" + chain("def f@ x = f< (x, x)") + "def main (x: i32) = f40 x", parts},
		"module types":  {"module f (m: {type t}) = {type t = (m.t, m.t)}\nmodule m0 = {type t = i32}\n" + chain("module m@ = f m<"), parts},
		"hidden types":  {"module m0 = {type t = i32}\n" + chain("module m@ : {type t} = {type t = (m<.t, m<.t)}") + "def main (x: m40.t) = x", parts},
		"tuples":        {"def main (x: i32) = " + repeat("(x,", 1001) + "x" + repeat(")", 1001), "a type here is nested more than 1000 levels deep"},
		"fields":        {"def main (x: i32) = (x" + repeat(",x", limits.Fields) + ")", "a record or tuple can have at most 1000 fields"},
		"returned": {`def f0 (k: i32) = let j = k * k in \x -> x + j ` + chain("def f@ k = f< (k + 1) >-> f< (k * 2)") + "def main k x = f40 k x",
			"functions that return functions expand to more than 100000 operations"},
		"dimensions": {"def main (x: " + repeat("[1]", 256) + "i32) = x", "an array here has more than 255 dimensions"},
		"sizes":      {"def f0 [n] (x: [n]i32) = x ++ x\n" + chain("def f@ [n] (x: [n]i32) = f< (f< x)"), "the sizes in this type have more than 50000 parts"},
		"members":    {"module type s0 = {type t}\n" + chain("module type s@ = {module a: s< module b: s<}"), members},
		"modules": {"module type s = {val x: i32}\nmodule f0 (m: s) = {def x = m.x}\n" + chain("module f@ (m: s) = f< (f< m)") + "module r = f40 {def x = 1i32}\ndef main = r.x",
			"this parametric module needs more than 10000 instances"},
		"functions": {"#[noinline] def f0 _ = 1i32\n" + chain("#[noinline] def f@ x = f< (x, true) + f< (x, 1u8)") + "def main (x: i32) = f14 x", "`f0` needs more than 10000 instances"},
		"closures":  {"def twice f x = f (f x)\ndef main (x: i32) = " + repeat("twice ", 6) + "(+ 1) x", "the program expands to more than 1000000 calls"},
		"cases":     {pigeons(8), "more than 10000000 steps"},
		"errors":    {repeat("local def x = y\n", 100_000), "(?s).*checking stops here, after 100 errors"},
		"no text":   {repeat("\x00\xfe", 1<<20), "unexpected character"},
	} {
		allocated := allocatedBy(func() {
			program, diagnostics := Compile("main.fut", mainFile(c.text))
			if program != nil || !regexp.MustCompile(`(?m)^main.fut:\d+:\d+: error: `+c.want).MatchString(diagnostics.Error()) {
				t.Errorf("%s: got %.300s\nwant %s", name, diagnostics.Error(), c.want)
			}
		})
		if t.Logf("%s: %.0f MiB", name, allocated/(1<<20)); allocated > 1<<30 {
			t.Errorf("%s: the refusal allocates %.0f MiB in all", name, allocated/(1<<20))
		}
	}
}

func TestALargeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.fut")
	if err := cmp.Or(os.WriteFile(path, nil, 0o644), os.Truncate(path, limits.FileBytes+1)); err != nil {
		t.Fatal(err)
	}
	var got string
	if allocated := allocatedBy(func() { got = Check(path, Options{}).Error() }); allocated > limits.FileBytes/4 ||
		!strings.Contains(got, "large.fut: a source file may have at most 64 MiB") {
		t.Errorf("got %s, for %.0f bytes", got, allocated)
	}
}

func TestAnImportCycleIsNamed(t *testing.T) {
	files := fstest.MapFS{"a.fut": {Data: []byte(`import "lib/b"`)}, "lib/b.fut": {Data: []byte("\n" + `open import "../lib/../a"`)}}
	const want = "lib/b.fut:2:6: error: the imports form a cycle: a.fut -> lib/b.fut -> a.fut"
	if got := Check("a.fut", Options{FS: files}).Error(); !strings.HasPrefix(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// The driver's tests do the same for programs that are hard on the passes.
func TestTheFrontEndGrowsLinearly(t *testing.T) {
	for name, s := range map[string]struct{ first, each, last string }{
		"operators": {"def main (x: i32) = x", " + x", ""},
		"elements":  {"def main (i: i64) = [", "@i32, ", "][i]"},
		"tuple":     {"def main (x: i32) = (x", ", x", ").1"},
		"record":    {"def main ({", "f@: []i32,", "}) = f0"},
		"cases":     {"def main (x: i32) : i32 = match x", " case @ -> @", " case _ -> 0"},
		"pipes":     {"def main (x: []i32) = x", " |> map (+ @)", ""},
		"modules":   {"", "module m@ = {def x = @i32} open m@\n", "def main = x"},
		"warnings":  {`def main = let _ = "é"`, " let x@ = 1", " in 1i32"},
		"comments":  {"", "-- | é\r", "def main = 1i32"},
	} {
		cost := func(length int) float64 {
			parts := []string{s.first}
			for i := range length {
				parts = append(parts, strings.ReplaceAll(s.each, "@", fmt.Sprint(i)))
			}
			text := strings.Join(parts, "") + s.last
			return allocatedBy(func() {
				if program, diagnostics := Compile("main.fut", mainFile(text)); diagnostics.Error() != "" && program == nil {
					t.Fatalf("%s: %.300s", name, diagnostics.Error())
				}
			})
		}
		if ratio := cost(990) / cost(99); ratio > 15 {
			t.Errorf("%s: ten times the program allocates %.1f times as much", name, ratio)
		}
	}
}

// Each size in such a chain holds the one before several times over, in the types of its parts.
func TestSizesThatCallFunctionsStayShared(t *testing.T) {
	for _, step := range []string{"drop (first (> 0) xs) xs", "xs[xs[0]:]", "take (if null xs then 0 else -xs[0]) xs"} {
		text := "def first p xs = loop i = 0 while i < length xs && !p xs[i] do i + 1\ndef main (xs: []i64) =" +
			strings.Repeat(" let xs = "+step, 30) + " in i64.sum xs"
		cost := allocatedBy(func() {
			if program, diagnostics := Compile("main.fut", mainFile(text)); program == nil {
				t.Fatal(diagnostics.Error())
			}
		})
		if cost > 64<<20 {
			t.Errorf("%s: 30 steps allocate %.0f bytes", step, cost)
		}
	}
}

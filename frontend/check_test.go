package frontend

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/check"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A marker is a comment under a line that points at where a diagnostic starts.
// Its pattern must match the message, a note or the hint. Markers may be stacked.
//
//	def f (x: i32) : bool = x
//	--                      ^ error: `i32`, but `bool`
var marker = regexp.MustCompile(`^(--\s*)\^ (error|warning): (.*)$`)

// An "-- entry: NAME : TYPE" comment gives the type of an entry point after linking.
var entryComment = regexp.MustCompile(`(?m)^-- entry: (\S+) : (.*)$`)

type expectation struct {
	line, column int
	severity     string
	pattern      *regexp.Regexp
}

func expectations(text string) (list []expectation) {
	code := 0
	for i, line := range strings.Split(text, "\n") {
		if m := marker.FindStringSubmatch(line); m != nil {
			list = append(list, expectation{code, len(m[1]) + 1, m[2], regexp.MustCompile(m[3])})
		} else {
			code = i + 1
		}
	}
	return list
}

func (e expectation) matches(d *diag.Diagnostic) bool {
	line, column := d.Span.File.LineColumn(d.Span.Start)
	text := d.Message + "\n" + d.Hint
	for _, note := range d.Notes {
		text += "\n" + note.Message
	}
	return line == e.line && column == e.column && d.Severity.String() == e.severity && e.pattern.MatchString(text)
}

// TestTypeChecking expects exactly the marked errors in each file, and at least
// the marked warnings. A file without errors must also link soundly.
func TestTypeChecking(t *testing.T) {
	paths, err := filepath.Glob("testdata/check/*.fut")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			wanted := expectations(string(text))
			program, diagnostics := load(path, Options{})
			for _, d := range diagnostics {
				if i := slices.IndexFunc(wanted, func(e expectation) bool { return e.matches(d) }); i >= 0 {
					wanted = slices.Delete(wanted, i, i+1)
				} else if d.Severity == diag.Error {
					t.Errorf("unexpected: %v", diag.List{d})
				}
			}
			for _, e := range wanted {
				t.Errorf("%s:%d:%d: missing %s: %s", path, e.line, e.column, e.severity, e.pattern)
			}
			if program != nil {
				checkLinked(t, program, string(text))
			}
		})
	}
}

func checkLinked(t *testing.T, program *typed.Program, text string) {
	t.Helper()
	for _, fault := range verifyLinked(program) {
		t.Error(fault)
	}
	types := map[string]string{}
	invented := regexp.MustCompile(`\w+#\d+`)
	for _, entry := range program.Entries {
		types[entry.Name] = strings.ReplaceAll(invented.ReplaceAllString(typed.TypeString(entry.Def.Binding.Type), "_"), "*[", "[")
	}
	for _, m := range entryComment.FindAllStringSubmatch(text, -1) {
		if types[m[1]] != m[2] {
			t.Errorf("%s has type %s, want %s", m[1], types[m[1]], m[2])
		}
	}
}

func files(namesAndTexts ...string) fs.FS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func TestImports(t *testing.T) {
	const library = "module m : { type t val x : t val get : t -> i32 } = { type t = i32 def x = 1i32 def get (x: t) = x }"
	for _, test := range []struct {
		name  string
		fs    fs.FS
		error string
	}{
		{"a file is one module under all its names", files(
			"app/main.fut", `module a = import "../lib/m" module b = import "again" def main = a.m.get b.m.x`,
			"app/again.fut", `open import "./../lib/m"`,
			"lib/m.fut", library), ""},
		{"the prelude by name", files("app/main.fut", `module s = import "/prelude/soacs" def main (xs: []i32) = s.map (+ 1) xs`), ""},
		{"an imported entry is only a function", files("app/main.fut", `import "a" def main = f 1i32`, "app/a.fut", "entry f x = x"), ""},
		{"an import is not passed on", files("app/main.fut", `import "a" def main = x`, "app/a.fut", `import "b"`, "app/b.fut", "def x = true"), "unknown name `x`"},
		{"a cycle", files("app/main.fut", `import "a"`, "app/a.fut", `import "b"`, "app/b.fut", `import "a"`), "cycle: app/a.fut -> app/b.fut -> app/a.fut"},
		{"a missing import", files("app/main.fut", `import "gone"`), "app/main.fut:1:1: error: cannot read app/gone.fut"},
		{"a missing program", files(), "cannot read app/main.fut"},
		{"an error in an import", files("app/main.fut", `import "a" def main = x`, "app/a.fut", "def x : bool = 1i32"), "app/a.fut:1:16: error"},
	} {
		t.Run(test.name, func(t *testing.T) {
			diagnostics := Check("app/main.fut", Options{FS: test.fs})
			if test.error == "" && len(diagnostics) > 0 || test.error != "" && (len(diagnostics) != 1 || !strings.Contains(diagnostics.Error(), test.error)) {
				t.Errorf("got %q, want %q", diagnostics.Error(), test.error)
			}
		})
	}
}

// The prelude is otherwise checked only as far as a program uses it.
func TestWholePrelude(t *testing.T) {
	input, diagnostics := readProgram("main.fut", Options{FS: files("main.fut", "")})
	input.Eager = true
	if diagnostics = append(diagnostics, check.Program(input).Diagnostics...); len(diagnostics) > 0 {
		t.Error(diagnostics)
	}
}

func TestLinkingCopiesOnlyWhatIsReached(t *testing.T) {
	program, diagnostics := load("main.fut", Options{FS: files("main.fut", `
		module twice (P: { type t val step : t -> t }) = { def run x = P.step (P.step x) def unused x = P.step x }
		module a = twice { type t = i32 def step (x: t) = x + 1 }
		module b = twice { type t = bool def step (x: t) = !x }
		entry main x y = (a.run x, a.run x, b.run y)`)})
	if program == nil {
		t.Fatal(diagnostics)
	}
	var got []string
	for _, def := range program.Defs {
		got = append(got, def.Binding.Name+" : "+typed.TypeString(def.Binding.Type))
	}
	want := []string{"step : i32 -> i32", "run : i32 -> i32", "step : bool -> bool", "run : bool -> bool", "main : i32 -> bool -> (i32, i32, bool)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConstructorLimit(t *testing.T) {
	text := "type t = #c0"
	for i := 1; i <= 256; i++ {
		if i == 256 && Check("main.fut", Options{FS: files("main.fut", text)}).HasErrors() {
			t.Error("256 constructors are refused")
		}
		text += " | #c" + strconv.Itoa(i)
	}
	if !Check("main.fut", Options{FS: files("main.fut", text)}).HasErrors() {
		t.Error("257 constructors are accepted")
	}
}

// A size that grows with each let must become unknown before it becomes costly.
func TestLongChainOfSizes(t *testing.T) {
	for _, text := range []string{
		"def main (n: i64) =\n" + strings.Repeat("let n = n + n\n", 200) + "in iota n",
		"def main (xs: []i32) =\n" + strings.Repeat("let xs = map (+ 1) xs[1:]\n", 200) + "in xs",
	} {
		program, diagnostics := load("main.fut", Options{FS: files("main.fut", text)})
		if program == nil {
			t.Fatal(diagnostics)
		}
		if len(program.Entries[0].Def.Result.Exists) != 1 {
			t.Errorf("the result has no unknown size: %.40s", text)
		}
	}
}

func BenchmarkCheckOneLine(b *testing.B) {
	opts := Options{FS: files("main.fut", "def main (xs: []f32) = f32.sum (map (* 2) xs)")}
	b.ReportAllocs()
	for b.Loop() {
		if diagnostics := Check("main.fut", opts); len(diagnostics) > 0 {
			b.Fatal(diagnostics)
		}
	}
}

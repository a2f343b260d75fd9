package irgen

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func generated(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*_gen.go"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no generated files in %s (%v)", dir, err)
	}
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = read(t, path)
	}
	return files
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	for schema, target := range map[string]string{"schema/array": "../ir", "schema/imperative": "../ir/imp"} {
		dir := t.TempDir()
		if err := Generate(schema, dir); err != nil {
			t.Fatal(err)
		}
		want, have := generated(t, dir), generated(t, target)
		if len(have) != len(want) {
			t.Errorf("%s has %d generated files, not %d: run make generate", target, len(have), len(want))
		}
		for name := range want {
			if have[name] != want[name] {
				t.Errorf("%s/%s is stale: run make generate", target, name)
			}
		}
	}
}

// toyWith returns a copy of the toy schema with one more file.
func toyWith(t *testing.T, source string) string {
	dir := t.TempDir()
	write(t, dir, "schema.go", read(t, "testdata/toy/schema.go"))
	write(t, dir, "more.go", source)
	return dir
}

func TestANewNodeNeedsNoHandWrittenCode(t *testing.T) {
	out := t.TempDir()
	if err := Generate(toyWith(t, read(t, "testdata/let.go.txt")), out); err != nil {
		t.Fatal(err)
	}
	write(t, out, "go.mod", "module toy\n\ngo 1.26\n")
	write(t, out, "let_test.go", read(t, "testdata/let_test.go.txt"))
	test := exec.Command("go", "test", "-v", ".")
	test.Dir, test.Env = out, append(os.Environ(), "GOWORK=off")
	output, err := test.CombinedOutput()
	if passed := strings.Count(string(output), "--- PASS"); err != nil || passed != 6 {
		t.Errorf("%d of 6 tests of the generated code passed (%v):\n%s", passed, err, output)
	}
}

func TestSchemaMistakesHavePositions(t *testing.T) {
	for source, want := range map[string]string{
		"type A struct{ X Missing }":                   "more.go:2:18: undefined: Missing",
		"type A struct{ X map[int]int }":               "more.go:2:16: a field cannot have type map[int]int",
		"//ir:variant Num\ntype A struct{}":            "more.go:2:1: Num is not an interface",
		"//ir:stage Never\ntype A struct{}":            "more.go:2:1: Never is not a constant of the Stage enum",
		"//ir:varient Exp\ntype A struct{}":            "more.go:2:1: unknown or misplaced directive //ir:varient Exp",
		"type A struct{ X int `ir:\"deaf\"` }":         `more.go:2:22: unknown tag option "deaf"`,
		"type A interface{}":                           "more.go:2:6: A has no variants",
		"type A struct{ X Num }":                       "Num is held both by pointer and by value",
		"type A uint8\n\nconst B A = 3":                "more.go:4:7: the constants of A must count from zero",
		"//ir:atom\ntype A struct{}\ntype B struct{A}": "a field needs a name",
	} {
		out := t.TempDir()
		write(t, out, "old_gen.go", "kept")
		if err := Generate(toyWith(t, "package toy\n"+source), out); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
		if read(t, filepath.Join(out, "old_gen.go")) != "kept" {
			t.Errorf("%s: the old code is gone", source)
		}
	}
}

package driver

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever of these is not kept as data shows as INJECTED outside of a string or a comment.
const (
	awkwardFile    = "a \"b\" 'c' `d` \\ {} %s <b>INJECTED\n#error INJECTED\n*.fut"
	awkwardProgram = `
-- | */ INJECTED </style><script>INJECTED</script> ` + "`" + `
-- go:generate INJECTED
type struct = {func: i32, go': i32}
#[noinline] def barrier (global: i32) (uint: i32) = global / uint
#[noinline] def (+/*) (float: i32) (int': i32) = float + int'
entry kernel [goto] (func: [goto]i32) (x': i32) (get_local_id: i64) =
  map (\void -> assert (x' < 7 || null "*/ \" <b>INJECTED {} %s \n") (barrier void x' +/* func[get_local_id])) func
entry select (range: struct) (nil: i32) (ctx: i32) (err: i32) = range.func + nil + ctx + err
`
)

func TestNamesStayData(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, awkwardFile), []byte(awkwardProgram), 0o644); err != nil {
		t.Fatal(err)
	}
	run := func(input, name string, args ...string) string {
		command := exec.Command(name, args...)
		command.Dir, command.Stdin = folder, strings.NewReader(input)
		out, _ := command.CombinedOutput()
		return string(out)
	}
	written := func(pattern string, args ...string) (paths []string) {
		out := run("", "futhgo", append(args, awkwardFile)...)
		if paths, _ = filepath.Glob(filepath.Join(folder, pattern)); paths == nil {
			t.Fatalf("%v wrote no %s: %s", args, pattern, out)
		}
		return paths
	}
	contents := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}

	for _, api := range []string{"vulkan", "opencl"} {
		written(api, api, "-o", api)
		if got := run("[4, 6] 2 1", "./"+api, "-e", "kernel"); got != "[8i32, 9i32]\n" {
			t.Errorf("%s: got %s", api, got)
		}
		if got := run("[4, 6] 7 1", "./"+api, "-e", "kernel"); !strings.Contains(got, `"*/ \" <b>INJECTED {} %s \n"`) || !strings.Contains(got, "at "+awkwardFile+":8:") {
			t.Errorf("%s: a failure reads %s", api, got)
		}
	}
	for _, path := range written("kernels/*", "compile", "--emit", "kernels", "-o", "kernels") {
		if strings.Contains(contents(path), "INJECTED") {
			t.Errorf("%s holds text from the source", path)
		}
	}
	page := contents(written("page.html", "explain", "--html", "page.html")[0])
	if strings.Contains(page, "<script") || strings.Contains(page, "<b>INJECTED") || !strings.Contains(page, "&lt;b&gt;INJECTED") {
		t.Errorf("the page does not escape the source:\n%s", page)
	}
	for _, path := range written("lib/*.go", "compile", "--library", "-o", "lib") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && strings.Contains(name.Name, "INJECTED") {
				t.Errorf("%s has the identifier %s", path, name.Name)
			}
			return true
		})
		if strings.Contains(contents(path), "\n//go:generate") {
			t.Errorf("%s has a directive from the source", path)
		}
	}
}

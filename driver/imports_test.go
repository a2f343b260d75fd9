package driver

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport lists for each module the others that it may use, in its tests too.
var mayImport = map[string][]string{
	"irgen":          {},
	"ir":             {},
	"frontend":       {"ir"},
	"analysis":       {"ir"},
	"transform":      {"ir", "analysis"},
	"backend":        {"ir"},
	"backend/golang": {"ir", "backend"},
	"backend/vulkan": {"ir", "backend"},
	"backend/opencl": {"ir", "backend"},
	"host":           {"ir", "backend"},
	"driver":         {"ir", "frontend", "analysis", "transform", "backend", "backend/vulkan", "backend/opencl", "backend/golang", "host"},
	"tools":          {"irgen", "ir", "frontend", "analysis", "transform", "backend", "backend/vulkan", "backend/opencl", "backend/golang", "host", "driver"},
	"examples":       {"driver"},
}

func moduleOf(folder string) string {
	for folder != "." && mayImport[folder] == nil {
		folder = path.Dir(folder)
	}
	return folder
}

func TestModulesImportOnlyWhatTheyMay(t *testing.T) {
	root, imports := os.DirFS(".."), 0
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.Name() == "go.mod" && mayImport[path.Dir(file)] == nil:
			t.Errorf("the table lacks the module %s", path.Dir(file))
		case path.Ext(file) == ".go":
			parsed, err := parser.ParseFile(token.NewFileSet(), path.Join("..", file), nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range parsed.Imports {
				name, _ := strconv.Unquote(spec.Path.Value)
				folder, ours := strings.CutPrefix(name, "github.com/futhgo/futhgo/")
				if from, to := moduleOf(path.Dir(file)), moduleOf(folder); ours && from != to {
					if imports++; !slices.Contains(mayImport[from], to) {
						t.Errorf("%s imports %s, but %s may use only %v", file, folder, from, mayImport[from])
					}
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Errorf("looked at %d imports: %v", imports, err)
	}
}

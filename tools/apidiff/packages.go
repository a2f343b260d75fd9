package main

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
)

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// publicPackages returns, by path, the stable packages of a workspace: those of the module
// driver that another module can import. The other modules may change in any release.
func publicPackages(tree string) (map[string]*types.Package, error) {
	listed, err := output(tree, "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./driver/...")
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(strings.Fields(listed), isInternal)
	listed, err = output(tree, append([]string{"go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	for line := range strings.SplitSeq(listed, "\n") {
		path, file, _ := strings.Cut(line, " ")
		compiled[path] = file
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	packages := map[string]*types.Package{}
	for _, path := range paths {
		p, err := reader.Import(path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(p.Scope().Names(), token.IsExported) {
			packages[path] = p
		}
	}
	return packages, nil
}

package main

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

const ours = "github.com/futhgo/futhgo/"

// What is exported can never be taken back, so it names no type that may change, and each
// struct has an unexported field, which rules out the literals without keys that a new field
// would break.
func TestThePublicPackagesCanGrow(t *testing.T) {
	packages, err := publicPackages("../..")
	if err != nil {
		t.Fatal(err)
	}
	if paths := slices.Sorted(maps.Keys(packages)); !slices.Equal(paths, []string{ours + "driver", ours + "driver/futhark"}) {
		t.Errorf("the stable packages are %v", paths)
	}
	again, err := publicPackages("../..")
	if err != nil {
		t.Fatal(err)
	}
	for path, p := range packages {
		if changes := apidiff.Changes(p, again[path]).Changes; len(changes) > 0 {
			t.Errorf("%s differs from itself: %v", path, changes)
		}
	}
	inspect := func(object types.Object, spelt types.Type) {
		types.TypeString(spelt, func(p *types.Package) string {
			if object.Exported() && strings.HasPrefix(p.Path(), ours) && packages[p.Path()] == nil {
				t.Errorf("%v shows a type of %s", object, p.Path())
			}
			return ""
		})
	}
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			object := p.Scope().Lookup(name)
			inspect(object, types.Unalias(object.Type()))
			if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
				continue
			}
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				inspect(method.Obj(), method.Type())
			}
			structure, ok := object.Type().Underlying().(*types.Struct)
			if !ok {
				inspect(object, object.Type().Underlying())
				continue
			}
			canGrow := name == "Position" // which is complete, and serves as a key
			for field := range structure.Fields() {
				inspect(field, field.Type())
				canGrow = canGrow || !field.Exported()
			}
			if !canGrow {
				t.Errorf("%s.%s needs an unexported field", p.Name(), name)
			}
		}
	}
}

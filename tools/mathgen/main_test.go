package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	folder := filepath.Join("..", "..", library)
	want, err := generate(folder)
	if err != nil {
		t.Fatal(err)
	}
	paths, err := generated(folder)
	if err != nil {
		t.Fatal(err)
	}
	if names := slices.Sorted(maps.Keys(want)); !slices.Equal(paths, names) {
		t.Fatalf("the files are %v, want %v; run `make generate`", paths, names)
	}
	for _, path := range paths {
		if text, err := os.ReadFile(path); err != nil || string(text) != want[path] {
			t.Errorf("%s is stale; run `make generate`", path)
		}
	}
}

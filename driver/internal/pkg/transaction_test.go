package pkg

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// A countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// treeOf has the text of each file, and "/" for each folder.
func treeOf(t *testing.T, folder string) map[string]string {
	tree, files := map[string]string{}, os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if tree[name] = "/"; err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(files, name)
			tree[name] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestAnInterruptAtAnyStepLeavesTheFolderAsItWas(t *testing.T) {
	folder, old := t.TempDir(), fstest.MapFS{}
	removed := []string{"changed", "file", "folder/deep/a", "gone/b"}
	for _, name := range append(removed, "kept") {
		old[name] = &fstest.MapFile{Data: []byte(name)}
	}
	if err := os.CopyFS(folder, old); err != nil {
		t.Fatal(err)
	}
	before := treeOf(t, folder)
	added := map[string][]byte{"changed": []byte("1"), "file/c": []byte("2"), "folder": []byte("3")}
	for steps := 0; ; steps++ {
		change, err := begin(folder)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := begin(folder); err == nil || !strings.Contains(err.Error(), "another sync") {
			t.Fatalf("a second transaction got %v", err)
		}
		err = change.end(change.replace(&countdown{t.Context(), steps}, removed, added))
		if err == nil && steps > len(removed) {
			break
		}
		if after := treeOf(t, folder); !errors.Is(err, context.Canceled) || !maps.Equal(after, before) {
			t.Fatalf("after %d steps: %v, and left %v", steps, err, after)
		}
	}
	want := map[string]string{".": "/", "changed": "1", "file": "/", "file/c": "2", "folder": "3", "kept": "kept"}
	if after := treeOf(t, folder); !maps.Equal(after, want) {
		t.Errorf("got %v, want %v", after, want)
	}
}

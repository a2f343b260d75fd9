package unused_test

import (
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend"
)

// The warnings themselves are tested in the front end's testdata/check/unused.fut.
func TestQuietUses(t *testing.T) {
	for name, text := range map[string]string{
		"an underscore":       "def f (_x: i32) = true",
		"a parameter's size":  "def f (n: i64) (xs: [n]bool) = xs[0]",
		"a result's size":     "def f (n: i64) : [n]bool = rep true",
		"a coercion":          "def f (n: i64) (xs: []bool) = (xs :> [n + 1]bool)[0]",
		"a loop's start":      "def f (x: i32) = loop x for i < 2i32 do x + 1",
		"a record's field":    "def f (x: i32) = {x}",
		"a section's operand": "def f (x: i32) = (+ x)",
	} {
		files := fstest.MapFS{"main.fut": {Data: []byte(text)}}
		if warnings := frontend.Check("main.fut", frontend.Options{FS: files}); len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
	}
}

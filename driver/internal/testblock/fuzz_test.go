package testblock

import (
	"reflect"
	"strings"
	"testing"
)

// FuzzTestBlock also checks that the kind of line end makes no difference.
func FuzzTestBlock(f *testing.F) {
	f.Add("-- ==\n-- tags { a b }\n-- entry: f g\n-- \"name\" compiled input { [1,\n-- 2] } output @ x.out\n-- input @ y auto output\n")
	f.Add("-- Title\n-- ==\n-- error: a.*b\n-- warning: c\n-- structure gpu { If 1 }\n-- property: p\n-- input {} error: (\n")
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := Parse(text)
		if strings.Contains(text, "\r") {
			return
		}
		for _, end := range []string{"\r\n", "\r"} {
			other, otherErr := Parse(strings.ReplaceAll(text, "\n", end))
			if !reflect.DeepEqual(other, spec) || !reflect.DeepEqual(otherErr, err) {
				t.Errorf("with %q: got %+v, %v; want %+v, %v", end, other, otherErr, spec, err)
			}
		}
	})
}

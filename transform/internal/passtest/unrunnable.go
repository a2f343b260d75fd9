package passtest

import (
	"testing"

	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/transform"
)

// RunUnrunnable is Run for inputs that cannot be interpreted until the first pass has
// run. Only the passes after it are held to keeping the meaning.
func RunUnrunnable(t *testing.T, pattern string, first transform.Pass, rest ...transform.Pass) {
	runFiles(t, pattern, func(t *testing.T, input string) string {
		ctx := transform.Context{Verify: check.Program}
		prog, err := ctx.Run([]transform.Pass{first}, Parse(t, input, first.From))
		if err != nil {
			t.Fatal(err)
		}
		return show(Compare(t, prog, rest...))
	})
}

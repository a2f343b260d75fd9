package prelude_test

import (
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/frontend/internal/prelude"
)

// As the prelude these files skip the checks of consumption, coverage and unused names.
func TestFilesPassAsUserCode(t *testing.T) {
	for _, name := range []string{"prelude", "functional", "zip", "array", "soacs", "math", "ad"} {
		text, ok := prelude.Source(name)
		if !ok {
			t.Fatalf("there is no %s.fut", name)
		}
		files := fstest.MapFS{"main.fut": {Data: []byte(text)}}
		if problems := frontend.Check("main.fut", frontend.Options{FS: files}); len(problems) > 0 {
			t.Errorf("%s.fut: %v", name, problems)
		}
	}
}

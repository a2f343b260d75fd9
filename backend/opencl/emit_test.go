package opencl

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/futhgo/futhgo/backend/contract"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func TestSnapshots(t *testing.T) {
	for _, kernel := range contract.Samples(t, New().Generic()) {
		got, extension := New().Emit(kernel)
		golden := filepath.Join("testdata", kernel.Kernel.Name+extension)
		if *update {
			must(t, os.WriteFile(golden, got, 0o644))
		}
		if want, err := os.ReadFile(golden); err != nil || string(got) != string(want) {
			t.Errorf("the source is not %s (%v):\n%s", golden, err, got)
		}
	}
}

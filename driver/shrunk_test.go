package driver

import (
	"testing"

	"github.com/futhgo/futhgo/host"
)

// TestShrunkPrograms keeps what the random programs have found in the passes.
func TestShrunkPrograms(t *testing.T) {
	t.Parallel()
	for _, prefer := range preferences {
		testPrograms(t, []string{"testdata/shrunk"}, prefer, nil, "--backend", "interp", "--after", "expand")
	}
}

func TestNarrowScanUnderOclgrind(t *testing.T) {
	t.Parallel()
	testPrograms(t, []string{"testdata/shrunk/narrow_scan.fut"}, host.PreferFlat, oclgrindEnvironment(t), "--backend", "opencl", "--default-group-size", "4")
}

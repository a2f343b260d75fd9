package driver

import "testing"

// TestShrunkPrograms keeps what the random programs have found in the passes.
func TestShrunkPrograms(t *testing.T) {
	t.Parallel()
	for _, prefer := range preferences {
		testPrograms(t, []string{"testdata/shrunk"}, prefer, nil, "--backend", "interp", "--after", "expand", "--verify")
	}
}

package driver

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

// TestBenchmarks interprets each benchmark's tiny case. `make bench` checks them on devices.
func TestBenchmarks(t *testing.T) {
	paths, err := tester.Find([]string{"../benchmarks"})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d benchmarks: %v", len(paths), err)
	}
	for _, path := range paths {
		result := tester.Open(path, tester.Options{}).Run(machine.Target{Backend: machine.Interp})
		if result.Passed == 0 || len(result.Failures) > 0 {
			t.Errorf("%s passed %d cases\n%s", path, result.Passed, strings.Join(result.Failures, "\n"))
		}
	}
}

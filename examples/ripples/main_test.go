package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/futhark"
)

func TestARunCanGoOnWithTheOtherAPI(t *testing.T) {
	run := func(backend string, frames int64, statePath string) string {
		var out strings.Builder
		if err := (simulation{futhark.Options{Backend: backend}, 64, frames, statePath}).run(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	path := filepath.Join(t.TempDir(), "pond.bin")
	whole, halves := run("vulkan", 2, ""), run("vulkan", 1, path)+run("opencl", 1, path)
	// The drop is a Gaussian whose integral is pi/400.
	if whole != halves || !strings.Contains(whole, "step 100: mean height 0.0079") {
		t.Errorf("in one run:\n%sin two:\n%s", whole, halves)
	}
}

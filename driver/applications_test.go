package driver

import (
	"path/filepath"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
)

func applications(tb testing.TB) []string {
	paths, err := filepath.Glob("../applications/*.fut")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no applications: %v", err)
	}
	return paths
}

// TestApplications is apart from the other programs because their kernels take long to build.
func TestApplications(t *testing.T) {
	t.Parallel()
	for _, prefer := range preferences {
		testPrograms(t, applications(t), prefer, nil, "--backend", "interp", "--after", "expand")
	}
	testPrograms(t, applications(t), host.PreferOuter, nil, "--backend", "vulkan")
}

func BenchmarkCompileApplications(b *testing.B) {
	for _, path := range applications(b) {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				program, _, err := pipeline.Load(path, pipeline.Options{})
				if err == nil {
					_, err = pipeline.Compile(program, pipeline.Options{})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/host"
)

// TestStrictDevices is a taste of each mode of tools/strict.sh, which runs all programs.
func TestStrictDevices(t *testing.T) {
	const withoutDoubles = "testdata/without_f64.fut"
	for _, c := range []struct{ backend, settings, program string }{
		{"vulkan", "FUTHGO_VULKAN_MINIMAL=1 FUTHGO_WITHOUT=f64 FUTHGO_VULKAN_STAGING=1 GOGC=1", withoutDoubles},
		{"vulkan", "FUTHGO_WITHOUT=i8", withoutDoubles},
		{"vulkan", "FUTHGO_WITHOUT=i16", withoutDoubles},
		{"vulkan", "FUTHGO_STRATEGIES=gpu FUTHGO_SUBGROUPS=0 FUTHGO_WITHOUT=atomics64,float-atomics", subgroupProgram},
		{"opencl", "FUTHGO_STRATEGIES=gpu FUTHGO_WITHOUT=f64,atomics64,large-groups GOGC=1", withoutDoubles},
	} {
		t.Run(c.backend+"/"+c.settings, func(t *testing.T) {
			t.Parallel()
			environment := append(strings.Fields(c.settings), "FUTHGO_VULKAN_VALIDATE=1")
			testPrograms(t, []string{c.program}, host.PreferFlat, environment, "--backend", c.backend)
		})
	}
}

func TestAMissingFeatureIsNamedWithItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "roots.fut")
	if err := os.WriteFile(path, []byte("def main (xs: []f32) =\n  map (\\x -> f32.f64 (f64.sqrt (f64.f32 x))) xs\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, backend := range []string{"vulkan", "opencl"} {
		command := exec.Command("futhgo", "run", "--backend", backend, path)
		command.Env, command.Stdin = append(os.Environ(), "FUTHGO_WITHOUT=f64"), strings.NewReader("[4]")
		out, err := command.CombinedOutput()
		if err == nil || !strings.Contains(string(out), "roots.fut:2:3: ") || !strings.Contains(string(out), "needs 64-bit floats (f64)") {
			t.Errorf("%s: %v\n%s", backend, err, out)
		}
	}
}

package vulkan

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// throughTool pipes a kernel's module through a program of SPIRV-Tools.
func throughTool(kernel *backend.Specialised, tool string, args ...string) (string, error) {
	module, _, err := New().Emit(kernel)
	if err != nil {
		return "", err
	}
	command := exec.Command(tool, append(args, "-")...)
	command.Stdin = bytes.NewReader(module)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s on kernel %s: %w\n%s", tool, kernel.Kernel.Name, err, output)
	}
	return string(output), nil
}

func validate(kernel *backend.Specialised) error {
	_, err := throughTool(kernel, "spirv-val", "--target-env", "vulkan1.2")
	return err
}

func TestSnapshots(t *testing.T) {
	for _, kernel := range contract.Samples(t, New().Generic()) {
		t.Run(kernel.Kernel.Name, func(t *testing.T) {
			if err := validate(kernel); err != nil {
				t.Fatal(err)
			}
			got, err := throughTool(kernel, "spirv-dis", "--no-header", "--no-indent", "--no-color")
			if err != nil {
				t.Fatal(err)
			}
			golden := filepath.Join("testdata", kernel.Kernel.Name+".spvasm")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(golden); err != nil || got != string(want) {
				t.Errorf("the module is not %s (%v):\n%s", golden, err, got)
			}
			// No software driver would notice if these were missing.
			if coherent := strings.Contains(got, "Coherent"); coherent != (kernel.Kernel.Name == "locks") {
				t.Errorf("coherent accesses: %v", coherent)
			}
		})
	}
}

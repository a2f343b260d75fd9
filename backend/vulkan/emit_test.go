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
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// throughTool pipes a kernel's module through a program of SPIRV-Tools.
func throughTool(kernel *backend.Specialised, module []byte, tool string, args ...string) (string, error) {
	command := exec.Command(tool, append(args, "-")...)
	command.Stdin = bytes.NewReader(module)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s on kernel %s: %w\n%s", tool, kernel.Kernel.Name, err, output)
	}
	return string(output), nil
}

// validate checks the generic module and, since the driver at hand may not have
// that extension, the one whose arena is laid out.
func validate(kernel *backend.Specialised) error {
	generic, _, err := New().Emit(kernel)
	modules := [][]byte{generic}
	if kernel.ArenaBytes() > 0 {
		words, _ := emit.Kernel(kernel, emit.Options{SharedLayout: true})
		modules = append(modules, spirv.Bytes(words))
	}
	for _, module := range modules {
		if err == nil {
			_, err = throughTool(kernel, module, "spirv-val", "--target-env", "vulkan1.2")
		}
	}
	return err
}

func TestSnapshots(t *testing.T) {
	for _, kernel := range contract.Samples(t, New().Generic()) {
		t.Run(kernel.Kernel.Name, func(t *testing.T) {
			if err := validate(kernel); err != nil {
				t.Fatal(err)
			}
			module, _, err := New().Emit(kernel)
			if err != nil {
				t.Fatal(err)
			}
			got, err := throughTool(kernel, module, "spirv-dis", "--no-header", "--no-indent", "--no-color")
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

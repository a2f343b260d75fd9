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
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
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

func validate(kernel *backend.Specialised) error {
	module, _ := New().Emit(kernel)
	_, err := throughTool(kernel, module, "spirv-val", "--target-env", "vulkan1.2")
	return err
}

// The driver at hand may not have the extension that this form of the arena needs.
func TestAnArenaOfMixedSizesIsLaidOut(t *testing.T) {
	var b build.Builder
	b.ArenaBytes = build.Int(64)
	for _, typ := range []prim.Type{prim.U8, prim.I16, prim.F32, prim.F64} {
		b.Store(b.Carve("part", typ, build.Int(8)).At(build.LocalID()), b.Load(b.Shared("outside", typ, build.Int(3)).At(build.LocalID())))
	}
	info, kernel := New().Generic(), b.Kernel("mixed")
	info.Features.SharedLayout = true
	specialised, err := backend.Specialise(&imp.Program{}, kernel, info, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := validate(specialised); err != nil {
		t.Error(err)
	}
	if module, _ := New().Emit(specialised); !bytes.Contains(module, []byte("SPV_KHR_workgroup_memory_explicit_layout")) {
		t.Error("the module does not lay out its shared memory")
	}
}

func TestSnapshots(t *testing.T) {
	for _, kernel := range contract.Samples(t, New().Generic()) {
		t.Run(kernel.Kernel.Name, func(t *testing.T) {
			if err := validate(kernel); err != nil {
				t.Fatal(err)
			}
			module, _ := New().Emit(kernel)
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

func TestMetalGetsNoMarkAndNoFence(t *testing.T) {
	var b build.Builder
	x := b.Param("x", prim.F32, imp.Device).At(build.LocalID())
	b.Store(x, x.Value().Mul(x.Value()).Add(x.Value()))
	b.Fence()
	kernel, err := backend.Specialise(&imp.Program{}, b.Kernel("metal"), OnMetal(New().Generic()), 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	module, _ := New().Emit(kernel)
	text, err := throughTool(kernel, module, "spirv-dis")
	_, afterProduct, _ := strings.Cut(text, "OpFMul")
	beforeSum, _, _ := strings.Cut(afterProduct, "OpFAdd")
	if err != nil || strings.Contains(text, "NoContraction") || strings.Contains(text, "Barrier") || !strings.Contains(beforeSum, "OpBitwiseOr") {
		t.Errorf("%v\n%s", err, text)
	}
}

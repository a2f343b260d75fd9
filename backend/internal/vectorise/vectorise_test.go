package vectorise

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/prim"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestRewrites shows the form of the output, which the contract suite runs. A file has a kernel,
// a line of dashes and what the kernel becomes. One whose name starts with "keep" must stay as it is.
func TestRewrites(t *testing.T) {
	files, err := filepath.Glob("testdata/*.imp")
	if err != nil || len(files) == 0 {
		t.Fatal("no inputs: ", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			input, want, _ := strings.Cut(string(text), "---\n")
			prog, err := imp.Parse(input)
			if err != nil {
				t.Fatal(err)
			}
			before := imp.Print(prog)
			kernel, funs := Kernel(prog.Kernels[0], prog.DeviceFuns, 8)
			got := imp.Print(&imp.Program{Kernels: []*imp.Kernel{kernel}, DeviceFuns: funs})
			if imp.Print(prog) != before {
				t.Error("the input was changed")
			}
			anything := check.Device{HasType: func(prim.Type) bool { return true }, HasOp: func(prim.Op, prim.Type) bool { return true }}
			if err := check.Specialised(kernel, funs, anything); err != nil {
				t.Error(err)
			}
			if kept := got == before; kept != strings.HasPrefix(filepath.Base(file), "keep") {
				t.Fatalf("kept: %v\n%s", kept, got)
			} else if kept {
				return
			}
			if got += "\n"; *update {
				err = os.WriteFile(file, []byte(input+"---\n"+got), 0o644)
			} else if got != want {
				t.Errorf("got\n%s", got)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

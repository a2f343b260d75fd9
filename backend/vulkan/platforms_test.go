package vulkan

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestVulkanGoIsLinkedOnlyWhereItNeedsNoLibrary(t *testing.T) {
	for _, c := range []struct {
		system, processor, tags string
		linked                  bool
	}{
		{"linux", "arm64", "", true}, {"windows", "amd64", "", true}, {"darwin", "arm64", "futhgo_linkvulkan", true},
		{"darwin", "arm64", "", false}, {"android", "arm64", "", false}, {"freebsd", "amd64", "", false}, {"linux", "arm", "", false},
	} {
		list := exec.Command("go", "list", "-deps", "-tags", c.tags, ".")
		list.Env = append(os.Environ(), "CGO_ENABLED=1", "GOOS="+c.system, "GOARCH="+c.processor)
		output, err := list.CombinedOutput()
		if err != nil || strings.Contains(string(output), "vulkan-go") != c.linked {
			t.Errorf("%+v: %v\n%s", c, err, output)
		}
	}
}

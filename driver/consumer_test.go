package driver

import (
	"bytes"
	"debug/elf"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/golib"
)

// A workplace is a folder outside the checkout, in which commands run.
type workplace struct {
	testing.TB
	folder string
	env    []string
}

// newWorkplace has Go take futhgo's modules from the checkout, for the module that the test
// puts in the folder. A workspace does that, since unlike replace lines it shares the build
// cache with this test. The futhgo on the PATH is the test binary.
func newWorkplace(t testing.TB) workplace {
	root, err := filepath.Abs("..")
	w := workplace{TB: t, folder: t.TempDir()}
	w.check(err)
	workspace := filepath.Join(t.TempDir(), "go.work")
	text := strings.ReplaceAll(w.read(root+"/go.work"), "./", filepath.ToSlash(root)+"/") + "\nuse " + w.folder + "\n"
	w.check(os.WriteFile(workspace, []byte(text), 0o666))
	w.check(os.WriteFile(workspace+".sum", []byte(w.read(root+"/go.work.sum")), 0o666))
	w.env = append(os.Environ(), "GOWORK="+workspace, "CHECKOUT="+root)
	return w
}

func (w workplace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workplace) read(path string) string {
	w.Helper()
	text, err := os.ReadFile(path)
	w.check(err)
	return string(text)
}

func (w workplace) write(name, text string) {
	w.Helper()
	w.check(os.WriteFile(filepath.Join(w.folder, name), []byte(text), 0o666))
}

func (w workplace) try(script string) (string, error) {
	command := exec.CommandContext(w.Context(), "sh", "-ec", script)
	command.Dir, command.Env = w.folder, w.env
	output, err := command.CombinedOutput()
	return string(output), err
}

func (w workplace) run(script string) string {
	w.Helper()
	output, err := w.try(script)
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

// TestAVendoredConsumer builds from nothing but a vendor folder, with Vulkan and without any driver's backend.
func TestAVendoredConsumer(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/consumer")))
	w.write("go.mod", "module example.com/consumer\n\ngo 1.26.0\n\nrequire github.com/futhgo/futhgo/driver v0.2.0\n")
	// With -trimpath the build cache serves every folder alike.
	w.run(`go generate
		go mod edit $(go list -m -f '{{if ne .Path "example.com/consumer"}}-replace={{.Path}}={{.Dir}}{{end}}')
		cp "$CHECKOUT/driver/go.sum" .
		export GOWORK=off
		go list -mod=mod -deps >/dev/null
		go mod vendor
		export GOPROXY=off GOFLAGS='-mod=vendor -trimpath'
		go build -o consumer
		mkdir empty
		CGO_ENABLED=0 go build -tags futhgo_novulkan,futhgo_noopencl -o empty/static`)
	// With no cgo among its packages, the binary is the same where cgo is enabled.
	const listCgo = `GOWORK=off CGO_ENABLED=1 go list -mod=vendor -tags futhgo_novulkan,futhgo_noopencl -deps -f '{{if .CgoFiles}}{{.ImportPath}}{{end}}'`
	if packages := w.run(listCgo); packages != "" {
		t.Errorf("without the drivers' backends, these packages still use cgo:\n%s", packages)
	}

	want := w.read("testdata/consumer/want.txt")
	if got := w.run("./consumer vulkan"); got != "vulkan\n"+want {
		t.Errorf("on Vulkan it printed\n%s", got)
	}
	const notice = "futhgo: found no driver to use, so kernels run on goroutines, with the backend go\n"
	if got := w.run("cd empty && env -i ./static auto"); got != notice+"go\n"+want {
		t.Errorf("the static binary printed\n%s", got)
	}
	if got, err := w.try("empty/static opencl"); err == nil || !strings.Contains(got, "built with -tags futhgo_noopencl") {
		t.Errorf("asked for OpenCL, the static binary gave %v\n%s", err, got)
	}
	if runtime.GOOS == "linux" { // elsewhere every program links the system's library
		binary, err := elf.Open(filepath.Join(w.folder, "empty/static"))
		w.check(err)
		if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
			t.Error("the static binary asks for a dynamic linker")
		}
		w.check(binary.Close())
	}
}

var compilerPackage = regexp.MustCompile(`(?m)^(github.com/futhgo/futhgo/(frontend|analysis|transform|irgen|ir$|ir/(check|interp)|driver$|driver/internal/(pipeline|machine|golib))|.*(jennifer|urfave)|testing$).*`)

func TestAConsumerModule(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/consumer")))
	w.write("go.mod", "module example.com/consumer\n\ngo 1.26.0\n\nrequire github.com/futhgo/futhgo/driver v0.2.0\n")
	w.run("go generate && go build -o consumer && CGO_ENABLED=0 go build -o pure")

	for command, backend := range map[string]string{"./consumer vulkan": "vulkan", "./consumer opencl": "opencl", "./pure auto": "opencl", "./consumer go": "go"} {
		if got, want := w.run(command), backend+"\n"+w.read("testdata/consumer/want.txt"); got != want {
			t.Errorf("%s printed\n%s\nwant\n%s", command, got, want)
		}
	}
	for command, cause := range map[string]string{
		"./pure vulkan": "built without cgo",
		"VK_DRIVER_FILES=none VK_ICD_FILENAMES=none OCL_ICD_VENDORS=$PWD/kinds OCL_ICD_FILENAMES= ./consumer opencl": "no device can run the program",
	} {
		if got, err := w.try(command); err == nil || !strings.Contains(got, cause) {
			t.Errorf("%s: %v\n%s", command, err, got)
		}
	}

	if linked := w.run("go list -deps"); !strings.Contains(linked, "futhgo/host\n") || compilerPackage.MatchString(linked) {
		t.Errorf("the consumer links %q", compilerPackage.FindAllString(linked, -1))
	}
	api := []byte(w.read(filepath.Join(w.folder, "kinds", golib.APIFile)))
	if formatted, _ := format.Source(api); !bytes.Equal(formatted, api) || !bytes.Contains(api, []byte("\n// Multiplies `xs` by a factor.\n")) {
		t.Errorf("the package is not formatted, or lacks the source's comment:\n%s", api)
	}
}

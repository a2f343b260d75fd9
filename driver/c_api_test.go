package driver

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var cRuntime = sync.OnceValue(func() error {
	// Reading the folder tells Go's cache of test results that they depend on it.
	if _, err := os.ReadDir("cmd/libfuthgo"); err != nil {
		return err
	}
	if output, err := exec.Command("make", "-C", "..", "c-runtime").CombinedOutput(); err != nil {
		return fmt.Errorf("make c-runtime: %w\n%s", err, output)
	}
	return nil
})

// installCRuntime puts libfuthgo in the folder bin.
func (w workplace) installCRuntime() {
	w.check(cRuntime())
	w.run(`mkdir -p bin; cp "$CHECKOUT"/bin/libfuthgo.* bin`)
}

const (
	strictC   = "cc -std=c99 -pedantic -Wall -Wextra -Werror "
	linkFlags = ` -pthread -Lbin -lfuthgo -Wl,-rpath,"$PWD/bin"`
)

// withCLibrary returns a workplace that has the files of testdata/c, and prog.o.
func withCLibrary(t testing.TB) workplace {
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/c")))
	w.installCRuntime()
	w.run("futhgo compile --c-library prog.fut && " + strictC + "-c prog.c")
	return w
}

func TestTheCAPI(t *testing.T) {
	t.Parallel()
	w := withCLibrary(t)
	for _, command := range []string{"values %s", "misuse %s", "contexts %s", "soak %s 100000 500"} {
		name, _, _ := strings.Cut(command, " ")
		w.run(strictC + name + ".c prog.o -o " + name + linkFlags)
		for _, api := range []string{"vulkan", "opencl"} {
			if got, err := w.try("./" + fmt.Sprintf(command, api)); err != nil || got != "ok\n" {
				t.Errorf("%s on %s: %v\n%s", name, api, err, got)
			}
		}
	}
}

func TestFromAPackageToACProgram(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/c_project")))
	w.installCRuntime()
	w.env = append(w.env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(w.folder, "gitconfig"), "GIT_ALLOW_PROTOCOL=file")
	w.run(`git config --global "url.$PWD/hosted/.insteadOf" https://example.org/
		cd hosted/stats; git init -q; git add .; git -c user.name=test -c user.email=test@example.org commit -qm Start; git tag v1.0.0`)
	w.run("futhgo pkg add example.org/stats 1.0.0 && futhgo pkg sync")
	for _, api := range []string{"vulkan", "opencl"} {
		got := w.run("futhgo " + api + " --c-library spread.fut && " + strictC + "main.c spread.c" + linkFlags + " && ./a.out")
		if want := api + ": mean 5, deviation 2\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// TestTheManifest compares it with the parts in testdata/c/manifest.json, and with the header.
func TestTheManifest(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/c")))
	w.run("futhgo vulkan --c-library prog.fut")
	type manifest struct {
		Backend     string
		EntryPoints map[string]map[string]any `json:"entry_points"`
		Types       map[string]any
	}
	var got, want manifest
	text := w.read(filepath.Join(w.folder, "prog.json"))
	w.check(json.Unmarshal([]byte(text), &got))
	w.check(json.Unmarshal([]byte(w.read("testdata/c/manifest.json")), &want))
	compare := func(what string, got, want any) {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s is\n%v\nwant\n%v", what, got, want)
		}
	}
	compare("the backend", got.Backend, want.Backend)
	for name, entry := range want.EntryPoints {
		for key, value := range entry {
			compare(name+"'s "+key, got.EntryPoints[name][key], value)
		}
	}
	for name, described := range want.Types {
		compare(name, got.Types[name], described)
	}
	if params := fmt.Sprint(got.EntryPoints["rows"]["tuning_params"]); !strings.Contains(params, "rows.") || strings.Contains(params, "sum.") {
		t.Errorf("the tuning parameters of rows are %s", params)
	}

	names := func(text, pattern string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			if !strings.HasPrefix(match[1], "context_") && !strings.HasPrefix(match[1], "get_tuning_") {
				found = append(found, match[1])
			}
		}
		return slices.Sorted(slices.Values(found))
	}
	compare("the list of functions", names(text, `"futhark_(\w+)"`), names(w.read(filepath.Join(w.folder, "prog.h")), `futhark_(\w+)\(`))
}

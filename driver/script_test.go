package driver

import (
	"compress/gzip"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/futhgo/futhgo/driver/internal/command"
	"github.com/futhgo/futhgo/host/artifact"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

// TestMain puts the test binary on the PATH as futhgo. What that compiles is a copy of
// the test binary too, under a name of its own.
func TestMain(m *testing.M) {
	futhgo := func() { os.Exit(command.Main()) }
	if carriesProgram() {
		futhgo()
	}
	testscript.Main(m, map[string]func(){"futhgo": futhgo})
}

func carriesProgram() bool {
	path, _ := os.Executable()
	self, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = self.Close() }()
	info, err := self.Stat()
	if err != nil {
		return false
	}
	carried, err := artifact.Extract(self, info.Size())
	return carried != nil || err != nil
}

// TestScripts runs the command-line sessions in testdata/script. They have two more commands:
//
//	exits CODE PROGRAM ARGS...   is exec, for a program that must end with this code
//	gzip FILE                    writes FILE.gz
func TestScripts(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache) // PoCL needs somewhere to build
			env.Setenv("CHECKOUT", checkout)
			for _, name := range []string{"LD_LIBRARY_PATH", "OCL_ICD_VENDORS", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
				if value, set := os.LookupEnv(name); set {
					env.Setenv(name, value)
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "gzip": compress},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func compress(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Create(ts.MkAbs(args[0] + ".gz"))
	ts.Check(err)
	zipper := gzip.NewWriter(file)
	_, err = zipper.Write([]byte(ts.ReadFile(args[0])))
	ts.Check(errors.Join(err, zipper.Close(), file.Close()))
}

// BenchmarkCheck times the whole process, as built by make, on a program of one line.
func BenchmarkCheck(b *testing.B) {
	if out, err := exec.Command("make", "-C", "..", "build").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	path := filepath.Join(b.TempDir(), "sum.fut")
	if err := os.WriteFile(path, []byte("def main (xs: []i32) = reduce (+) 0 xs\n"), 0o666); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := exec.Command("../bin/futhgo", "check", path).Run(); err != nil {
			b.Fatal(err)
		}
	}
}

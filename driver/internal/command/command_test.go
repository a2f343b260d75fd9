package command

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
)

func TestArgumentsAreReadAsByGetopt(t *testing.T) {
	for args, want := range map[string]string{
		"a.fut -e f --backend=interp -b": "--entry-point=f --backend=interp --binary-output=true -- a.fut",
		"-bn -r10 a.fut -Ld #1":          "--binary-output=true --no-print-result=true --runs=10 --log=true --device=#1 -- a.fut",
		"-e -b a.fut":                    "--entry-point=-b -- a.fut",
		"-verify -- -odd.fut":            "--verify=true -- -odd.fut",
		"--cache=f --ent g --prof --he":  "--cache-file=f --entry-point=g --profile=true --help=true --",
		"--dump-opencl f --param=a=1":    "--dump-opencl=f --param=a=1 --",
		"--p=1":                          "--platform=1 --",
		"--pr":                           "--pr could be --prefer or --profile or --print-params; see `run --help`",
		"a.fut -bq":                      "there is no flag -bq; see `run --help`",
		"a.fut -be":                      "-be needs an argument; see `run --help`",
	} {
		words, err := spelledOut("run", runCommand().Flags, strings.Fields(args))
		got := strings.Join(words, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestAPanicIsReportedAsABug(t *testing.T) {
	t.Setenv("FUTHGO_DEBUG", "")
	err := pipeline.Guard("fuse", func() error { panic("oops") })
	if text := describeBug(err); !strings.Contains(text, "internal error in pass fuse: oops") || strings.Contains(text, "goroutine") {
		t.Errorf("described as %s", text)
	}
	if code := report(usageError{err}); code != exitBug {
		t.Errorf("exit code %d", code)
	}
}

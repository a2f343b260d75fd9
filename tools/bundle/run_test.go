//go:build linux

package bundle

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// standIn replaces each of the bundle's executables, as only the script is under test. It
// records its command line, and fails or hangs if that matches a pattern.
const standIn = `#!/bin/sh
line="${0##*/} $*"
echo "$line" >>calls
case $line in
$FAIL) exit 1 ;;
$HANG) exec sleep 60 ;;
*devices) printf '%s #0: A\n  driver:   a, on a GPU\nopencl #0: B\n  driver:   b, on a CPU\n' "${FIRST-vulkan}" ;;
bench*) echo "the table after ${line##* }" ;;
esac
`

type outcome struct {
	status                 int
	output, calls, summary string
}

func run(t *testing.T, environment string, args ...string) outcome {
	folder := filepath.Join(t.TempDir(), "a bundle")
	const cases = "-- input { 1 }"
	files := map[string]string{"VERSION": "test", "benchmarks/scan.fut": cases, "benchmarks/scan_two.fut": cases, "more/apps/life.fut": cases, "more/apps/util.fut": ""}
	for _, name := range []string{"futhgo", "bench", "vulkan.test", "opencl.test"} {
		files["bin/"+name] = standIn
	}
	for _, name := range []string{"run.sh", "drivers.sh"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(filepath.Join(folder, "run.sh"), append([]string{"-o", "the results"}, args...)...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "FUTHARK=", environment)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	// Both are missing if nothing ran.
	calls, _ := os.ReadFile(filepath.Join(folder, "calls"))
	summary, _ := os.ReadFile(filepath.Join(command.Dir, "the results", "summary.txt"))
	return outcome{command.ProcessState.ExitCode(), string(output), string(calls), string(summary)}
}

func TestSelectedStepsRunInOrder(t *testing.T) {
	got := run(t, "FAIL=", "-device", "A B", "bench/scan", "bench/apps", "programs/opencl/flat", "contract")
	const want = `futhgo devices
vulkan.test -test.v -test.run ^TestContract
opencl.test -test.v -test.run ^TestContract
futhgo test --backend opencl --prefer flat --device A B programs examples benchmarks
bench -folder benchmarks scan
bench -folder more/apps life
`
	calls := regexp.MustCompile(`-tables run -builds vulkan,opencl,peer-opencl\S* -set gpu -device A B -rounds 1 -runs 5 .*times.json `).ReplaceAllString(got.calls, "")
	if got.status != 0 || calls != want || !strings.HasSuffix(got.output, "\nthe table after life\n") || strings.Count(got.output, "the table") != 1 {
		t.Errorf("%+v", got)
	}
	if !strings.Contains(got.summary, "WARNING opencl") || strings.Contains(got.summary, "WARNING vulkan") {
		t.Errorf("only OpenCL lacks a GPU, but the summary is\n%s", got.summary)
	}
}

func TestAFailureIsReportedAndStopsNothing(t *testing.T) {
	for environment, want := range map[string]string{
		"FAIL=*vulkan*intra*": "FAILED  programs/vulkan/intra (status 1",
		"FAIL=bench*scan":     "FAILED  bench/scan (status 1",
		"HANG=opencl.test*":   "FAILED  contract/opencl (stopped at the limit",
	} {
		got := run(t, environment, "-limit", "3")
		if got.status != 1 || !strings.Contains(got.summary, want) || strings.Count(got.summary, "\nok  ") != 11 {
			t.Errorf("%s: %+v", environment, got)
		}
	}
}

func TestAnAPIWithoutADeviceIsLeftOut(t *testing.T) {
	got := run(t, "FIRST=none")
	if got.status != 0 || strings.Contains(got.calls, "vulkan") || strings.Count(got.summary, "(there is no vulkan device)") != 4 || !strings.Contains(got.calls, "-builds opencl,") {
		t.Errorf("%+v", got)
	}
}

func TestTheBudgetEndsAllSteps(t *testing.T) {
	got := run(t, "HANG=vulkan.test*", "-budget", "4")
	if got.status != 1 || strings.Contains(got.calls, "opencl.test") || !strings.Contains(got.summary, "FAILED  bench/scan (not started") {
		t.Errorf("%+v", got)
	}
}

func TestMisuseRunsNothing(t *testing.T) {
	for args, want := range map[string]string{
		"bench/sca":  "there is no step bench/sca",
		"bench*":     "there is no step bench*",
		"-set large": "not 'large'",
		"-limit 0":   "a positive number",
		"-runs":      "-runs needs a value",
		"-fast":      "there is no flag -fast",
	} {
		if got := run(t, "FAIL=", strings.Fields(args)...); got.status != 2 || got.calls != "" || !strings.Contains(got.output, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

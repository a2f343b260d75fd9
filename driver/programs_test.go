package driver

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/explain"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// programFolders hold the Futhark programs that every test here is run on.
var programFolders = []string{"testdata/programs", "../examples"}

var preferences = []host.Preference{host.ByThreshold, host.PreferOuter, host.PreferIntra, host.PreferFlat}

func eachProgram(t *testing.T, test func(t *testing.T, path string)) {
	t.Parallel()
	paths, err := tester.Find(programFolders)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), "testdata/programs/"), func(t *testing.T) {
			t.Parallel()
			test(t, path)
		})
	}
}

// TestEveryPass interprets each program after each pass, with the checker on, and
// stops at the first pass that breaks it. A program that the passes do not support yet
// carries the tag no_opencl, which keeps it from all devices.
func TestEveryPass(t *testing.T) {
	eachProgram(t, func(t *testing.T, path string) {
		options := pipeline.Options{Verify: true}
		program := tester.Open(path, tester.Options{Compile: options})
		run := func(step string, prefer host.Preference) {
			target := machine.Target{Backend: machine.Interp, After: step}
			target.Config.Tuning.Prefer = prefer
			if failures := program.Run(target).Failures; len(failures) > 0 {
				t.Fatalf("after %s, preferring %v:\n%s", step, prefer, strings.Join(failures, "\n"))
			}
		}
		run(pipeline.Frontend, host.PreferOuter)
		previous := program.ForDevices()
		if previous == nil {
			return
		}
		for _, step := range pipeline.Steps() {
			current, err := pipeline.Until(step, program.ForDevices(), options)
			if err != nil {
				t.Fatal(err)
			}
			if !ir.Equal(current, previous) {
				for _, prefer := range machine.Preferences(current) {
					run(step, prefer)
				}
			}
			previous = current
		}
	})
}

// TestSimplifyAfterEveryPass simplifies each program once more after each pass in turn, and
// checks and interprets what the rest of the table makes of that. It skips the simplifications
// that change nothing.
func TestSimplifyAfterEveryPass(t *testing.T) {
	eachProgram(t, func(t *testing.T, path string) {
		source := tester.Open(path, tester.Options{}).ForDevices()
		if source == nil {
			return
		}
		var stages []*ir.Program
		keep := func(_ string, program *ir.Program) { stages = append(stages, program) }
		if _, err := pipeline.Optimise(source, pipeline.Options{After: keep}); err != nil {
			t.Fatal(err)
		}
		steps := pipeline.Steps()[1:]
		for i, before := range stages {
			if i > 0 && ir.Equal(before, stages[i-1]) {
				continue
			}
			after, err := pipeline.Apply([]transform.Pass{simplify.Pass.At(before.Stage)}, before, pipeline.Options{})
			if err == nil && ir.Equal(before, after) {
				continue
			}
			program := tester.Open(path, tester.Options{Compile: pipeline.Options{Verify: true, SimplifyAfter: steps[i]}})
			for _, prefer := range machine.Preferences(before) {
				target := machine.Target{Backend: machine.Interp, After: steps[len(steps)-1]}
				target.Config.Tuning.Prefer = prefer
				if failures := program.Run(target).Failures; len(failures) > 0 {
					t.Fatalf("simplified after %s, preferring %v:\n%s", steps[i], prefer, strings.Join(failures, "\n"))
				}
			}
		}
	})
}

// programsTelling returns the programs to run under a preference. Under PreferOuter those are all.
func programsTelling(t *testing.T, prefer host.Preference) []string {
	paths, err := tester.Find(programFolders)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		program := tester.Open(path, tester.Options{}).ForDevices()
		if program == nil {
			return true
		}
		program, err := pipeline.Optimise(program, pipeline.Options{})
		return err == nil && !slices.Contains(machine.Preferences(program), prefer)
	})
}

// TestKernels checks that compiling is deterministic, and that spirv-val accepts every
// kernel, also those of versions that no case runs.
func TestKernels(t *testing.T) {
	eachProgram(t, func(t *testing.T, path string) {
		if tester.Open(path, tester.Options{}).ForDevices() == nil {
			return // TestEveryPass checks that this is as the program expects
		}
		text, modules := compile(t, path, 1)
		parallelText, parallelModules := compile(t, path, 8)
		if text != parallelText {
			t.Fatal("the IR differs between 1 and 8 jobs")
		}
		for i, module := range modules {
			if string(module.Code) != string(parallelModules[i].Code) {
				t.Errorf("%s differs between 1 and 8 jobs", module.File)
			}
			if filepath.Ext(module.File) == ".spv" {
				validate := exec.Command("spirv-val", "--target-env", "vulkan1.2", "-")
				validate.Stdin = strings.NewReader(string(module.Code))
				if out, err := validate.CombinedOutput(); err != nil {
					t.Errorf("spirv-val on %s: %v\n%s", module.File, err, out)
				}
			}
		}
	})
}

func compile(t *testing.T, path string, jobs int) (string, []pipeline.Module) {
	options := pipeline.Options{Jobs: jobs, Verify: true}
	program, _, err := pipeline.Load(path, options)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := pipeline.Compile(program, options)
	if err != nil {
		t.Fatal(err)
	}
	modules, err := pipeline.Emit(compiled, devices.ForEmitting(devices.Auto), options)
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	_ = imp.Write(&written, compiled, jobs) // which cannot fail
	text := written.String()
	if reread, err := imp.Parse(text); err != nil || imp.Print(reread) != text {
		t.Fatalf("the compiled program does not read back, so no executable could run it: %v", err)
	}
	return ir.Print(program) + text, modules
}

// TestExplain checks that every program can be explained, and in the source's names.
func TestExplain(t *testing.T) {
	irName := regexp.MustCompile("[ `(\\[*]_\\d|_\\d+`")
	eachProgram(t, func(t *testing.T, path string) {
		program := tester.Open(path, tester.Options{}).ForDevices()
		if program == nil || len(program.Entries) == 0 {
			return
		}
		explanation, err := explain.Program(path, program, explain.Options{Target: machine.Target{Backend: "go"}, Entry: program.Entries[0].Signature})
		if err != nil {
			t.Fatal(err)
		}
		if err := explanation.WriteHTML(io.Discard); err != nil {
			t.Error(err)
		}
		if found := irName.FindString(explanation.Text(true)); found != "" {
			t.Errorf("it speaks of %q", found)
		}
		if remarks := strings.Join(explanation.Remarks, " "); strings.Contains(remarks, "internal") {
			t.Error(remarks)
		}
	})
}

// harmless is the progress of a long run, and Oclgrind's word on a kernel that its own
// optimiser has spoilt, which is then built again without it. It also counts
// warnings in spite of -w, such as of an index past an empty array in code that never runs.
var harmless = regexp.MustCompile(`(?m)^futhgo: tested \d+ of \d+, 0 failed\n|^\d+ warnings? generated\.\n` +
	`|^\nOCLGRIND FATAL ERROR .*\nUndefined external function: llvm\..*\nWhen creating kernel .*\n`)

// testPrograms runs `futhgo test` in a process of its own, since drivers read the
// environment once and a wild kernel kills its process. Oclgrind reports on standard
// error and changes no exit code, so nothing may be printed there.
func testPrograms(t *testing.T, paths []string, prefer host.Preference, environment []string, flags ...string) {
	command := exec.Command("futhgo", slices.Concat([]string{"test", "--verify", "--prefer", prefer.String()}, flags, paths)...)
	command.Env = append(os.Environ(), environment...)
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil || harmless.ReplaceAllString(complaints.String(), "") != "" || strings.Contains(string(out), "cases: 0 passed") {
		t.Errorf("%s %s: %v\n%s%.8000s", strings.Join(environment, " "), strings.Join(command.Args, " "), err, out, &complaints)
	}
}

func TestDevices(t *testing.T) {
	for _, backend := range []string{"vulkan", "opencl", "go"} {
		for _, prefer := range preferences {
			t.Run(backend+"/"+prefer.String(), func(t *testing.T) {
				testPrograms(t, programsTelling(t, prefer), prefer, []string{"FUTHGO_VULKAN_VALIDATE=1"}, "--backend", backend)
			})
		}
	}
}

// TestSmallestDevice has the Vulkan device pose as a GPU with the least that the
// specification allows, which takes other strategies than a CPU does.
func TestSmallestDevice(t *testing.T) {
	environment := []string{"FUTHGO_VULKAN_VALIDATE=1", "FUTHGO_VULKAN_MINIMAL=1", "FUTHGO_VULKAN_STAGING=1"}
	testPrograms(t, programFolders, host.PreferFlat, environment, "--backend", "vulkan")
	testPrograms(t, programsTelling(t, host.PreferIntra), host.PreferIntra, environment, "--backend", "vulkan")
}

// oclgrindEnvironment makes Oclgrind the only OpenCL driver, and has it look for races.
func oclgrindEnvironment(t *testing.T) []string {
	oclgrind, err := exec.LookPath("oclgrind")
	if err != nil {
		t.Fatal(err)
	}
	vendors, library := t.TempDir(), filepath.Join(filepath.Dir(oclgrind), "../lib/oclgrind/liboclgrind-rt-icd.so")
	if err := os.WriteFile(filepath.Join(vendors, "oclgrind.icd"), []byte(library+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{"OCL_ICD_VENDORS=" + vendors, "OCLGRIND_DATA_RACES=1", "OCLGRIND_MAX_ERRORS=3"}
}

// TestOclgrind looks for races, divergent barriers and stray accesses. Oclgrind says
// that it is a GPU, so it also runs the strategies that the CPU drivers do not.
func TestOclgrind(t *testing.T) {
	for _, prefer := range preferences {
		t.Run(prefer.String(), func(t *testing.T) {
			t.Parallel()
			testPrograms(t, programsTelling(t, prefer), prefer, oclgrindEnvironment(t),
				"--backend", "opencl", "--device", "Oclgrind", "--exclude", "compiled,no_oclgrind", "--concurrency", "1")
		})
	}
}

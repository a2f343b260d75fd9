package opencl

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// A build that fell back would pass too, with no vector code tested.
func TestContract(t *testing.T) {
	var log strings.Builder
	contract.Run(t, logged{New(), &log})
	if _, reason, found := strings.Cut(log.String(), "Building again with the standard header"); found {
		t.Errorf("a build fell back to scalar code%.2000s", reason)
	}
}

func TestContractOfTheTimer(t *testing.T) { contract.RunTimer(t, New()) }

type logged struct {
	backend.API
	log *strings.Builder
}

func (l logged) Open(index int) (backend.Device, error) {
	opened, err := l.API.Open(index)
	if err == nil {
		opened.(*device).log = l.log
	}
	return opened, err
}

// storing is a kernel that sets the first i32 of its block to value.
func storing(name string, value imp.Expr) *backend.Specialised {
	return &backend.Specialised{GroupSize: 1, Kernel: &imp.Kernel{
		Name:   name,
		Params: []imp.Decl{{Name: 1, Hint: name, Type: prim.I32, Space: imp.Device}},
		Body:   []imp.Stmt{&imp.Store{To: imp.Address{Block: 1, Type: prim.I32, Index: imp.Int(prim.I32, 0)}, Value: value}},
	}}
}

// launcher queues kernels on one buffer.
type launcher struct {
	testing.TB
	*device
	buffer backend.Buffer
}

func newLauncher(t testing.TB) launcher {
	d := contract.Open(t, New()).(*device)
	buffer, err := d.Alloc(8)
	must(t, err)
	return launcher{t, d, buffer}
}

func (l launcher) queue(specialised *backend.Specialised) *kernel {
	k, err := l.Prepare(specialised)
	must(l, err)
	must(l, l.Launch(k, 1, []backend.Arg{{Buffer: l.buffer}}))
	return k.(*kernel)
}

func (l launcher) expect(want int64) {
	l.Helper()
	data := make([]byte, 4)
	must(l, l.Read(l.buffer, 0, data))
	if got := prim.Load(prim.I32, data).Int(); got != want {
		l.Errorf("read %d, want %d", got, want)
	}
}

func TestKernelsAreBuiltTogetherAtTheWait(t *testing.T) {
	l := newLauncher(t)
	first, second := l.queue(storing("same", imp.Int(prim.I32, 1))), l.queue(storing("same", imp.Int(prim.I32, 2)))
	if first.handle != 0 || second.handle != 0 {
		t.Error("a kernel was built before the host waited")
	}
	l.expect(2)
}

func TestNamesStayData(t *testing.T) {
	l := newLauncher(t)
	for i, name := range []string{"", "int", "M_PI", "9'", "a*/b\n#error", "größe", strings.Repeat("long", 100)} {
		l.queue(storing(name, imp.Int(prim.I32, int64(i))))
	}
	l.expect(6)
}

func TestDeepExpressionsCompile(t *testing.T) {
	sum := imp.Int(prim.I32, 0)
	for range 1000 {
		sum = imp.Op(prim.Add, prim.I32, sum, imp.Int(prim.I32, 3))
	}
	l := newLauncher(t)
	l.queue(storing("deep", sum))
	l.expect(3000)
}

func TestAFailedBuildNamesItsKernelAndSparesTheOthers(t *testing.T) {
	l := newLauncher(t)
	broken := storing("broken", imp.Int(prim.I32, 0))
	broken.Kernel.Body = []imp.Stmt{&imp.Break{}}
	l.queue(storing("fine", imp.Int(prim.I32, 7)))
	l.queue(broken)
	if err := l.Wait(); err == nil || !strings.Contains(err.Error(), "kernel broken") || !strings.Contains(err.Error(), "break") {
		t.Errorf("got %v, want the kernel's name and the compiler's log", err)
	}
	l.expect(7)
}

// A missing declaration would only make builds slow, by way of the fallback.
func TestSamplesBuildWithoutTheHeader(t *testing.T) {
	l := newLauncher(t)
	expected := l.skipsHeader
	for _, sample := range contract.Samples(t, l.info) {
		_, err := l.Prepare(sample)
		must(t, err)
	}
	l.queue(storing("bits", imp.Op(prim.PopCount, prim.U8, imp.Int(prim.U8, 7))))
	l.expect(3)
	if l.skipsHeader != expected {
		t.Error("the build fell back to the standard header")
	}
}

func TestAFaultInGoStillPanicsAfterABuild(t *testing.T) {
	l := newLauncher(t)
	l.queue(storing("any", imp.Int(prim.I32, 1)))
	l.expect(1)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	t.Log(new(launcher).options)
}

// rerun runs some of these tests in a new process, since a process loads its drivers once.
func rerun(t *testing.T, wrapper []string, tests string, env ...string) (string, error) {
	argv := append(wrapper, os.Args[0], "-test.v", "-test.run", tests)
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Env = append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestNoDriverSaysWhatToInstall(t *testing.T) {
	output, err := rerun(t, nil, "^TestContract$", "OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=")
	if err == nil || !strings.Contains(output, "no OpenCL driver offers a device; install") {
		t.Errorf("%v\n%s", err, output)
	}
}

// The other parts of the contract are too large to simulate, apart from its locks:
// Oclgrind does not know that a fence orders accesses.
const simulated = "^TestContract$/^(control_flow|device_functions|block_variables|shared_memory|barriers_in_branches|atomics)$"

func TestNoRacesUnderOclgrind(t *testing.T) {
	oclgrind, err := exec.LookPath("oclgrind")
	must(t, err)
	vendors := t.TempDir()
	library := filepath.Join(filepath.Dir(oclgrind), "..", "lib", "oclgrind", "liboclgrind-rt-icd.so")
	must(t, os.WriteFile(filepath.Join(vendors, "oclgrind.icd"), []byte(library+"\n"), 0o644))
	for way, c := range map[string]struct{ wrapper, env []string }{
		"preloaded":   {wrapper: []string{oclgrind}},
		"as a vendor": {env: []string{"OCL_ICD_VENDORS=" + vendors}},
	} {
		t.Run(way, func(t *testing.T) {
			log := filepath.Join(t.TempDir(), "log")
			output, err := rerun(t, c.wrapper, simulated, append(c.env, "OCLGRIND_DATA_RACES=1", "OCLGRIND_LOG="+log)...)
			if err != nil || strings.Count(output, "--- PASS: TestContract/") != strings.Count(simulated, "|")+1 {
				t.Fatalf("%v\n%s", err, output)
			}
			// Oclgrind makes the log as it starts, so a missing one means that it did not run.
			if findings, err := os.ReadFile(log); err != nil || len(findings) > 0 {
				t.Errorf("%v\n%.4000s", err, findings)
			}
		})
	}
}

func TestIntegerAbs(t *testing.T) {
	l := newLauncher(t)
	negative := imp.Op(prim.Sub, prim.I32, &imp.Where{Coordinate: imp.GroupID}, imp.Int(prim.I32, 7))
	l.queue(storing("abs", imp.Op(prim.Abs, prim.I32, negative)))
	l.expect(7)
}

func TestOclgrindGetsAKernelThatItsOptimiserSpoils(t *testing.T) {
	if output, err := rerun(t, []string{"oclgrind"}, "^TestIntegerAbs$"); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestDevicesInUseAtOnceRunAllTheirGroups(t *testing.T) {
	const groups, rounds = 2000, 5
	group := &imp.Where{Coordinate: imp.GroupID}
	for _, name := range []string{"first", "second"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := contract.Open(t, New())
			buffer, err := d.Alloc(4 * groups)
			must(t, err)
			marking := storing(name, imp.Int(prim.I32, 1))
			marking.Kernel.Body[0].(*imp.Store).To.Index = group
			k, err := d.Prepare(marking)
			must(t, err)
			for range rounds {
				marks := make([]byte, 4*groups)
				must(t, d.Write(buffer, 0, marks), d.Launch(k, groups, []backend.Arg{{Buffer: buffer}}), d.Read(buffer, 0, marks))
				if ran := bytes.Count(marks, []byte{1}); ran != groups {
					t.Fatalf("%d of %d groups ran", ran, groups)
				}
			}
		})
	}
}

func TestOclgrindRunsOneKernelAtATime(t *testing.T) {
	if output, err := rerun(t, []string{"oclgrind"}, "^TestDevicesInUseAtOnceRunAllTheirGroups$"); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func BenchmarkLaunch(b *testing.B) {
	l := newLauncher(b)
	k, args := l.queue(storing("empty", imp.Int(prim.I32, 1))), []backend.Arg{{Buffer: l.buffer}}
	l.expect(1)
	b.ResetTimer()
	for range b.N {
		must(b, l.Launch(k, 1, args))
	}
	l.expect(1)
}

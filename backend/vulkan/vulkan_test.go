//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// TestMain turns the validation layer on, so that whatever it objects to fails a test.
func TestMain(m *testing.M) {
	if _, set := os.LookupEnv(validateVariable); !set {
		if err := os.Setenv(validateVariable, "1"); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// wrapped is the API with each device that it opens wrapped.
type wrapped struct {
	backend.API
	wrap func(backend.Device) backend.Device
}

func (w wrapped) Open(index int) (backend.Device, error) {
	d, err := w.API.Open(index)
	if err != nil {
		return nil, err
	}
	return w.wrap(d), nil
}

// validated puts each kernel through spirv-val.
type validated struct{ backend.Device }

func (v validated) Prepare(kernel *backend.Specialised) (backend.Kernel, error) {
	if err := validate(kernel); err != nil {
		return nil, err
	}
	return v.Device.Prepare(kernel)
}

func TestContract(t *testing.T) {
	contract.Run(t, wrapped{New(), func(d backend.Device) backend.Device { return validated{d} }})
}

// coreOnly has the specialiser use the expansions that Vulkan does not need.
type coreOnly struct{ backend.Device }

func (c coreOnly) Info() backend.Info {
	info := c.Device.Info()
	info.Native, info.PredicateBarriers = nil, true
	info.LoadByLane = true // which the driver at hand may not need
	return info
}

// TestContractOnAMinimalDevice also collects garbage all the time, which is when
// vulkan-go's finalizers would free what a call still uses.
func TestContractOnAMinimalDevice(t *testing.T) {
	t.Setenv(stagingVariable, "1")
	t.Setenv(minimalVariable, "1")
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	contract.Run(t, wrapped{New(), func(d backend.Device) backend.Device {
		if d.(*device).memory.direct || d.Info().Features.Int8 {
			t.Error("transfers are not staged, or bytes are not cut out of words")
		}
		return coreOnly{d}
	}})
}

func TestLimitsAreChecked(t *testing.T) {
	d := contract.Open(t, New())
	kernel := *contract.Samples(t, d.Info())[2]
	d.(*device).info.MaxSharedBytes = 100
	if _, err := d.Prepare(&kernel); err == nil || !strings.Contains(err.Error(), "needs 256 bytes of shared memory") {
		t.Errorf("too much shared memory: %v", err)
	}
	kernel.GroupSize = d.Info().MaxGroupSize + 1
	if _, err := d.Prepare(&kernel); err == nil || !strings.Contains(err.Error(), "a group cannot have") {
		t.Errorf("too large a group: %v", err)
	}
	b, err := d.Alloc(16)
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Write(b, 9, make([]byte, 8)); err == nil {
		t.Error("a write past the end of a buffer was accepted")
	}
}

// oneHeap returns the device's first heap, cut down to a size.
func oneHeap(d backend.Device, bytes int64) []*heap {
	return []*heap{{types: d.(*device).memory.heaps[0].types, limit: bytes}}
}

// The types are those that RADV lists for an APU, and all stand for a type of the device at hand.
func TestAGPUInTheProcessorAlsoUsesTheHostsHeap(t *testing.T) {
	const own, shared = 20 << 20, 50 << 20
	d := contract.Open(t, New()).(*device)
	index := d.memory.typesOf(mappable)[0].index
	apu := physical{memoryTypes: []memoryType{
		{onDevice, index, 1, own}, {mappable, index, 0, shared}, {onDevice | mappable, index, 1, own}, {mappable | cached, index, 0, shared},
	}}
	for discrete, want := range map[bool]int{true: 1, false: 3} {
		apu.discrete = discrete
		m, count := newMemory(d.handle, &apu, apu.largestHeap()), 0
		for _, err := m.alloc(own); !errors.Is(err, backend.ErrOutOfMemory); _, err = m.alloc(own) {
			if count++; err != nil || m.heaps[0].used != own {
				t.Fatalf("%v, with %d bytes of the device's own heap in use", err, m.heaps[0].used)
			}
		}
		if m.destroy(); count != want || (apu.largestHeap() == own) != discrete {
			t.Errorf("discrete %v: %d buffers fit, and the largest may have %d bytes", discrete, count, apu.largestHeap())
		}
	}
}

func TestContractOfTheTimer(t *testing.T) { contract.RunTimer(t, New()) }

// reciprocating divides as RADV does.
type reciprocating struct{ backend.Device }

func (r reciprocating) Prepare(kernel *backend.Specialised) (backend.Kernel, error) {
	var m imp.Mapper
	m.OnApply = func(e *imp.Apply) *imp.Apply {
		if e.Op != prim.Div || e.Type != prim.F32 {
			return m.InApply(e)
		}
		inverse := imp.Op(prim.Div, e.Type, &imp.Const{Value: prim.FloatValue(e.Type, 1)}, e.Args[1])
		return &imp.Apply{Op: prim.Mul, Type: e.Type, Args: []imp.Expr{e.Args[0], inverse}}
	}
	kernel.Kernel.Body = m.StmtList(kernel.Kernel.Body)
	return r.Device.Prepare(kernel)
}

func TestTheProbeTellsExactDivisionFromApproximate(t *testing.T) {
	d := contract.Open(t, New())
	if wrong, err := backend.ProbeRounding(d); err != nil || d.Info().CPU && (wrong.Div != backend.Widths{} || wrong.Sqrt != backend.Widths{}) {
		t.Errorf("a CPU's operators gave %+v, %v", wrong, err)
	}
	if wrong, err := backend.ProbeRounding(reciprocating{d}); err != nil || !wrong.Div.F32 {
		t.Errorf("a product with the reciprocal gave %+v, %v", wrong, err)
	}
}

// onMetal has the workarounds for MoltenVK, though not its faults.
type onMetal struct{ backend.Device }

func (m onMetal) Info() backend.Info { return OnMetal(m.Device.Info()) }

func TestLocksNeedNoFence(t *testing.T) {
	contract.RunAtomics(t, wrapped{New(), func(d backend.Device) backend.Device { return onMetal{d} }})
}

func TestAFullDeviceWaitsForFreedBuffers(t *testing.T) {
	const size = 2 * largestSharing
	d := contract.Open(t, New())
	d.(*device).memory.heaps = oneHeap(d, size)
	first, err := d.Alloc(size)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := d.Alloc(8); !errors.Is(err, backend.ErrOutOfMemory) {
		t.Fatalf("allocating on a full device gave %v", err)
	}
	if err := d.Copy(first, 0, first, 8, 8); err != nil {
		t.Fatal(err)
	}
	d.Free(first)
	if _, err := d.Alloc(size); err != nil {
		t.Errorf("allocating after a free gave %v", err)
	}
}

func TestValidationMessagesBecomeErrors(t *testing.T) {
	d := contract.Open(t, New()).(*device)
	// A fence with a flag that does not exist is invalid, and harmless.
	info := vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo, Flags: 1 << 20}
	defer info.Free()
	var fence vk.Fence
	vk.CreateFence(d.handle, &info, nil, &fence)
	vk.DestroyFence(d.handle, fence, nil)
	if err := d.Wait(); err == nil || !strings.Contains(err.Error(), "VUID-VkFenceCreateInfo-flags") {
		t.Errorf("got %v, want the layer's message", err)
	}
}

func TestAMissingBarrierIsReported(t *testing.T) {
	d := contract.Open(t, New()).(*device)
	b, err := d.memory.alloc(32)
	if err != nil {
		t.Fatal(err)
	}
	commands, _, err := d.queue.begin(0)
	if err != nil {
		t.Fatal(err)
	}
	shim.Copy(commands, b.block.handle, 8, b.block.handle, 0, 8)
	shim.Copy(commands, b.block.handle, 16, b.block.handle, 8, 8)
	if err := errors.Join(d.queue.end(0), d.Wait()); err == nil || !strings.Contains(err.Error(), "SYNC-HAZARD-READ-AFTER-WRITE") {
		t.Errorf("got %v, want the layer's message", err)
	}
}

// truncating ends the probe's loop where Mesa 22's lavapipe does.
type truncating struct{ backend.Device }

func (d truncating) Launch(kernel backend.Kernel, groups int64, args []backend.Arg) error {
	return d.Device.Launch(kernel, groups, []backend.Arg{args[0], {Bits: min(args[1].Bits, 65535)}})
}

func TestProbe(t *testing.T) {
	d := contract.Open(t, New())
	if reason := d.(*device).physical.probe(); reason != "" {
		t.Errorf("a sound driver was refused: %s", reason)
	}
	if reason := probeLoops(truncating{d}); !strings.Contains(reason, "install Mesa 25") {
		t.Errorf("a driver that cuts loops short got %q", reason)
	}
	for version, want := range map[string]bool{
		"Mesa 22.3.6 (LLVM 15.0.6)": false, "Mesa 25.0.1": false, "unknown": false,
		"Mesa 25.0.7-2~bpo12+1 (LLVM 15.0.6)": true, "Mesa 26.2.3": true,
	} {
		if got := knownGood(shim.Details{DriverID: lavapipeID, DriverInfo: version}); got != want {
			t.Errorf("%s is known to be good: %v", version, got)
		}
	}
}

// TestWithoutADriver runs itself again, since a process has only one instance.
func TestWithoutADriver(t *testing.T) {
	if drivers := os.Getenv("VK_ICD_FILENAMES"); filepath.Base(drivers) == "absent.json" {
		if _, err := New().Open(0); err == nil || !strings.Contains(err.Error(), "mesa-vulkan-drivers") {
			t.Errorf("got %v, want to be told what to install", err)
		}
		return
	}
	absent := filepath.Join(t.TempDir(), "absent.json")
	command := exec.Command(os.Args[0], "-test.run=^TestWithoutADriver$")
	command.Env = append(os.Environ(), "VK_ICD_FILENAMES="+absent, "VK_DRIVER_FILES="+absent)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// BenchmarkLaunch measures a queued launch that does next to nothing. Run it with
// FUTHGO_VULKAN_VALIDATE=0.
func BenchmarkLaunch(b *testing.B) {
	d := contract.Open(b, New())
	kernel, err := d.Prepare(contract.Samples(b, d.Info())[0])
	if err != nil {
		b.Fatal(err)
	}
	args := make([]backend.Arg, 2)
	for b.Loop() {
		if err := d.Launch(kernel, 1, args); err != nil {
			b.Fatal(err)
		}
	}
}

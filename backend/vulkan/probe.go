//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Old versions of lavapipe, Debian 12's among them, silently end a thread's loops
// after 65,535 iterations in all. A software driver is therefore tried on a longer
// loop, unless its version is known to be sound: the probe costs a pipeline build.

const (
	lavapipeID = 13 // VK_DRIVER_ID_MESA_LLVMPIPE
	moltenVKID = 14
	probeTrips = 100_000
)

func knownGood(details shim.Details) bool {
	return details.DriverID == lavapipeID && mesaIsAtLeast(details, 25, 0, 7)
}

func mesaIsAtLeast(details shim.Details, least ...int) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(details.DriverInfo, "Mesa %d.%d.%d", &major, &minor, &patch)
	return err == nil && slices.Compare([]int{major, minor, patch}, least) >= 0
}

// probe returns why the device cannot be used, or nothing.
func (p *physical) probe() string {
	d, err := p.open()
	if err != nil {
		return err.Error()
	}
	reason := probeLoops(d)
	if err := d.Close(); err != nil && reason == "" {
		return err.Error()
	}
	return reason
}

func probeLoops(d backend.Device) string {
	got, err := runProbe(d)
	if err != nil {
		return "it failed to run a small kernel: " + err.Error()
	}
	want := uint32(0)
	for i := range uint32(probeTrips) {
		want = 3*want + i
	}
	if got != want {
		return "its driver cuts long loops short, and would give wrong answers; install Mesa 25 or later " +
			"(Debian 12: apt-get install -t bookworm-backports mesa-vulkan-drivers)"
	}
	return ""
}

func runProbe(d backend.Device) (uint32, error) {
	var b build.Builder
	out, trips := b.Param("out", prim.I32, imp.Device), b.Param("trips", prim.I32, imp.NoSpace)
	sum := b.Var("sum", build.Int32(0))
	b.Repeat("i", trips, func(i build.Value) { b.Set(sum, sum.Times(3).Add(i)) })
	b.Store(out.At(build.Int32(0)), sum)
	kernel, err := d.Prepare(&backend.Specialised{GroupSize: 1, Kernel: b.Kernel("probe")})
	if err != nil {
		return 0, err
	}
	result, err := d.Alloc(8)
	if err != nil {
		return 0, err
	}
	defer d.Free(result)
	var data [4]byte
	err = errors.Join(d.Launch(kernel, 1, []backend.Arg{{Buffer: result}, {Bits: probeTrips}}), d.Read(result, 0, data[:]))
	return binary.LittleEndian.Uint32(data[:]), err
}

// learnRounding finds out what a GPU's division, square root and fma are worth. A software driver
// has the CPU's own division and square root, and is spared the time.
func (d *device) learnRounding() error {
	if d.physical.info.CPU {
		return nil
	}
	wrong, err := backend.ProbeRounding(d)
	if err != nil {
		return fmt.Errorf("cannot try the arithmetic of %s: %w", d.info.Name, err)
	}
	d.info.ApproximateDiv, d.info.ApproximateSqrt, d.info.Native = wrong.Div, wrong.Sqrt, emit.NativeWithFma(wrong.Fma)
	d.info = asEnvironmentAsks(d.info)
	return nil
}

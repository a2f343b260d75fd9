package opencl

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/backend/opencl/internal/clc"
)

type kernel struct {
	*backend.Specialised
	// handle is zero until the kernel is built, and stays so if failure is set.
	handle  cl.Kernel
	failure error
	// args are those that the driver holds, which need not be set again.
	args []backend.Arg
}

func buildOptions(d cl.Device) string {
	options := "-cl-std=CL1.2 -w"
	if needsVersion3(d) {
		options = "-cl-std=CL3.0 -w"
	}
	if d.Number(cl.SingleFPConfig)&cl.CorrectlyRoundedDivideSqrt != 0 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	return options
}

func (d *device) Prepare(specialised *backend.Specialised) (backend.Kernel, error) {
	k := &kernel{Specialised: specialised}
	switch {
	case k.GroupSize < 1 || k.GroupSize > d.info.MaxGroupSize:
		return nil, fmt.Errorf("kernel %s has groups of %d threads, but %q allows from 1 to %d", k.Kernel.Name, k.GroupSize, d.info.Name, d.info.MaxGroupSize)
	case k.SharedBytes() > d.info.MaxSharedBytes:
		return nil, fmt.Errorf("kernel %s needs %d bytes of shared memory, but %q has %d", k.Kernel.Name, k.SharedBytes(), d.info.Name, d.info.MaxSharedBytes)
	}
	d.unbuilt = append(d.unbuilt, k)
	return k, nil
}

// build makes one program of some kernels. If that fails it tries them one by
// one, so that the error names the right kernel and the others still work.
func (d *device) build(kernels []*kernel) {
	var program clc.Program
	names := make([]string, len(kernels))
	for i, k := range kernels {
		names[i] = program.Add(k.Specialised)
	}
	handles, err := d.compile(&program, names)
	for i, k := range kernels {
		switch {
		case err == nil:
			k.handle = handles[i]
			d.built = append(d.built, k.handle)
		case len(kernels) == 1:
			k.failure = fmt.Errorf("%s cannot build it: %w", d.info.Driver, err)
		default:
			d.build(kernels[i : i+1])
		}
	}
}

// canSkipHeader reports whether the driver is known to read OpenCL C's standard
// header anew for each build, unless that header's include guard is defined. On
// PoCL reading it is nine tenths of a small build, and of one that is cached too.
func canSkipHeader(d cl.Device) bool {
	return d.PlatformName() == "Portable Computing Language" && d.Number(cl.Type)&cl.TypeCPU != 0
}

func (d *device) compile(program *clc.Program, names []string) ([]cl.Kernel, error) {
	if d.skipHeader {
		if handles, err := d.queue.Build(program.SelfContained(), d.options+" -D_OPENCL_H_", names); err == nil {
			return handles, nil
		}
		d.skipHeader = false
	}
	handles, err := d.queue.Build(program.Source(), d.options, names)
	if err != nil && strings.HasPrefix(d.info.Driver, "Oclgrind") {
		// Its optimiser makes instructions that its simulator lacks, such as llvm.abs.
		return d.queue.Build(program.Source(), d.options+" -cl-opt-disable", names)
	}
	return handles, err
}

package opencl

import (
	"fmt"
	"slices"
	"time"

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

func (d *device) Prepare(specialised *backend.Specialised) (backend.Kernel, error) {
	if err := d.info.CheckLimits(specialised); err != nil {
		return nil, err
	}
	k := &kernel{Specialised: specialised}
	d.unbuilt = append(d.unbuilt, k)
	return k, nil
}

// buildAll readies the kernels that have been prepared, from the cache where it can.
func (d *device) buildAll() {
	start, wanted := time.Now(), len(d.unbuilt)
	missing := slices.DeleteFunc(d.unbuilt, d.load)
	if d.unbuilt = nil; len(missing) > 0 {
		d.build(missing)
	}
	d.logf("Compiled %d kernels and took %d from the kernel cache, in %d µs.\n", len(missing), wanted-len(missing), time.Since(start).Microseconds())
}

// build makes one program of some kernels. If that fails it tries them one by
// one, so that the error names the right kernel and the others still work.
func (d *device) build(kernels []*kernel) {
	p := &program{kernels: kernels}
	err := d.compile(p)
	if err == nil {
		d.programs = append(d.programs, p.handle)
	}
	for i := 0; i < len(kernels) && err == nil; i++ {
		err = d.take(kernels[i], p.handle, p.names[i])
	}
	switch {
	case err == nil && d.cache != nil:
		d.cache.unsaved = append(d.cache.unsaved, p)
	case err == nil:
	case len(kernels) == 1:
		kernels[0].failure = d.buildFailure(err)
	default:
		for i := range kernels {
			d.build(kernels[i : i+1])
		}
	}
}

// take readies a kernel that a program holds under a name.
func (d *device) take(k *kernel, from cl.Program, name string) error {
	handle, err := from.Kernel(name)
	if err == nil {
		k.handle, d.built = handle, append(d.built, handle)
	}
	return err
}

const poclName = "Portable Computing Language"

// isPoCLOnCPU reports whether the driver is known to take Clang's vectors, and to read OpenCL C's
// standard header anew for each build unless that header's include guard is defined. Reading
// it is nine tenths of a small build, and of one that is cached too.
func isPoCLOnCPU(d cl.Device) bool {
	return d.PlatformName() == poclName && d.Number(cl.Type)&cl.TypeCPU != 0
}

// translate writes the source of a program, and notes the names of its kernels there.
func (d *device) translate(p *program) *clc.Program {
	code := &clc.Program{VolatileShared: d.volatileShared}
	p.names = nil
	for _, k := range p.kernels {
		version := k.Specialised
		if !d.skipsHeader && k.Scalar != nil {
			version = k.Scalar
		}
		p.names = append(p.names, code.Add(version))
	}
	return code
}

func (d *device) compile(p *program) error {
	try := func(source, options string) (err error) {
		p.source, p.options = source, options
		p.handle, err = d.queue.Build(p.source, p.options)
		return err
	}
	if d.skipsHeader {
		err := try(d.translate(p).SelfContained(), d.options[0]+" -D_OPENCL_H_")
		if err == nil {
			return nil
		}
		// The compiler is not what it was taken for.
		d.logf("Building again with the standard header, after %v\n", err)
		d.skipsHeader = false
	}
	source := d.translate(p).Source()
	err := try(source, d.options[0])
	if d.isOclgrind && (err != nil || !p.yieldsKernels()) {
		// Its optimiser makes instructions that its simulator lacks, such as llvm.abs.
		if err == nil {
			d.programs = append(d.programs, p.handle)
		}
		return try(source, d.options[0]+" -cl-opt-disable")
	}
	for _, options := range d.options[1:] {
		if err != nil {
			d.logf("Building again with %s, after %v\n", options, err)
			err = try(source, options)
		}
	}
	return err
}

func (d *device) logf(format string, args ...any) {
	if d.log != nil {
		_, _ = fmt.Fprintf(d.log, format, args...)
	}
}

// yieldsKernels reports whether the driver accepts each kernel of a program that it has built.
func (p *program) yieldsKernels() bool {
	for _, name := range p.names {
		if kernel, err := p.handle.Kernel(name); err != nil || kernel.Release() != nil {
			return false
		}
	}
	return true
}

package golang

import (
	"fmt"
	"math"
	"runtime"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/golang/internal/lanes"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Name is that of the API.
const Name = "go"

// New returns the API, which always has one device.
func New() backend.API { return api{} }

type api struct{}

func (api) Name() string { return Name }

func (api) Generic() backend.Info {
	return backend.Info{
		Name:           "goroutines",
		Driver:         "futhgo's own",
		CPU:            true,
		ChecksAccesses: true,
		MaxGroupSize:   lanes.Width,
		MaxSharedBytes: 256 << 10,
		MaxBufferBytes: min(1<<40, math.MaxInt/2),
		Capacity:       imp.ThreadsPerCore,
		LockStep:       lanes.Width,
		SubgroupSize:   lanes.Width,
		Features: backend.Features{
			Int8: true, Int16: true, Int64: true, Float64: true, Atomics64: true, AtomicAddF32: true, AtomicAddF64: true, SharedLayout: true,
		},
		Native: native,
	}
}

// native leaves most functions of f64 to the scalar library, which is more accurate than package math.
func native(op prim.Op, t prim.Type) bool {
	return t != prim.F64 || op.Cost() != prim.Library || op == prim.Exp || op == prim.Log
}

// Emit returns the text of the specialised kernel, which is what runs.
func (api) Emit(kernel *backend.Specialised) (code []byte, extension string) {
	return []byte(imp.Print(&imp.Program{Kernels: []*imp.Kernel{kernel.Kernel}, DeviceFuns: kernel.Funs})), ".imp"
}

func (a api) describe(cores int) backend.Info {
	info := a.Generic()
	info.Capacity *= int64(cores)
	return info.WithEnvironment()
}

func (a api) Devices() ([]backend.Info, error) {
	return []backend.Info{a.describe(runtime.GOMAXPROCS(0))}, nil
}

func (a api) Open(index int) (backend.Device, error) {
	if index != 0 {
		return nil, fmt.Errorf("the backend go has only device 0, and not %d", index)
	}
	cores := runtime.GOMAXPROCS(0)
	d := &device{info: a.describe(cores), mapped: map[*buffer]struct{}{}}
	if d.info.Unusable != "" {
		return nil, fmt.Errorf("cannot use the backend go: %s", d.info.Unusable)
	}
	d.crew.hire(cores)
	return d, nil
}

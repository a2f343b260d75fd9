package opencl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/backend/opencl/internal/clc"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
)

// New returns the API, without loading a driver.
func New() backend.API { return api{} }

type api struct{}

func (api) Name() string { return "opencl" }

func (api) Generic() backend.Info {
	return backend.Info{
		Name:           "generic GPU",
		MaxGroupSize:   256,
		MaxSharedBytes: 32 << 10,
		MaxBufferBytes: 1 << 30,
		Capacity:       1 << 16,
		Features:       backend.Features{Int8: true, Int16: true, Int64: true, Float64: true, Atomics64: true, SharedLayout: true},
		Native:         clc.Native,
		Workarounds:    backend.Workarounds{InlineLimit: backend.InlineLimitOnGPU},
	}
}

func (api) Emit(kernel *backend.Specialised) (code []byte, extension string) {
	var program clc.Program
	program.Add(kernel)
	return []byte(program.Source()), ".cl"
}

func findDevices() ([]cl.Device, error) {
	devices, err := cl.Devices()
	if err == nil && len(devices) == 0 {
		err = errors.New("no OpenCL driver offers a device")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; install your GPU's OpenCL driver or, to run on the CPU, PoCL "+
			"(on Debian and Ubuntu: pocl-opencl-icd and ocl-icd-libopencl1); %s", err, poclFolderHint)
	}
	return devices, nil
}

func (api) Devices() ([]backend.Info, error) {
	devices, err := findDevices()
	return list.Map(devices, describe), err
}

func (api) Open(index int) (backend.Device, error) {
	devices, err := findDevices()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(devices) {
		return nil, fmt.Errorf("there is no OpenCL device %d: they are numbered from 0 to %d", index, len(devices)-1)
	}
	info := describe(devices[index])
	if info.Unusable != "" {
		return nil, fmt.Errorf("cannot use the OpenCL device %q: %s", info.Name, info.Unusable)
	}
	queue, err := devices[index].Open()
	if err != nil {
		return nil, fmt.Errorf("cannot open the OpenCL device %q: %w", info.Name, err)
	}
	d := &device{
		info:           info,
		queue:          queue,
		enqueue:        queue.Launch,
		version:        devices[index].Text(cl.Version),
		options:        buildOptions(devices[index], info.CPU),
		volatileShared: isIntelCPU(devices[index]),
		skipsHeader:    isPoCLOnCPU(devices[index]),
		isOclgrind:     devices[index].IsOclgrind(),
		buffers:        map[*buffer]struct{}{},
		totalBytes:     max(devices[index].Number(cl.GlobalMemSize), info.MaxBufferBytes),
	}
	if devices[index].Number(cl.Type)&cl.TypeCPU == 0 {
		d.commit = d.touch
	}
	return d, nil
}

func describe(d cl.Device) backend.Info {
	// Oclgrind claims to be both, and is most use as a check on what GPUs run.
	isCPU := d.Number(cl.Type)&(cl.TypeCPU|cl.TypeGPU) == cl.TypeCPU
	threadsPerUnit := int64(2048)
	if isCPU {
		threadsPerUnit = imp.ThreadsPerCore
	}
	info := backend.Info{
		Name:           d.Text(cl.Name),
		Driver:         d.PlatformName() + " " + d.Text(cl.DriverVersion),
		Unusable:       whyUnusable(d),
		CPU:            isCPU,
		MaxGroupSize:   min(d.Number(cl.MaxWorkGroupSize), d.LongestGroup(), 1024),
		MaxSharedBytes: d.Number(cl.LocalMemSize),
		MaxBufferBytes: d.Number(cl.MaxMemAllocSize),
		Capacity:       max(d.Number(cl.MaxComputeUnits), 1) * threadsPerUnit,
		Features: backend.Features{
			Int64:     hasInt64(d),
			Float64:   has(d, "cl_khr_fp64"),
			Atomics64: has(d, "cl_khr_int64_base_atomics") && has(d, "cl_khr_int64_extended_atomics"),
		},
		Native:        clc.Native,
		Workarounds:   backend.Workarounds{PredicateBarriers: isCPU},
		WideAddresses: isCPU,
	}
	if !isCPU {
		info.InlineLimit = backend.InlineLimitOnGPU
	}
	if d.Number(cl.Type)&cl.TypeCPU == 0 && d.Number(cl.SingleFPConfig)&cl.CorrectlyRoundedDivideSqrt == 0 {
		info.ApproximateDiv.F32, info.ApproximateSqrt.F32 = true, true
	}
	if isPoCLOnCPU(d) {
		info.Lanes, info.Native = 8, nativeOnPoCL
		if d.Number(cl.NativeFloatWidth) >= 16 {
			info.Lanes = 16
		}
		info.OutlineLimit = backend.OutlineLimit
	}
	if !isCPU || isIntelCPU(d) && info.WithEnvironment().OtherStrategies {
		info = asGPU(info, d)
	}
	info = info.WithEnvironment()
	// These are a part of the language, so there is nothing to learn from taking them away.
	info.Features.Int8, info.Features.Int16, info.Features.SharedLayout = true, true, true
	return info
}

func hasInt64(d cl.Device) bool {
	return d.Text(cl.Profile) == "FULL_PROFILE" || has(d, "cles_khr_int64")
}

func whyUnusable(d cl.Device) string {
	switch version := d.Text(cl.Version); {
	case d.Number(cl.Available) == 0:
		return "its driver says that it is not available"
	case d.Number(cl.CompilerAvailable) == 0:
		return "its driver cannot compile OpenCL C"
	case d.Number(cl.EndianLittle) == 0:
		return "it is big-endian"
	case !hasInt64(d):
		return "it lacks cles_khr_int64, the 64-bit integers that sizes need"
	case strings.HasPrefix(version, "OpenCL 1.0"), strings.HasPrefix(version, "OpenCL 1.1"):
		return "it has " + version + "; install a driver for OpenCL 1.2 or later"
	default:
		return ""
	}
}

package opencl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/backend/opencl/internal/clc"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	warp = 32
	// pascal is the first of NVIDIA's generations that adds f64 atomically.
	pascal = 6
	// driversShare is shared memory that a GPU's driver may take from each kernel for itself.
	driversShare = 64

	plainOptions = "-cl-std=CL1.2 -w"
)

func has(d cl.Device, extension string) bool {
	return slices.Contains(strings.Fields(d.Text(cl.Extensions)), extension)
}

// asGPU adds what OpenCL 1.2 lacks and a GPU's driver may have: subgroups and atomic
// sums of floats. Intel's driver for CPUs has subgroups too, which serve to test a GPU's strategies.
// PoCL's shuffles would be barriers, which it is slow to build.
func asGPU(info backend.Info, d cl.Device) backend.Info {
	switch {
	case has(d, "cl_nv_device_attribute_query") && d.Number(cl.NVIDIAGeneration) >= pascal:
		info.SubgroupSize, info.LockStep = warp, warp
		info.Features.AtomicAddF32, info.Features.AtomicAddF64 = true, true
	case has(d, "cl_intel_subgroups"), has(d, "cl_khr_subgroup_shuffle") && languageVersion(d) > 1:
		info.SubgroupSize, info.LockStep = clc.PortableSubgroup, clc.PortableSubgroup
	}
	if info.SubgroupSize > 1 {
		info.MaxSharedBytes -= clc.RelayBytes(info.MaxGroupSize)
	}
	info.MaxSharedBytes -= driversShare
	return info
}

// isIntelCPU reports whether a device has Intel's driver for CPUs, whose compiler can
// move a load of shared memory ahead of a whole loop of barriers and stores.
func isIntelCPU(d cl.Device) bool {
	return strings.HasPrefix(d.PlatformName(), "Intel") && d.Number(cl.Type)&cl.TypeCPU != 0
}

// languageVersion is the major version of OpenCL C to ask for. From 2 on, Khronos's shuffles have names, and so
// have atomics and fences for the whole device. A CPU's always reach that far, and so do NVIDIA's.
func languageVersion(d cl.Device) int {
	if d.Number(cl.Type)&cl.TypeCPU != 0 || has(d, "cl_nv_device_attribute_query") {
		return 1
	}
	return min(majorVersion(d.Text(cl.Version)), 3)
}

// buildOptions returns the options to try in turn. The last leave out all that is only
// there for speed, for a driver that rejects what it was expected to take.
func buildOptions(d cl.Device, isCPU bool) []string {
	first, rounding := plainOptions, ""
	if version := languageVersion(d); version > 1 {
		first = fmt.Sprintf("-cl-std=CL%d.0 -cl-uniform-work-group-size -w", version)
	}
	if d.Number(cl.SingleFPConfig)&cl.CorrectlyRoundedDivideSqrt != 0 {
		rounding = " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	if isPoCLOnCPU(d) && majorVersion(d.Text(cl.DriverVersion)) >= 7 {
		// PoCL's cache tells builds apart by their options, and not by the variables that package cl sets.
		first += " -DWITHOUT_REMAT"
	}
	if isCPU {
		return []string{first + rounding}
	}
	return slices.Compact([]string{first + rounding, first + rounding + " " + clc.Portable, plainOptions + rounding + " " + clc.Portable})
}

// nativeOnPoCL admits only what is a few instructions. PoCL's elementary functions are slower than
// ours, and some are wrong on vectors. It builds the high product of u32s from 16-bit halves.
func nativeOnPoCL(op prim.Op, t prim.Type) bool {
	switch op {
	case prim.MulHi:
		return t != prim.U32
	case prim.Rem, prim.Rsqrt, prim.Nextafter, prim.Ldexp, prim.Copysign:
		return false
	default:
		return clc.Native(op, t) && op.Cost() != prim.Library
	}
}

// majorVersion takes a text such as "7.1" or "OpenCL 3.0 CUDA", and returns zero if it has no number.
func majorVersion(text string) (major int) {
	_, _ = fmt.Sscanf(strings.TrimPrefix(text, "OpenCL "), "%d", &major)
	return major
}

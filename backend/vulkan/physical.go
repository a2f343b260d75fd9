//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"fmt"
	"runtime"
	"strings"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/ir/imp"
)

// physical is a device that need not be open.
type physical struct {
	instance    *instance
	handle      vk.PhysicalDevice
	info        backend.Info
	details     shim.Details
	discrete    bool
	memoryTypes []memoryType
	// tick is the nanoseconds in a unit of a timestamp, or zero if the queue may have none.
	tick float64
}

type memoryType struct {
	flags vk.MemoryPropertyFlagBits
	// index is the type's number, and heap that of the heap which it takes from.
	index, heap uint32
	heapBytes   int64
}

// examine describes a device, and decides whether it can be used.
func (in *instance) examine(handle vk.PhysicalDevice) *physical {
	var properties vk.PhysicalDeviceProperties
	vk.GetPhysicalDeviceProperties(handle, &properties)
	defer properties.Free()
	properties.Deref()
	limits := &properties.Limits
	limits.Deref()

	p := &physical{
		instance:    in,
		handle:      handle,
		discrete:    properties.DeviceType == vk.PhysicalDeviceTypeDiscreteGpu,
		memoryTypes: memoryTypesOf(handle),
		info: backend.Info{
			Name:           vk.ToString(properties.DeviceName[:]),
			Driver:         fmt.Sprintf("Vulkan %v", vk.Version(properties.ApiVersion)),
			CPU:            properties.DeviceType == vk.PhysicalDeviceTypeCpu,
			MaxGroupSize:   int64(min(limits.MaxComputeWorkGroupInvocations, limits.MaxComputeWorkGroupSize[0])),
			MaxSharedBytes: int64(limits.MaxComputeSharedMemorySize),
			Native:         emit.Native,
		},
	}
	if limits.TimestampComputeAndGraphics == vk.True {
		p.tick = float64(limits.TimestampPeriod)
	}
	if properties.ApiVersion < vulkan12 {
		p.info.Unusable = "it has " + p.info.Driver + ", and 1.2 is needed; update its driver"
		return p
	}
	p.details = shim.Query(handle)
	p.info.Driver = strings.TrimSpace(p.details.DriverName+" "+p.details.DriverInfo) + ", " + p.info.Driver
	p.info.InlineLimit = backend.InlineLimitOnGPU
	if p.details.DriverID == lavapipeID {
		p.info.Workarounds = backend.Workarounds{
			HideConstants: true, LoadByLane: mesaIsAtLeast(p.details, 25, 1, 0), InlineLimit: backend.InlineLimitOnCPU,
		}
	}
	if p.details.DriverID == moltenVKID {
		p.info = OnMetal(p.info)
	}
	p.info.Features = p.details.Features
	p.info.LockStep, p.info.SubgroupSize = p.details.LockStep, p.details.SubgroupSize
	p.info.MaxBufferBytes = int64(min(p.details.MaxAllocation, uint64(p.largestHeap()))) &^ 7
	p.info.Capacity = p.capacity()
	switch {
	case !p.details.Addresses:
		p.info.Unusable = "it lacks the feature bufferDeviceAddress; update its driver, or use OpenCL"
	case !p.info.Features.Int64:
		p.info.Unusable = "it lacks the feature shaderInt64, which sizes and addresses need; update its driver, or use OpenCL"
	case p.details.ComputeFamily < 0:
		p.info.Unusable = "it has no compute queue"
	case p.info.CPU && !knownGood(p.details):
		p.info.Unusable = p.probe()
	}
	return p
}

func memoryTypesOf(handle vk.PhysicalDevice) []memoryType {
	var properties vk.PhysicalDeviceMemoryProperties
	vk.GetPhysicalDeviceMemoryProperties(handle, &properties)
	defer properties.Free()
	properties.Deref()
	types := make([]memoryType, properties.MemoryTypeCount)
	for i := range types {
		t := &properties.MemoryTypes[i]
		t.Deref()
		heap := &properties.MemoryHeaps[t.HeapIndex]
		heap.Deref()
		types[i] = memoryType{vk.MemoryPropertyFlagBits(t.PropertyFlags), uint32(i), t.HeapIndex, int64(heap.Size)}
	}
	return types
}

// holdsArrays reports whether kernels can work in a type of memory at full speed, or near it. A GPU that is built
// into the processor may call only a small part of the machine's memory its own, and reaches the rest as well.
func (p *physical) holdsArrays(t memoryType) bool {
	return t.has(onDevice) || !p.discrete && t.has(mappable)
}

func (p *physical) largestHeap() (largest int64) {
	for _, t := range p.memoryTypes {
		if p.holdsArrays(t) {
			largest = max(largest, t.heapBytes)
		}
	}
	return largest
}

func (p *physical) capacity() int64 {
	switch {
	case p.info.CPU:
		return int64(runtime.NumCPU()) * imp.ThreadsPerCore
	case p.discrete:
		return discreteCapacity
	default:
		return discreteCapacity / 8
	}
}

func (p *physical) describe() backend.Info { return asEnvironmentAsks(p.info) }

// asEnvironmentAsks also cuts info down to the limits that every device has, if it is asked to.
func asEnvironmentAsks(info backend.Info) backend.Info {
	if enabled(minimalVariable) {
		info = info.Minimal()
	}
	return info.WithEnvironment()
}

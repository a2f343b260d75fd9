//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package shim

// #cgo linux LDFLAGS: -ldl
// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"strings"
	"sync"
	"unsafe"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
)

// OpenLoader returns vkGetInstanceProcAddr from the library of that name, or nil.
func OpenLoader(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.shim_open_loader(text)
}

// Bind looks up the functions that the rest of the package calls.
func Bind(instance vk.Instance) { C.shim_bind(C.handle(instance)) }

// WatchMessages starts to collect the validation layer's warnings and errors.
func WatchMessages(instance vk.Instance) vk.Result {
	return vk.Result(C.shim_watch_messages(C.handle(instance)))
}

// SynchronisationChecks returns the link of an instance's chain that has the validation
// layer look for missing barriers too.
func SynchronisationChecks() unsafe.Pointer { return C.shim_synchronisation_checks() }

// takenText spares each wait for the device an allocation.
var (
	taken     sync.Mutex
	takenText [8192]byte
)

// TakeMessages returns the messages since the last call, a line each.
func TakeMessages() string {
	taken.Lock()
	defer taken.Unlock()
	text := takenText[:]
	length := C.shim_take_messages((*C.char)(unsafe.Pointer(&text[0])), C.size_t(len(text)))
	return strings.TrimSpace(string(text[:length]))
}

// Details is what a Vulkan 1.2 device reports beyond what vulkan-go can ask.
type Details struct {
	DriverID               uint32
	DriverName, DriverInfo string
	Addresses              bool
	Features               backend.Features
	Float32, Float64       spirv.FloatControls
	MaxAllocation          uint64
	// LockStep is the largest subgroup. SubgroupSize is the smallest, if the device can
	// shuffle and promises full subgroups, and otherwise zero.
	LockStep, SubgroupSize int64
	// ComputeFamily is the first queue family that can compute, or -1.
	ComputeFamily int
}

// Query asks a device of Vulkan 1.2 or later for its details.
func Query(physical vk.PhysicalDevice) Details {
	var f C.shim_features
	var p C.shim_properties
	C.shim_query(C.handle(physical), &f, &p)
	return Details{
		DriverID:   uint32(p.driver_id),
		DriverName: C.GoString(&p.driver_name[0]),
		DriverInfo: C.GoString(&p.driver_info[0]),
		Addresses:  f.addresses != 0,
		Features: backend.Features{
			Int8: f.int8 != 0, Int16: f.int16 != 0, Int64: f.int64 != 0,
			Float64: f.float64 != 0, Atomics64: f.atomics64 != 0,
			AtomicAddF32: f.add32 != 0, AtomicAddF64: f.add64 != 0, SharedLayout: f.shared_layout != 0,
		},
		Float32:       spirv.FloatControls{KeepSpecials: p.keeps_specials32 != 0, KeepDenormals: p.keeps_denormals32 != 0, RoundToEven: p.rounds32 != 0},
		Float64:       spirv.FloatControls{KeepSpecials: p.keeps_specials64 != 0, KeepDenormals: p.keeps_denormals64 != 0, RoundToEven: p.rounds64 != 0},
		MaxAllocation: uint64(p.max_allocation),
		LockStep:      int64(p.most_subgroup),
		SubgroupSize:  int64(p.least_subgroup * p.shuffles),
		ComputeFamily: int(C.shim_compute_family(C.handle(physical))),
	}
}

func flag(on bool) C.uint32_t {
	if on {
		return 1
	}
	return 0
}

// CreateDevice creates a device with one queue, buffer addresses and these features.
func CreateDevice(physical vk.PhysicalDevice, family uint32, features backend.Features, fullSubgroups bool) (vk.Device, vk.Result) {
	chain := C.shim_feature_chain(&C.shim_features{
		addresses: 1, int8: flag(features.Int8), int16: flag(features.Int16), int64: flag(features.Int64),
		float64: flag(features.Float64), atomics64: flag(features.Atomics64), shared_layout: flag(features.SharedLayout),
		full_subgroups: flag(fullSubgroups), add32: flag(features.AtomicAddF32), add64: flag(features.AtomicAddF64),
	})
	if chain == nil {
		return nil, vk.ErrorOutOfHostMemory
	}
	defer C.free(chain)
	info := vk.DeviceCreateInfo{
		SType:                vk.StructureTypeDeviceCreateInfo,
		PNext:                chain,
		QueueCreateInfoCount: 1,
		PQueueCreateInfos: []vk.DeviceQueueCreateInfo{{
			SType:            vk.StructureTypeDeviceQueueCreateInfo,
			QueueFamilyIndex: family,
			QueueCount:       1,
			PQueuePriorities: priorities[:],
		}},
	}
	enable := func(wanted bool, extension string) {
		if wanted {
			info.EnabledExtensionCount++
			info.PpEnabledExtensionNames = append(info.PpEnabledExtensionNames, extension+"\x00")
		}
	}
	// A driver that translates to another API must be told that this is understood.
	enable(C.shim_is_translated(C.handle(physical)) != 0, C.PORTABILITY_EXTENSION)
	enable(features.SharedLayout, C.SHARED_LAYOUT_EXTENSION)
	enable(fullSubgroups, C.FULL_SUBGROUPS_EXTENSION)
	enable(features.AtomicAddF32 || features.AtomicAddF64, C.FLOAT_ATOMICS_EXTENSION)
	defer info.Free()
	var device vk.Device
	result := vk.CreateDevice(physical, &info, nil, &device)
	return device, result
}

// priorities is global because vulkan-go hands C its address without keeping it alive.
var priorities = [1]float32{1}

// Address returns the device address of a buffer.
func Address(device vk.Device, buffer vk.Buffer) uint64 {
	return uint64(C.shim_address(C.handle(device), C.handle(buffer)))
}

// Allocate allocates memory whose buffers can have device addresses.
func Allocate(device vk.Device, bytes int64, memoryType uint32) (vk.DeviceMemory, vk.Result) {
	var memory vk.DeviceMemory
	result := C.shim_allocate(C.handle(device), C.uint64_t(bytes), C.uint32_t(memoryType), (*C.handle)(unsafe.Pointer(&memory)))
	return memory, vk.Result(result)
}

// CreatePipeline builds a compute pipeline from a module's entry point "main". known is
// the data of a pipeline cache, or nil, and learnt is that cache's data afterwards.
func CreatePipeline(device vk.Device, layout vk.PipelineLayout, words []uint32, fullSubgroups bool, known []byte) (_ vk.Pipeline, learnt []byte, _ vk.Result) {
	cache := C.shim_create_cache(C.handle(device), unsafe.Pointer(unsafe.SliceData(known)), C.size_t(len(known)))
	var pipeline vk.Pipeline
	result := C.shim_create_pipeline(C.handle(device), cache, C.handle(layout),
		(*C.uint32_t)(&words[0]), C.size_t(4*len(words)), flag(fullSubgroups), (*C.handle)(unsafe.Pointer(&pipeline)))
	var size C.size_t
	if data := C.shim_take_cache(C.handle(device), cache, &size); data != nil {
		learnt = C.GoBytes(data, C.int(size))
		C.free(data)
	}
	return pipeline, learnt, vk.Result(result)
}

// Barrier makes all earlier dispatches and copies finish before later ones start,
// and their writes visible to those and to the host.
func Barrier(commands vk.CommandBuffer) { C.shim_barrier(C.handle(commands)) }

// Copy records a copy between buffers.
func Copy(commands vk.CommandBuffer, to vk.Buffer, toOffset int64, from vk.Buffer, fromOffset, bytes int64) {
	C.shim_copy(C.handle(commands), C.handle(to), C.uint64_t(toOffset), C.handle(from), C.uint64_t(fromOffset), C.uint64_t(bytes))
}

// Submit submits one command buffer.
func Submit(queue vk.Queue, commands vk.CommandBuffer, fence vk.Fence) vk.Result {
	return vk.Result(C.shim_submit(C.handle(queue), C.handle(commands), C.handle(fence)))
}

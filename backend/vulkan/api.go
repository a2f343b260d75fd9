package vulkan

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
)

type api struct{}

// New returns the Vulkan API. It loads no driver.
func New() backend.API { return api{} }

func (api) Name() string { return "vulkan" }

func (api) Generic() backend.Info {
	both := backend.Widths{F32: true, F64: true}
	return backend.Info{
		Name:           "generic GPU",
		Driver:         "Vulkan 1.2",
		MaxGroupSize:   1024,
		MaxSharedBytes: 32 << 10,
		MaxBufferBytes: 1 << 31,
		Capacity:       discreteCapacity,
		LockStep:       32,
		SubgroupSize:   32,
		Features:       backend.Features{Int8: true, Int16: true, Int64: true, Float64: true, Atomics64: true},
		Native:         emit.NativeWithFma(backend.Widths{}),
		Workarounds:    backend.Workarounds{InlineLimit: backend.InlineLimitOnGPU, ApproximateDiv: both, ApproximateSqrt: both},
	}
}

// OnMetal returns info as that of a device whose driver is MoltenVK. That makes an unoptimised call of each operation
// that is marked NoContraction, and before macOS 15 a barrier of each fence.
func OnMetal(info backend.Info) backend.Info {
	info.HideProducts, info.NoFences = true, true
	return info
}

// discreteCapacity is about what a large GPU keeps resident. Vulkan has no query for it.
const discreteCapacity = 1 << 18

func (api) Emit(kernel *backend.Specialised) (code []byte, extension string) {
	controls := spirv.FloatControls{KeepSpecials: true, RoundToEven: true}
	words, _ := emit.Kernel(kernel, emit.Options{Float32: controls, Float64: controls, Names: true})
	return spirv.Bytes(words), ".spv"
}

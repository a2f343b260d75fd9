package backend

import (
	"fmt"
	"os"
	"strings"
)

const (
	strategiesVariable = "FUTHGO_STRATEGIES"
	subgroupsVariable  = "FUTHGO_SUBGROUPS"
	withoutVariable    = "FUTHGO_WITHOUT"
)

// optional names all that FUTHGO_WITHOUT can take from a device.
const optional = "f64, i8, i16, atomics64, float-atomics, shared-layout, large-groups, exact-division"

// takeAway reports whether the name is among the optional ones.
func (info *Info) takeAway(name string) bool {
	switch has := &info.Features; name {
	case "f64":
		has.Float64, has.AtomicAddF64 = false, false
	case "i8":
		has.Int8 = false
	case "i16":
		has.Int16 = false
	case "atomics64":
		// Where a driver has no instruction for the sum, it is a 64-bit swap.
		has.Atomics64, has.AtomicAddF64 = false, false
	case "float-atomics":
		has.AtomicAddF32, has.AtomicAddF64 = false, false
	case "shared-layout":
		has.SharedLayout = false
	case "exact-division":
		info.ApproximateDiv, info.ApproximateSqrt = Widths{F32: true, F64: true}, Widths{F32: true, F64: true}
	case "large-groups":
		info.MaxGroupSize, info.MaxSharedBytes = min(info.MaxGroupSize, 128), min(info.MaxSharedBytes, 16<<10)
	default:
		return false
	}
	return true
}

// Minimal returns info as that of a GPU with only what Vulkan guarantees, and with the
// 64-bit integers and floats that nothing can stand in for.
func (info Info) Minimal() Info {
	info.takeAway("large-groups")
	info.takeAway("exact-division")
	info.Features = Features{Int64: info.Features.Int64, Float64: info.Features.Float64}
	info.CPU, info.SubgroupSize, info.MaxBufferBytes = false, 0, min(info.MaxBufferBytes, 1<<30)
	return info
}

// WithEnvironment returns info as the variables FUTHGO_STRATEGIES, FUTHGO_SUBGROUPS and
// FUTHGO_WITHOUT would have it. An API describes each device through it. A value
// that means nothing makes the device unusable, rather than being ignored.
func (info Info) WithEnvironment() Info {
	switch value := os.Getenv(strategiesVariable); value {
	case "":
	case "cpu", "gpu":
		info.OtherStrategies = info.CPU != (value == "cpu")
	default:
		info.Unusable = fmt.Sprintf("%s is %q; set it to cpu or gpu, or unset it", strategiesVariable, value)
	}
	switch value := os.Getenv(subgroupsVariable); value {
	case "", "1":
	case "0":
		info.SubgroupSize = 0
	default:
		info.Unusable = fmt.Sprintf("%s is %q; set it to 0 or 1, or unset it", subgroupsVariable, value)
	}
	for name := range strings.FieldsFuncSeq(os.Getenv(withoutVariable), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !info.takeAway(name) {
			info.Unusable = fmt.Sprintf("%s names %q; it can list %s", withoutVariable, name, optional)
		}
	}
	return info
}

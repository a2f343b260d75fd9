package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

const (
	// groupsPerCore is how many groups a core should get, to even out the load.
	groupsPerCore = 8
	// vectorLanes is how many iterations of a loop a CPU is taken to run at once.
	vectorLanes = 8
	// coalescingLanes is how many neighbouring threads a GPU serves by one access.
	coalescingLanes = 32
	// minGrain and minUnboundedGrain are how many points pay for a group on a CPU.
	minGrain          = 4096
	minUnboundedGrain = 32
)

func isCPU() Value { return build.Has(imp.IsCPU) }

// byDevice returns one constant on a CPU and another on a GPU.
func byDevice(cpu, gpu int64) Value { return isCPU().Select(build.Int(cpu), build.Int(gpu)) }

// lockStep is the size of a group on a CPU: a thread for each SIMD lane, or one thread on a
// scalar CPU.
func lockStep() Value { return build.Query(imp.LockStep) }

// isScalarCPU returns whether the device is a CPU whose driver compiles a thread as ordinary
// scalar code. Vectors then come from the thread's own loops, and not from its neighbours.
func isScalarCPU() Value { return isCPU().And(lockStep().Equals(1)) }

// Cores returns how many cores a CPU has.
func Cores() Value { return build.Query(imp.Capacity).CeilDiv(build.Int(imp.ThreadsPerCore)) }

// cpuGroups is how many groups keep a CPU busy.
func cpuGroups() Value { return Cores().Times(groupsPerCore) }

// minGrainFor returns how many points of some cost pay for a group on a CPU.
func minGrainFor(cost Cost) int64 {
	if cost == Unbounded {
		return minUnboundedGrain
	}
	return minGrain
}

// grainFor returns how many of some points a group should get on a CPU.
func grainFor(b *Builder, cost Cost, points Value, limit int64) Value {
	return b.Let("grain", points.CeilDiv(cpuGroups()).AtLeast(minGrainFor(cost)).AtMost(limit))
}

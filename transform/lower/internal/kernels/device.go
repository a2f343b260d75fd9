package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

const (
	// A CPU's Capacity counts so many threads for each core.
	capacityOfCore = 1024
	// groupsOfCore is how many groups a core should get, to even out the load.
	groupsOfCore = 8
	// vectorLanes is how many trips of a loop a CPU is taken to run at once.
	vectorLanes = 8
	// coalescingLanes is how many neighbouring threads a GPU serves by one access.
	coalescingLanes = 32
)

func isCPU() Value { return build.Has(imp.IsCPU) }

// byDevice returns one constant on a CPU and another on a GPU.
func byDevice(cpu, gpu int64) Value { return isCPU().Select(build.Int(cpu), build.Int(gpu)) }

// lockStep is the size of a group on a CPU: one thread where the driver runs
// threads as plain code, and otherwise a thread for each SIMD lane.
func lockStep() Value { return build.Query(imp.LockStep) }

// runsPlainCode returns whether the device is a CPU that vectorises the loops of a
// thread, rather than across threads.
func runsPlainCode() Value { return isCPU().And(lockStep().Eq(build.Int(1))) }

func cores() Value { return build.Query(imp.Capacity).CeilDiv(build.Int(capacityOfCore)) }

// cpuGroups is how many groups keep a CPU busy.
func cpuGroups() Value { return cores().Times(groupsOfCore) }

package host

import (
	"time"

	"github.com/futhgo/futhgo/ir/imp"
)

// Counters describe one call of an entry point, without the constants that it needed.
type Counters struct {
	Launches int64
	// HostSyncs counts the times that the host waited for the device.
	HostSyncs int64
	// PeakBytes is the most device memory in use at once, arguments included.
	PeakBytes int64
	// CopiedBytes counts copies within the device.
	CopiedBytes int64
	// Kernels are in the order of their first launch.
	Kernels []KernelCounters

	launched []*variant
	// queued is set if the device has been given work since the last wait.
	queued bool
}

// KernelCounters describe the launches of one build of a kernel.
type KernelCounters struct {
	Kernel                           *imp.Kernel
	GroupSize, SharedBytes, Launches int64
	// UnmergedBytes is what SharedBytes would be if no blocks overlapped, and
	// FloorBytes is the least that any overlapping could make it.
	UnmergedBytes, FloorBytes int64
	// Time is measured only while profiling, by the device's own clock if it has one.
	Time time.Duration
}

// Profile turns the timing of kernels on or off. It waits around each launch, which
// slows a call but is not counted in HostSyncs.
func (c *Context) Profile(on bool) { c.profiling = on }

// Counters returns the counters of the last call, if nothing has been done since.
func (c *Context) Counters() Counters {
	counters := c.counters
	counters.PeakBytes = c.pool.peakBytes
	for _, v := range c.counters.launched {
		v.counters.SharedBytes = v.built.SharedBytes()
		v.counters.UnmergedBytes, v.counters.FloorBytes = v.counters.SharedBytes, v.counters.SharedBytes
		if v.arenaBytes > 0 {
			v.counters.UnmergedBytes += max(v.unmergedBytes-v.arenaBytes, 0) // The arena is rounded up.
			v.counters.FloorBytes += v.floorBytes - v.arenaBytes
		}
		counters.Kernels = append(counters.Kernels, v.counters)
	}
	return counters
}

func (c *Context) resetCounters() {
	for _, v := range c.counters.launched {
		v.counters.Launches, v.counters.Time = 0, 0
		v.unmergedBytes, v.floorBytes = 0, 0
	}
	c.counters = Counters{launched: c.counters.launched[:0]}
	c.pool.peakBytes = c.pool.liveBytes.Load()
	c.pool.call++
}

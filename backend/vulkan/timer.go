//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"cmp"
	"time"
	"unsafe"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
)

// TimeLaunch implements backend.Timer.
func (d *device) TimeLaunch(prepared backend.Kernel, groups int64, args []backend.Arg) (time.Duration, error) {
	if d.physical.tick == 0 {
		return 0, cmp.Or(d.Launch(prepared, groups, args), d.Wait())
	}
	var stamps [2]uint64
	if d.stamps == vk.NullQueryPool {
		info := vk.QueryPoolCreateInfo{SType: vk.StructureTypeQueryPoolCreateInfo, QueryType: vk.QueryTypeTimestamp, QueryCount: uint32(len(stamps))}
		defer info.Free()
		var pool vk.QueryPool
		if err := check("create a pool of timestamps", vk.CreateQueryPool(d.handle, &info, nil, &pool)); err != nil {
			return 0, err
		}
		d.stamps = pool
	}
	if err := cmp.Or(d.launch(prepared.(*kernel), groups, args, true), d.Wait()); err != nil {
		return 0, err
	}
	result := vk.GetQueryPoolResults(d.handle, d.stamps, 0, uint32(len(stamps)), uint(unsafe.Sizeof(stamps)), unsafe.Pointer(&stamps), 8,
		vk.QueryResultFlags(vk.QueryResult64Bit|vk.QueryResultWaitBit))
	// A counter may wrap at as few as 36 bits, which is over a minute of nanoseconds.
	ticks := (stamps[1] - stamps[0]) % (1 << 36)
	return time.Duration(float64(ticks) * d.physical.tick), check("read timestamps", result)
}

func (d *device) stampStart(commands vk.CommandBuffer) {
	vk.CmdResetQueryPool(commands, d.stamps, 0, 2)
	vk.CmdWriteTimestamp(commands, vk.PipelineStageBottomOfPipeBit, d.stamps, 0)
}

func (d *device) stampEnd(commands vk.CommandBuffer) {
	vk.CmdWriteTimestamp(commands, vk.PipelineStageBottomOfPipeBit, d.stamps, 1)
}

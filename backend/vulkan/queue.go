//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"fmt"
	"math"
	"time"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
)

const (
	// batchesInFlight lets the host record while the device runs.
	batchesInFlight = 4
	// scratchBytes is each batch's room for small uploads and spilled arguments.
	scratchBytes = 256 << 10
)

// batch is the commands of one submission.
type batch struct {
	commands vk.CommandBuffer
	// fence has one element. It is a slice because waiting takes one.
	fence []vk.Fence
	// forecast is empty unless the queue is watched.
	forecast forecast
	// freed are the buffers to release when the batch has run.
	freed []*buffer
}

// queue runs commands in order, with a barrier after each. Batches are numbered
// from one: those up to finished have run, those up to submitted are with the
// device, and the next is being recorded if recording is set.
type queue struct {
	device  vk.Device
	handle  vk.Queue
	pool    vk.CommandPool
	memory  *memory
	batches [batchesInFlight]batch
	scratch *block
	// beginInfo keeps the copy that vulkan-go makes of it in C memory.
	beginInfo vk.CommandBufferBeginInfo

	finished, submitted uint64
	recording           bool
	// These count what the batch being recorded holds.
	commands, work, scratchUsed int64
	// watched is set on a GPU, where a watchdog may end a long submission.
	watched bool

	// err is a failure of the queue itself, after which nothing more can run.
	err error
}

func (q *queue) init(device vk.Device, family uint32, memory *memory) error {
	q.device, q.memory = device, memory
	var handle vk.Queue
	vk.GetDeviceQueue(device, family, 0, &handle)
	q.handle = handle
	q.beginInfo = vk.CommandBufferBeginInfo{
		SType: vk.StructureTypeCommandBufferBeginInfo,
		Flags: vk.CommandBufferUsageFlags(vk.CommandBufferUsageOneTimeSubmitBit),
	}

	poolInfo := vk.CommandPoolCreateInfo{
		SType:            vk.StructureTypeCommandPoolCreateInfo,
		Flags:            vk.CommandPoolCreateFlags(vk.CommandPoolCreateResetCommandBufferBit | vk.CommandPoolCreateTransientBit),
		QueueFamilyIndex: family,
	}
	defer poolInfo.Free()
	var pool vk.CommandPool
	if err := check("create a command pool", vk.CreateCommandPool(device, &poolInfo, nil, &pool)); err != nil {
		return err
	}
	q.pool = pool

	buffersInfo := vk.CommandBufferAllocateInfo{SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: pool, CommandBufferCount: batchesInFlight}
	defer buffersInfo.Free()
	buffers := make([]vk.CommandBuffer, batchesInFlight)
	if err := check("allocate command buffers", vk.AllocateCommandBuffers(device, &buffersInfo, buffers)); err != nil {
		return err
	}
	fenceInfo := vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo}
	defer fenceInfo.Free()
	for i := range q.batches {
		var fence vk.Fence
		if err := check("create a fence", vk.CreateFence(device, &fenceInfo, nil, &fence)); err != nil {
			return err
		}
		q.batches[i] = batch{commands: buffers[i], fence: []vk.Fence{fence}}
	}
	var err error
	q.scratch, err = memory.hostBlock(batchesInFlight * scratchBytes)
	return err
}

func (q *queue) destroy() {
	if q.device == nil {
		return
	}
	if q.err != nil {
		// Earlier batches may still be running. If this fails too, the device is lost.
		vk.DeviceWaitIdle(q.device)
	}
	for _, b := range q.batches {
		if b.fence != nil {
			vk.DestroyFence(q.device, b.fence[0], nil)
		}
	}
	q.beginInfo.Free()
	vk.DestroyCommandPool(q.device, q.pool, nil)
}

func (q *queue) batch(number uint64) *batch { return &q.batches[number%batchesInFlight] }

func (q *queue) busy() bool { return q.recording || q.finished < q.submitted }

func (q *queue) inUse(b *buffer) bool { return b.lastUse > q.finished }

// use notes that the command being recorded touches a buffer.
func (q *queue) use(b *buffer) { b.lastUse = q.submitted + 1 }

// expect notes how long the command being recorded may take.
func (q *queue) expect(estimate *time.Duration) {
	b := q.batch(q.submitted + 1)
	b.forecast = append(b.forecast, estimate)
}

// try records the first failure, and reports whether there has been none. Whatever its
// cause, commands have gone missing, so freeing memory would not help.
func (q *queue) try(what string, result vk.Result) bool {
	if q.err == nil && result != vk.Success {
		if q.err = check(what, result); result != vk.ErrorDeviceLost {
			q.err = fmt.Errorf("%w: %s", backend.ErrDeviceLost, q.err.Error())
		}
	}
	return q.err == nil
}

// begin starts a command that needs some scratch memory, and returns where to
// record it and that memory's offset in q.scratch. A call of end must follow.
func (q *queue) begin(scratch int64) (commands vk.CommandBuffer, offset int64, err error) {
	if scratch > scratchBytes {
		return nil, 0, fmt.Errorf("a command needs %d bytes of arguments, and there is room for %d", scratch, scratchBytes)
	}
	if q.scratchUsed+scratch > scratchBytes {
		q.submit()
	}
	number := q.submitted + 1
	if !q.recording {
		q.retire(max(number, batchesInFlight) - batchesInFlight)
		if q.err != nil {
			return nil, 0, q.err
		}
		q.recording = q.try("begin a command buffer", vk.BeginCommandBuffer(q.batch(number).commands, &q.beginInfo))
	}
	offset = int64(number%batchesInFlight)*scratchBytes + q.scratchUsed
	q.scratchUsed += (scratch + 7) &^ 7
	return q.batch(number).commands, offset, q.err
}

// end finishes a command that does so much work.
func (q *queue) end(work int64) error {
	shim.Barrier(q.batch(q.submitted + 1).commands)
	q.commands++
	q.work += work
	if q.commands >= batchCommands || q.batch(q.submitted+1).forecast.total() >= batchTime || q.work >= batchWork {
		q.submit()
	}
	return q.err
}

func (q *queue) submit() {
	if !q.recording {
		return
	}
	b := q.batch(q.submitted + 1)
	if q.try("end a command buffer", vk.EndCommandBuffer(b.commands)) && q.try("submit commands", shim.Submit(q.handle, b.commands, b.fence[0])) {
		q.submitted++
	}
	q.recording, q.commands, q.work, q.scratchUsed = false, 0, 0, 0
}

// retire waits for the batches up to a number, and releases what they held back.
func (q *queue) retire(number uint64) {
	for q.finished < number && q.err == nil {
		b, start := q.batch(q.finished+1), time.Now()
		if !q.try("wait for the device", vk.WaitForFences(q.device, 1, b.fence, vk.True, math.MaxUint64)) ||
			!q.try("reset a fence", vk.ResetFences(q.device, 1, b.fence)) {
			return
		}
		if q.finished++; len(b.forecast) > 0 {
			b.forecast.correct(time.Since(start))
			b.forecast = b.forecast[:0]
		}
		for _, freed := range b.freed {
			q.memory.release(freed)
		}
		b.freed = nil
	}
}

func (q *queue) wait() error {
	q.submit()
	q.retire(q.submitted)
	return q.err
}

func (q *queue) freeWhenDone(b *buffer) {
	if !q.inUse(b) {
		q.memory.release(b)
		return
	}
	last := q.batch(b.lastUse)
	last.freed = append(last.freed, b)
}

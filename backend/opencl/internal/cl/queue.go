package cl

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Queue is a context on one device, with an in-order command queue.
type Queue struct {
	device         Device
	context, queue uintptr
	// timed is a second queue, made when first needed, whose commands the driver times.
	timed uintptr
	// takesTurns is set if commands must hold the simulator.
	takesTurns bool

	// The driver is given addresses, so what they point to must be on the heap. Keeping
	// it here spares each command an allocation.
	args  [9]uintptr
	words [4]uint64
	data  []byte
}

// Memory is a buffer. The zero Memory is the null pointer.
type Memory uintptr

// Kernel is a built kernel with its arguments.
type Kernel uintptr

// spare holds released queues for the next Open. A context's first
// build takes PoCL most of a second, in which it reads its library of built-ins.
var spare struct {
	sync.Mutex
	queues []*Queue
}

// mostSpare bounds the memory that idle contexts hold.
const mostSpare = 4

// Open returns an idle queue on the device.
func (d Device) Open() (*Queue, error) {
	spare.Lock()
	defer spare.Unlock()
	if i := slices.IndexFunc(spare.queues, func(q *Queue) bool { return q.device == d }); i >= 0 {
		q := spare.queues[i]
		spare.queues = slices.Delete(spare.queues, i, i+1)
		return q, nil
	}
	defer keepSignalHandlers()()
	q := &Queue{device: d, takesTurns: d.IsOclgrind()}
	var status Status
	q.context, _, _ = purego.SyscallN(createContext.address, 0, 1, uintptr(unsafe.Pointer(&d)), 0, 0, uintptr(unsafe.Pointer(&status)))
	if err := createContext.check(status); err != nil {
		return nil, err
	}
	q.queue, _, _ = purego.SyscallN(createCommandQueue.address, q.context, uintptr(d), 0, uintptr(unsafe.Pointer(&status)))
	if err := createCommandQueue.check(status); err != nil {
		return nil, errors.Join(err, releaseContext.call(q.context))
	}
	return q, nil
}

// Release gives up the queue, whose buffers and kernels must be released already.
// One that no longer works is not kept for reuse.
func (q *Queue) Release() error {
	err := q.Finish()
	if q.timed != 0 {
		err, q.timed = errors.Join(err, releaseCommandQueue.call(q.timed)), 0
	}
	spare.Lock()
	defer spare.Unlock()
	if err == nil && len(spare.queues) < mostSpare {
		spare.queues = append(spare.queues, q)
		return nil
	}
	return errors.Join(err, releaseCommandQueue.call(q.queue), releaseContext.call(q.context))
}

// Alloc makes a buffer. A driver may find out only at its first use that it has no room.
func (q *Queue) Alloc(bytes int64) (Memory, error) {
	const readWrite = 1
	var status Status
	memory, _, _ := purego.SyscallN(createBuffer.address, q.context, readWrite, uintptr(bytes), 0, uintptr(unsafe.Pointer(&status)))
	return Memory(memory), createBuffer.check(status)
}

// Release frees the buffer once queued commands are done with it.
func (m Memory) Release() error { return releaseMemObject.call(uintptr(m)) }

// Release frees the kernel once queued commands are done with it.
func (k Kernel) Release() error { return releaseKernel.call(uintptr(k)) }

// LargestGroup returns the most threads that the driver promises to take in a group of this kernel, or zero.
func (q *Queue) LargestGroup(k Kernel) int64 {
	const kernelWorkGroupSize = 0x11B0
	var size uintptr
	if getKernelWorkGroupInfo.call(uintptr(k), uintptr(q.device), kernelWorkGroupSize, unsafe.Sizeof(size), uintptr(unsafe.Pointer(&size)), 0) != nil {
		return 0
	}
	return int64(size)
}

// Handle returns the cl_command_queue.
func (q *Queue) Handle() uintptr { return q.queue }

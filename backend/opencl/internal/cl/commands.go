package cl

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// simulator is held during a command to Oclgrind. That counts off groups in one variable for the
// whole process, so two contexts that ran kernels at once would each skip some.
var simulator sync.Mutex

// call is function.call for arguments that point only into q or q.data. It allocates nothing.
func (q *Queue) call(f *function, args ...uintptr) error {
	if q.takesTurns {
		simulator.Lock()
		defer simulator.Unlock()
	}
	err := f.call(q.args[:copy(q.args[:], args)]...)
	q.data = nil
	return err
}

// word returns the address of the ith spare word, which it sets.
func (q *Queue) word(i int, bits uint64) uintptr {
	q.words[i] = bits
	return uintptr(unsafe.Pointer(&q.words[i]))
}

// bytes returns the address of data, which it keeps alive until the next call has ended.
func (q *Queue) bytes(data []byte) uintptr {
	q.data = data
	return uintptr(unsafe.Pointer(&data[0]))
}

// Flush has the device start on what is queued.
func (q *Queue) Flush() error { return q.call(flush, q.queue) }

// Finish waits for all that is queued.
func (q *Queue) Finish() error { return q.call(finish, q.queue) }

// Write copies data to a buffer. Unless it waits, data must stay pinned and
// unchanged until the queue has been waited for.
func (q *Queue) Write(to Memory, offset int64, data []byte, wait bool) error {
	var blocking uintptr
	if wait {
		blocking = 1
	}
	return q.call(enqueueWriteBuffer, q.queue, uintptr(to), blocking, uintptr(offset), uintptr(len(data)), q.bytes(data), 0, 0, 0)
}

// Read waits for all that is queued, and fills data.
func (q *Queue) Read(from Memory, offset int64, data []byte) error {
	return q.call(enqueueReadBuffer, q.queue, uintptr(from), 1, uintptr(offset), uintptr(len(data)), q.bytes(data), 0, 0, 0)
}

// Map waits for all that is queued, and returns a buffer's first bytes, which are only to be written.
func (q *Queue) Map(buffer Memory, bytes int64) ([]byte, error) {
	const blocking, overwrite = 1, 4
	if q.takesTurns { // or else the mapping would run what is queued, out of turn
		if err := q.Finish(); err != nil {
			return nil, err
		}
	}
	var status Status
	address, _, _ := purego.SyscallN(enqueueMapBuffer.address, q.queue, uintptr(buffer), blocking, overwrite, 0, uintptr(bytes),
		0, 0, 0, uintptr(unsafe.Pointer(&status)))
	if err := enqueueMapBuffer.check(status); err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), bytes), nil
}

// Unmap queues the return of what Map gave.
func (q *Queue) Unmap(buffer Memory, mapped []byte) error {
	return q.call(enqueueUnmapMemObject, q.queue, uintptr(buffer), q.bytes(mapped), 0, 0, 0)
}

// Copy queues a copy between disjoint ranges.
func (q *Queue) Copy(to Memory, toOffset int64, from Memory, fromOffset, bytes int64) error {
	return q.call(enqueueCopyBuffer, q.queue, uintptr(from), uintptr(to), uintptr(fromOffset), uintptr(toOffset), uintptr(bytes), 0, 0, 0)
}

// SetScalar sets a kernel's argument to the first size bytes of bits.
func (q *Queue) SetScalar(kernel Kernel, index, size int, bits uint64) error {
	return q.call(setKernelArg, uintptr(kernel), uintptr(index), uintptr(size), q.word(0, bits))
}

// SetMemory sets a kernel's pointer argument.
func (q *Queue) SetMemory(kernel Kernel, index int, memory Memory) error {
	return q.SetScalar(kernel, index, int(unsafe.Sizeof(memory)), uint64(memory))
}

// Launch queues the threads from first on, in groups of groupSize.
func (q *Queue) Launch(kernel Kernel, first, threads, groupSize int64) error {
	return q.launch(q.queue, kernel, first, threads, groupSize, 0)
}

func (q *Queue) launch(queue uintptr, kernel Kernel, first, threads, groupSize int64, event uintptr) error {
	return q.call(enqueueNDRangeKernel, queue, uintptr(kernel), 1,
		q.word(0, uint64(first)), q.word(1, uint64(threads)), q.word(2, uint64(groupSize)), 0, 0, event)
}

// TimeLaunch is Launch and Finish on an idle queue. It returns the time between the device's stamps.
func (q *Queue) TimeLaunch(kernel Kernel, first, threads, groupSize int64) (time.Duration, error) {
	const profiling, started, ended = 2, 0x1282, 0x1283
	if q.timed == 0 {
		var status Status
		q.timed, _, _ = purego.SyscallN(createCommandQueue.address, q.context, uintptr(q.device), profiling, uintptr(unsafe.Pointer(&status)))
		if err := createCommandQueue.check(status); err != nil {
			return 0, err
		}
	}
	if err := q.launch(q.timed, kernel, first, threads, groupSize, q.word(3, 0)); err != nil {
		return 0, err
	}
	event := uintptr(q.words[3])
	err := errors.Join(
		q.call(finish, q.timed),
		q.call(getEventProfilingInfo, event, started, 8, q.word(0, 0), 0),
		q.call(getEventProfilingInfo, event, ended, 8, q.word(1, 0), 0),
		q.call(releaseEvent, event))
	return time.Duration(q.words[1] - q.words[0]), err
}

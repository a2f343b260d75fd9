package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
)

const (
	// maxHeld bounds the commands that wait for a build, and maxQueued those that
	// the driver holds, each of which takes its memory.
	maxHeld   = 1 << 10
	maxQueued = 1 << 12
	// flushEvery is how many commands a driver may collect before the device must start.
	flushEvery = 64
	// stagingBytes is the room for data that is copied so that its write need not wait.
	stagingBytes = 256 << 10
	// maxThreads is the largest grid that every driver takes in one launch.
	maxThreads = 1 << 31
)

type device struct {
	info  backend.Info
	queue *cl.Queue
	// options are those to build with, to be tried in turn.
	options []string
	// volatileShared is as in clc.Program.
	volatileShared bool
	// skipsHeader is set while the driver is taken for PoCL on a CPU; see isPoCLOnCPU.
	skipsHeader bool
	isOclgrind  bool
	buffers     map[*buffer]struct{}
	built       []cl.Kernel
	unbuilt     []*kernel
	programs    []cl.Program
	// version is the device's OpenCL version, which may name its instruction set.
	version string
	// cache and log may be nil.
	cache *cache
	log   io.Writer

	// Drivers allocate at a buffer's first use, and one on the CPU would sooner exhaust
	// the machine than refuse, so the total is counted here.
	usedBytes, totalBytes int64
	// commit, unless nil, makes that first use.
	commit func(cl.Memory) error
	// enqueue is the queue's Launch, or its TimeLaunch.
	enqueue func(kernel cl.Kernel, first, threads, groupSize int64) error

	// held are the commands from the first launch of an unbuilt kernel on.
	held []func() error
	// freed are the buffers that held commands may still need.
	freed []cl.Memory
	// queued counts the commands since the last wait, and staged holds their data.
	queued int
	staged []byte
	pinner runtime.Pinner
}

type buffer struct {
	memory cl.Memory
	bytes  int64
}

func (b *buffer) Bytes() int64 { return b.bytes }

// within finds the driver's buffer, given that a range lies inside it.
func within(b backend.Buffer, offset, bytes int64) (cl.Memory, error) {
	return b.(*buffer).memory, backend.CheckRange(b, offset, bytes)
}

func (d *device) Info() backend.Info { return d.info }

func (d *device) Alloc(bytes int64) (backend.Buffer, error) {
	if bytes > d.info.MaxBufferBytes {
		return nil, fmt.Errorf("%w: %d bytes are more than the %d that a buffer on %q may have", backend.ErrOutOfMemory, bytes, d.info.MaxBufferBytes, d.info.Name)
	}
	if d.usedBytes+bytes > d.totalBytes {
		return nil, fmt.Errorf("%w: %d more bytes are needed, and %d of the device's %d are in use", backend.ErrOutOfMemory, bytes, d.usedBytes, d.totalBytes)
	}
	memory, err := d.queue.Alloc(bytes)
	if err == nil && d.commit != nil {
		if err = d.commit(memory); err != nil {
			err = errors.Join(err, memory.Release())
		}
	}
	if err != nil {
		return nil, classified(err, cl.OutOfResources, cl.InvalidBufferSize)
	}
	b := &buffer{memory, bytes}
	d.usedBytes += bytes
	d.buffers[b] = struct{}{}
	return b, nil
}

// touch is the commit of a GPU, whose driver would otherwise find that it has no room only at a launch,
// when it is too late for the caller to free something and try again.
func (d *device) touch(memory cl.Memory) error { return d.queue.Write(memory, 0, []byte{0}, true) }

func (d *device) Free(freed backend.Buffer) {
	b := freed.(*buffer)
	delete(d.buffers, b)
	d.usedBytes -= b.bytes
	if d.freed = append(d.freed, b.memory); len(d.held) == 0 {
		d.releaseFreed()
	}
}

func (d *device) releaseFreed() {
	for _, memory := range d.freed {
		// This fails only for a buffer that is gone already.
		_ = memory.Release()
	}
	d.freed = d.freed[:0]
}

func (d *device) Write(to backend.Buffer, offset int64, data []byte) error {
	memory, err := within(to, offset, int64(len(data)))
	if err != nil || len(data) == 0 {
		return err
	}
	if len(d.staged)+len(data) > stagingBytes {
		// A write that blocks may return once the driver has a copy, before earlier commands have run.
		return d.waitWith(func() error {
			if err := d.queue.Write(memory, offset, data, true); err != nil {
				return err
			}
			return d.queue.Finish()
		})
	}
	staged := d.stage(data)
	if len(d.held) > 0 {
		return d.hold(func() error { return d.queue.Write(memory, offset, staged, false) })
	}
	return d.sent(d.queue.Write(memory, offset, staged, false))
}

// Map declines on a GPU, whose driver would make a whole copy on the host.
func (d *device) Map(b backend.Buffer) (memory []byte, err error) {
	if d.info.CPU {
		err = d.waitWith(func() (err error) {
			memory, err = d.queue.Map(b.(*buffer).memory, b.Bytes())
			return err
		})
	}
	return memory, err
}

func (d *device) Unmap(b backend.Buffer, memory []byte) error {
	return d.sent(d.queue.Unmap(b.(*buffer).memory, memory))
}

// stage returns a copy of data that lasts until the next wait.
func (d *device) stage(data []byte) []byte {
	if d.staged == nil {
		d.staged = make([]byte, 0, stagingBytes)
		d.pinner.Pin(&d.staged[:1][0])
	}
	d.staged = append(d.staged, data...)
	return d.staged[len(d.staged)-len(data):]
}

func (d *device) Read(from backend.Buffer, offset int64, data []byte) error {
	memory, err := within(from, offset, int64(len(data)))
	switch {
	case err != nil:
		return err
	case len(data) == 0:
		return d.Wait()
	default:
		return d.waitWith(func() error { return d.queue.Read(memory, offset, data) })
	}
}

func (d *device) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	target, targetErr := within(to, toOffset, bytes)
	origin, originErr := within(from, fromOffset, bytes)
	if err := errors.Join(targetErr, originErr); err != nil || bytes == 0 {
		return err
	}
	if len(d.held) > 0 {
		return d.hold(func() error { return d.queue.Copy(target, toOffset, origin, fromOffset, bytes) })
	}
	return d.sent(d.queue.Copy(target, toOffset, origin, fromOffset, bytes))
}

func (d *device) Launch(prepared backend.Kernel, groups int64, args []backend.Arg) error {
	k := prepared.(*kernel)
	if len(args) != len(k.Kernel.Params) {
		return fmt.Errorf("kernel %s takes %d arguments, not %d", k.Kernel.Name, len(k.Kernel.Params), len(args))
	}
	if k.failure != nil { // its cause, such as a full disk, may have passed
		k.failure, d.unbuilt = nil, append(d.unbuilt, k)
	}
	if k.handle == 0 || len(d.held) > 0 {
		kept := slices.Clone(args)
		return d.hold(func() error { return d.launch(k, groups, kept) })
	}
	return d.sent(d.launch(k, groups, args))
}

func (d *device) launch(k *kernel, groups int64, args []backend.Arg) error {
	err := k.failure
	if err == nil {
		err = d.setArguments(k, args)
	}
	atOnce := (maxThreads - 1) / k.GroupSize
	for first := int64(0); first < groups && err == nil; first += atOnce {
		err = d.enqueue(k.handle, first*k.GroupSize, min(atOnce, groups-first)*k.GroupSize, k.GroupSize)
	}
	if err != nil {
		return backend.InKernel(k.Kernel, refusal(err, k.GroupSize, d.queue.LargestGroup(k.handle)))
	}
	return nil
}

// TimeLaunch implements backend.Timer.
func (d *device) TimeLaunch(prepared backend.Kernel, groups int64, args []backend.Arg) (total time.Duration, _ error) {
	defer func(plain func(cl.Kernel, int64, int64, int64) error) { d.enqueue = plain }(d.enqueue)
	d.enqueue = func(kernel cl.Kernel, first, threads, groupSize int64) error {
		took, err := d.queue.TimeLaunch(kernel, first, threads, groupSize)
		total += took
		return err
	}
	err := cmp.Or(d.Launch(prepared, groups, args), d.Wait())
	return total, err
}

func (d *device) setArguments(k *kernel, args []backend.Arg) (err error) {
	previous := k.args
	k.args = nil
	for i, arg := range args {
		switch param := &k.Kernel.Params[i]; {
		case previous != nil && previous[i] == arg:
		case param.Space == imp.NoSpace:
			err = d.queue.SetScalar(k.handle, i, param.Type.Size(), arg.Bits)
		case arg.Buffer == nil:
			err = d.queue.SetMemory(k.handle, i, 0)
		default:
			err = d.queue.SetMemory(k.handle, i, arg.Buffer.(*buffer).memory)
		}
		if err != nil {
			return err
		}
	}
	k.args = append(previous[:0], args...)
	return nil
}

// hold keeps a command from the driver, since it or an earlier one needs a build.
func (d *device) hold(command func() error) error {
	d.held = append(d.held, command)
	if d.queued++; len(d.held) >= maxHeld {
		return d.Wait()
	}
	return nil
}

// sent takes the outcome of handing a command to the driver.
func (d *device) sent(err error) error {
	switch d.queued++; {
	case err != nil:
		return d.waitWith(func() error { return err }) // which finds out whether the queue still works
	case d.queued >= maxQueued:
		return d.Wait()
	case d.queued%flushEvery == 0:
		return classified(d.queue.Flush())
	}
	return nil
}

func (d *device) Wait() error {
	if d.queued == 0 {
		return nil
	}
	return d.waitWith(d.queue.Finish)
}

// waitWith sends on what is held, and then runs a command that empties the queue.
// What is held behind a command that fails is dropped.
func (d *device) waitWith(blocking func() error) (err error) {
	if len(d.held) > 0 && len(d.unbuilt) > 0 {
		d.buildAll()
	}
	for i := 0; i < len(d.held) && err == nil; i++ {
		err = d.held[i]()
	}
	d.held = nil
	d.releaseFreed()
	if err == nil {
		err = blocking()
	}
	// Staged data may still be in use after an error. A queue that cannot be waited for is dead.
	if err != nil && d.queue.Finish() != nil {
		err = lost(err)
	} else {
		err = classified(err)
	}
	d.cache.save()
	d.queued, d.staged = 0, d.staged[:0]
	return err
}

// Close drops what is held, since nothing could see its effect.
func (d *device) Close() error {
	if d.queue == nil {
		return nil
	}
	d.held = nil
	errs := []error{d.waitWith(d.queue.Finish)}
	d.pinner.Unpin()
	errs = slices.Concat(errs, list.Map(d.built, cl.Kernel.Release), list.Map(d.programs, cl.Program.Release))
	for b := range d.buffers {
		errs = append(errs, b.memory.Release())
	}
	errs = append(errs, d.queue.Release())
	*d = device{info: d.info}
	return errors.Join(errs...)
}

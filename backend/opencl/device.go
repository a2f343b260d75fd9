package opencl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/ir/imp"
)

const (
	// maxHeld bounds the commands that wait for a build, and maxQueued those that
	// the driver holds, each of which takes its memory.
	maxHeld   = 1 << 10
	maxQueued = 1 << 12
	// maxStaged bounds the bytes that are copied so that a write need not wait.
	maxStaged = 16 << 20
	// maxThreads is the largest grid that every driver takes in one launch.
	maxThreads = 1 << 31
)

type device struct {
	info       backend.Info
	queue      *cl.Queue
	options    string
	skipHeader bool
	buffers    map[*buffer]struct{}
	built      []cl.Kernel
	unbuilt    []*kernel

	// held are the commands from the first launch of an unbuilt kernel on.
	held []func() error
	// freed are the buffers that held commands may still need.
	freed []cl.Memory
	// The rest describes what has happened since the last wait.
	queued int
	staged int
	pinner runtime.Pinner
}

type buffer struct {
	memory cl.Memory
	bytes  int64
}

func (b *buffer) Bytes() int64 { return b.bytes }

// within finds the driver's buffer, given that a range lies inside it.
func within(b backend.Buffer, offset, bytes int64) (cl.Memory, error) {
	if offset < 0 || bytes < 0 || offset > b.Bytes()-bytes {
		return 0, fmt.Errorf("%d bytes at offset %d are outside a buffer of %d", bytes, offset, b.Bytes())
	}
	return b.(*buffer).memory, nil
}

// classified lets callers recognise a lack of memory, whenever the driver notices it.
func classified(err error) error {
	if errors.Is(err, cl.AllocationFailure) || errors.Is(err, cl.OutOfHostMemory) || errors.Is(err, cl.InvalidBufferSize) {
		return fmt.Errorf("%w: %w", backend.ErrOutOfMemory, err)
	}
	return err
}

func (d *device) Info() backend.Info { return d.info }

func (d *device) Alloc(bytes int64) (backend.Buffer, error) {
	if bytes > d.info.MaxBufferBytes {
		return nil, fmt.Errorf("%w: %d bytes are more than the %d that a buffer on %q may have", backend.ErrOutOfMemory, bytes, d.info.MaxBufferBytes, d.info.Name)
	}
	memory, err := d.queue.Alloc(bytes)
	if err != nil {
		return nil, classified(err)
	}
	b := &buffer{memory, bytes}
	d.buffers[b] = struct{}{}
	return b, nil
}

func (d *device) Free(freed backend.Buffer) {
	b := freed.(*buffer)
	delete(d.buffers, b)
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
	if d.staged+len(data) > maxStaged {
		return d.waitWith(func() error { return d.queue.Write(memory, offset, data, true) })
	}
	data = slices.Clone(data)
	d.pinner.Pin(&data[0])
	d.staged += len(data)
	return d.submit(false, func() error { return d.queue.Write(memory, offset, data, false) })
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
	return d.submit(false, func() error { return d.queue.Copy(target, toOffset, origin, fromOffset, bytes) })
}

func (d *device) Launch(prepared backend.Kernel, groups int64, args []backend.Arg) error {
	k := prepared.(*kernel)
	if len(args) != len(k.Kernel.Params) {
		return fmt.Errorf("kernel %s takes %d arguments, not %d", k.Kernel.Name, len(k.Kernel.Params), len(args))
	}
	args = slices.Clone(args)
	return d.submit(k.handle == 0, func() error {
		if err := d.launch(k, groups, args); err != nil {
			return fmt.Errorf("%v: kernel %s: %w", k.Kernel.Pos, k.Kernel.Name, err)
		}
		return nil
	})
}

func (d *device) launch(k *kernel, groups int64, args []backend.Arg) (err error) {
	if k.failure != nil {
		return k.failure
	}
	previous := k.args
	k.args = nil
	for i, arg := range args {
		switch param := &k.Kernel.Params[i]; {
		case previous != nil && previous[i] == arg:
		case param.Space == imp.NoSpace:
			err = k.handle.SetScalar(i, param.Type.Size(), arg.Bits)
		case arg.Buffer == nil:
			err = k.handle.SetMemory(i, 0)
		default:
			err = k.handle.SetMemory(i, arg.Buffer.(*buffer).memory)
		}
		if err != nil {
			return err
		}
	}
	k.args = args
	atOnce := (maxThreads - 1) / k.GroupSize
	for first := int64(0); first < groups && err == nil; first += atOnce {
		err = d.queue.Launch(k.handle, first*k.GroupSize, min(atOnce, groups-first)*k.GroupSize, k.GroupSize)
	}
	return err
}

// submit hands a command to the driver, unless it or an earlier one needs a build.
func (d *device) submit(needsBuild bool, command func() error) error {
	if needsBuild || len(d.held) > 0 {
		d.held = append(d.held, command)
	} else if err := command(); err != nil {
		return classified(err)
	}
	if d.queued++; d.queued >= maxQueued || len(d.held) >= maxHeld {
		return d.Wait()
	}
	return nil
}

func (d *device) Wait() error { return d.waitWith(d.queue.Finish) }

// waitWith sends on what is held, and then runs a command that blocks. What is
// held behind a command that fails is dropped.
func (d *device) waitWith(blocking func() error) (err error) {
	if len(d.held) > 0 && len(d.unbuilt) > 0 {
		d.build(d.unbuilt)
		d.unbuilt = nil
	}
	for i := 0; i < len(d.held) && err == nil; i++ {
		err = d.held[i]()
	}
	d.held = nil
	d.releaseFreed()
	if err == nil {
		err = blocking()
	}
	if err != nil {
		// Staged data may still be in use, and the first error says more than this one would.
		_ = d.queue.Finish()
	}
	d.pinner.Unpin()
	d.queued, d.staged = 0, 0
	return classified(err)
}

// Close drops what is held, since nothing could see its effect.
func (d *device) Close() error {
	if d.queue == nil {
		return nil
	}
	d.held = nil
	errs := []error{d.Wait()}
	for _, handle := range d.built {
		errs = append(errs, handle.Release())
	}
	for b := range d.buffers {
		errs = append(errs, b.memory.Release())
	}
	errs = append(errs, d.queue.Release())
	*d = device{info: d.info}
	return errors.Join(errs...)
}

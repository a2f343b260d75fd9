package opencl

import (
	"errors"
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func TestTheDriversStatusesAreClassified(t *testing.T) {
	l := newLauncher(t)
	l.queue(storing("fine", imp.Int(prim.I32, 7)))
	// The numbers are the specification's.
	for status, want := range map[cl.Status]error{
		-2: backend.ErrDeviceLost, -36: backend.ErrDeviceLost,
		-4: backend.ErrOutOfMemory, -6: backend.ErrOutOfMemory,
		-5: nil, -54: nil,
	} {
		err := l.sent(fmt.Errorf("clEnqueueNDRangeKernel: %w", status))
		for _, class := range []error{backend.ErrDeviceLost, backend.ErrOutOfMemory} {
			if !errors.Is(err, status) || errors.Is(err, class) != (class == want) {
				t.Errorf("status %d gave %v, want %v", status, err, want)
			}
		}
	}
	l.expect(7)
}

// The buffers are never used, so they take no memory.
func TestAllBuffersTogetherAreLimited(t *testing.T) {
	l := newLauncher(t)
	l.totalBytes = min(l.totalBytes, 1<<20)
	first, err := l.Alloc(l.totalBytes / 2)
	must(t, err)
	if _, err := l.Alloc(l.totalBytes / 2); !errors.Is(err, backend.ErrOutOfMemory) {
		t.Errorf("got %v, want ErrOutOfMemory", err)
	}
	l.Free(first)
	_, err = l.Alloc(l.totalBytes / 2)
	must(t, err)
}

func TestAFailedBuildIsTriedAgain(t *testing.T) {
	l := newLauncher(t)
	options, skipsHeader := l.options, l.skipsHeader
	l.options = []string{"-no-such-option"}
	k := l.queue(storing("unlucky", imp.Int(prim.I32, 5)))
	if l.Wait() == nil {
		t.Fatal("the driver took an unknown option")
	}
	l.options, l.skipsHeader = options, skipsHeader
	must(t, l.Launch(k, 1, []backend.Arg{{Buffer: l.buffer}}))
	l.expect(5)
}

func TestALazyDriverRunsOutOfMemoryAtTheAllocation(t *testing.T) {
	l := newLauncher(t)
	l.commit = l.touch
	_, err := l.Alloc(64)
	must(t, err)
	used := l.usedBytes
	for _, status := range []cl.Status{cl.AllocationFailure, cl.OutOfResources} {
		l.commit = func(cl.Memory) error { return status }
		if _, err := l.Alloc(64); !errors.Is(err, backend.ErrOutOfMemory) || l.usedBytes != used {
			t.Errorf("status %d gave %v, and %d more bytes are counted", status, err, l.usedBytes-used)
		}
	}
}

// The driver is asked for another size than the kernel was built for, which it refuses as it would too large a one.
func TestARefusedGroupNamesASmallerSize(t *testing.T) {
	l := newLauncher(t)
	l.enqueue = func(k cl.Kernel, first, threads, size int64) error {
		return l.device.queue.Launch(k, first, 2*threads, 2*size)
	}
	kernel := storing("greedy", imp.Int(prim.I32, 1))
	kernel.GroupSize = 48
	k := l.queue(kernel)
	if refused, _ := errors.AsType[backend.GroupRefused](l.Wait()); refused != (backend.GroupRefused{Size: 48, Most: 32}) {
		t.Errorf("got %+v", refused)
	}
	if promised := l.device.queue.LargestGroup(k.handle); promised < 48 {
		t.Errorf("the driver promises groups of %d", promised)
	}
	for _, c := range []struct {
		status               cl.Status
		size, promised, want int64
	}{
		{cl.InvalidGroupSize, 1024, 192, 128}, {cl.InvalidGroupSize, 256, 0, 128}, {cl.InvalidGroupSize, 1, 0, 0},
		{cl.OutOfResources, 1024, 256, 256}, {cl.OutOfResources, 256, 256, 0}, {cl.AllocationFailure, 1024, 256, 0},
	} {
		if refused, _ := errors.AsType[backend.GroupRefused](refusal(c.status, c.size, c.promised)); refused.Most != c.want {
			t.Errorf("%+v gave %d", c, refused.Most)
		}
	}
}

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

package futhark_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/futhark"
)

// A faulty device is a real one that fails some of what it is asked.
type faulty struct {
	backend.Device
	// The steps from failsFrom up to failsTo fail with err, and do nothing.
	steps, failsFrom, failsTo int
	err                       error
	// Allocations fail beyond room bytes, if that is set.
	held, room int64
	// built spares the driver the builds of a program that is started afresh.
	built map[string]backend.Kernel
}

func (f *faulty) install(s session) {
	if f.built == nil {
		f.built = map[string]backend.Kernel{}
	}
	s.Interpose(func(device backend.Device) backend.Device {
		f.Device = device
		return f
	})
}

func (f *faulty) step(work func() error) error {
	if f.steps++; f.failsFrom <= f.steps && f.steps < f.failsTo {
		return f.err
	}
	return work()
}

// Alloc gives memory that is not zero, as a GPU may.
func (f *faulty) Alloc(bytes int64) (b backend.Buffer, err error) {
	if f.room > 0 && f.held+bytes > f.room {
		return nil, backend.ErrOutOfMemory
	}
	err = f.step(func() (err error) {
		b, err = f.Device.Alloc(bytes)
		return err
	})
	if err != nil {
		return nil, err
	}
	f.held += bytes
	return b, f.Device.Write(b, 0, []byte("garbage!"))
}

func (f *faulty) Free(b backend.Buffer) {
	f.held -= b.Bytes()
	f.Device.Free(b)
}

func (f *faulty) Prepare(s *backend.Specialised) (backend.Kernel, error) {
	key := fmt.Sprint(s.Kernel.Name, " ", s.GroupSize)
	err := f.step(func() (err error) {
		if f.built[key] == nil {
			f.built[key], err = f.Device.Prepare(s)
		}
		return err
	})
	return f.built[key], err
}

func (f *faulty) Write(to backend.Buffer, offset int64, data []byte) error {
	return f.step(func() error { return f.Device.Write(to, offset, data) })
}

func (f *faulty) Read(from backend.Buffer, offset int64, data []byte) error {
	return f.step(func() error { return f.Device.Read(from, offset, data) })
}

func (f *faulty) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	return f.step(func() error { return f.Device.Copy(to, toOffset, from, fromOffset, bytes) })
}

func (f *faulty) Launch(kernel backend.Kernel, groups int64, args []backend.Arg) error {
	return f.step(func() error { return f.Device.Launch(kernel, groups, args) })
}

func (f *faulty) Wait() error { return f.step(f.Device.Wait) }

// busy asks every kind of thing of the device: it computes a constant, copies an argument
// that it consumes, and has a kernel that may fail.
func busy(s session) (string, error) {
	xs, err := futhark.Upload(s.Context(), s.Program, []int32{5, 6, 7})
	if err != nil {
		return "", err
	}
	var first, second, constant ints
	defer func() { _, _, _, _ = xs.Close(), first.Close(), second.Close(), constant.Close() }()
	if err := s.Call(s.Context(), "twice", []any{xs}, &first, &second, &constant); err != nil {
		return "", err
	}
	var sum int32
	var all []int32
	if err := s.Call(s.Context(), "busy", []any{first, []int64{1, 2, 0}}, &sum, &all); err != nil {
		return "", err
	}
	unchanged, err := second.Download(s.Context())
	return fmt.Sprint(sum, all, unchanged), err
}

const busyResult = "13 [6 13 15 2 6 7] [5 6 7]"

func TestEveryStepOfACallMayFail(t *testing.T) {
	onEachBackend(t, func(s session) {
		device := &faulty{}
		device.install(s)
		s.expect(must(busy(s)), busyResult)
		steps := device.steps
		wantUsed, _ := s.Memory()
		for _, fault := range []error{errors.New("the build failed"), futhark.ErrOutOfMemory, futhark.ErrDeviceLost} {
			for first := 1; first <= steps; first++ {
				for _, count := range []int{1, steps} {
					device.install(s)
					device.steps, device.failsFrom, device.failsTo, device.err = 0, first, first+count, fault
					// Only a single lack of memory can be overcome.
					if got, err := busy(s); !errors.Is(err, fault) && (got != busyResult || count > 1 || !errors.Is(fault, futhark.ErrOutOfMemory)) {
						s.Fatalf("with %q at step %d, got %q, %v", fault, first, got, err)
					}
					device.failsTo = 0
					got, err := busy(s)
					if used, kept := s.Memory(); got != busyResult || used != wantUsed || device.held != used+kept {
						s.Fatalf("after %q at step %d, got %q, %v; %d bytes are used, %d kept and %d held", fault, first, got, err, used, kept, device.held)
					}
				}
			}
		}
	})
}

func TestClosingValuesMakesRoom(t *testing.T) {
	onEachBackend(t, func(s session) {
		(&faulty{room: 1 << 20}).install(s)
		large := make([]int32, 100_000)
		first, second := s.upload(large...), s.upload(large...)
		s.expectError(errorOf(futhark.Upload(s.Context(), s.Program, large)), futhark.ErrOutOfMemory)
		err := errorOf(call[ints](s, "increment", first))
		s.expectError(err, futhark.ErrOutOfMemory)
		failure, _ := errors.AsType[*futhark.Failure](err)
		s.expect(cmp.Or(failure, &futhark.Failure{}).Message, "out of device memory: an array needs 400000 bytes, and 800000 are in use")
		s.expect(strings.Contains(err.Error(), "calls.fut:7:"), "true")
		must(0, second.Close())
		s.expect(must(call[[]int32](s, "increment", first))[99_999], "1")
	})
}

func TestAnArrayTooLargeForTheDevice(t *testing.T) {
	onEachBackend(t, func(s session) {
		s.expectError(errorOf(call[[][]int64](s, "square", 1<<25)), futhark.ErrOutOfMemory)
		// The rows share their memory in Go, but could not on the device.
		rows, row := make([][]uint8, 1<<16), make([]uint8, 1<<26)
		for i := range rows {
			rows[i] = row
		}
		s.expectError(errorOf(futhark.Upload(s.Context(), s.Program, rows)), futhark.ErrOutOfMemory)
		s.expect(must(call[[]int32](s, "increment", []int32{1})), "[2]")
	})
}

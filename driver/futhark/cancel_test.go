package futhark_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/futhark"
)

// An expiring context passes its deadline once it has been asked so many times.
type expiring struct {
	context.Context
	polls int
}

func (e *expiring) Err() error {
	if e.polls--; e.polls < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

// An array of this many elements is too large to be backed up for a small write.
const largeCount = 400_000

func counting(count int) []int32 {
	xs := make([]int32, count)
	for i := range xs {
		xs[i] = int32(i)
	}
	return xs
}

// cancelEverywhere calls an entry point on a count and two arrays, with a deadline at each
// poll in turn. It returns how many of those calls were cancelled.
func (s session) cancelEverywhere(name string, count int, xs, ys []int32) (cancelled int) {
	s.Helper()
	want := must(call[[]int32](s, name, count, xs, ys))
	before, _ := s.Memory()
	for polls := 0; ; polls++ {
		first, second := s.upload(xs...), s.upload(ys...)
		ctx := &expiring{s.Context(), polls}
		var result ints
		switch err := s.Call(ctx, name, []any{count, first, second}, &result); {
		case errors.Is(err, context.DeadlineExceeded):
			cancelled++
			if !slices.Equal(must(first.Download(s.Context())), xs) || !slices.Equal(must(second.Download(s.Context())), ys) {
				s.Fatalf("%s has changed an argument, when cancelled at poll %d", name, polls)
			}
			result = must(call[ints](s, name, count, first, second))
		case err != nil:
			s.Fatal(err)
		}
		if !slices.Equal(must(result.Download(s.Context())), want) {
			s.Fatalf("%s is wrong after a deadline at poll %d", name, polls)
		}
		s.expectError(errorOf(first.Download(s.Context())), futhark.ErrConsumed)
		_, _ = result.Close(), second.Close()
		if after, _ := s.Memory(); after > before+64 { // the pool's blocks fit loosely
			s.Fatalf("%s leaks %d bytes with a deadline at poll %d", name, after-before, polls)
		}
		if ctx.polls >= 0 {
			return cancelled
		}
	}
}

func TestACancelledCallLeavesItsArgumentsIntact(t *testing.T) {
	const rounds = 16
	small, large := counting(32), counting(largeCount)
	withLoopsOnHost(t, func(s session) {
		for _, test := range []struct {
			name   string
			xs, ys []int32
			// stops is whether the call can be cancelled in each round.
			stops bool
		}{
			{"put_row", small, small[4:], false},
			{"put_row", large, small, false},
			{"put_rows", small, small[4:], true},
			{"put_rows", large, small, false},
			{"put_rows", large, large[1:], true},
			{"put_each", small, small, true},
			{"put_each", large, small, false},
			{"put_both", small, small, true},
			{"put_both", small, large, true}, // commits when it already has a backup
			{"put_until", small, small, true},
			{"put_until", large, small, false},
			{"put_until", large, large, true},
			{"search_then_put", large, small, true},
		} {
			few, many := s.cancelEverywhere(test.name, 1, test.xs, test.ys), s.cancelEverywhere(test.name, 1+rounds, test.xs, test.ys)
			if stops := many >= few+rounds; few == 0 || stops != test.stops {
				s.Errorf("%s on %d and %d elements stopped at %d and at %d polls", test.name, len(test.xs), len(test.ys), few, many)
			}
		}
	})
}

func TestALoopInOneWorkgroupStopsBetweenLaunches(t *testing.T) {
	const endless = math.MaxInt32
	onEachBackend(t, func(s session) {
		large := counting(largeCount)
		held := s.upload(large...)
		s.expectError(s.Call(&expiring{s.Context(), 6}, "put_rows", []any{endless, held, counting(1000)}, new(ints)), context.DeadlineExceeded)
		s.expect(slices.Equal(must(held.Download(s.Context())), large), "true")
		s.expectError(s.Call(&expiring{s.Context(), 6}, "put_until", []any{endless, large, counting(1000)}, new(ints)), context.DeadlineExceeded)
	})
}

func withLoopsOnHost(t *testing.T, test func(session)) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) { test(open(t, futhark.Options{Backend: backend, Tuning: compiled().LoopsOnHost()})) })
	}
}

func TestALongCallStopsIfNothingIsLost(t *testing.T) {
	withLoopsOnHost(t, func(s session) {
		large := counting(largeCount)
		original := s.upload(large...)
		var shared ints
		must(0, s.Call(s.Context(), "twice", []any{original}, &shared, new([]int32), new([]int32)))
		// A slice and a value that shares its memory need no backup.
		for _, xs := range []any{large, shared} {
			err := s.Call(&expiring{s.Context(), 50}, "put_until", []any{1000, xs, []int32{0}}, new(ints))
			s.expectError(err, context.DeadlineExceeded)
		}
		must(0, original.Close())
		// So many rounds are worth one, however little each of them writes.
		err := s.Call(&expiring{s.Context(), 50}, "put_rows", []any{10_000, shared, []int32{7}}, new(ints))
		s.expectError(err, context.DeadlineExceeded)
		s.expect(slices.Equal(must(shared.Download(s.Context())), large), "true")
	})
}

// copying counts the bytes that a device copies.
type copying struct {
	backend.Device
	bytes int64
}

func (c *copying) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	c.bytes += bytes
	return c.Device.Copy(to, toOffset, from, fromOffset, bytes)
}

func TestASmallUpdateOfALargeArrayDoesNotCopyIt(t *testing.T) {
	onEachBackend(t, func(s session) {
		device := &copying{}
		s.Interpose(func(real backend.Device) backend.Device {
			device.Device = real
			return device
		})
		xs := s.upload(counting(largeCount)...)
		for _, name := range []string{"put_row", "put_rows", "put_each", "put_until"} {
			must(0, s.Call(context.Background(), name, []any{3, xs, []int32{7, 8, 9}}, &xs)) // a call that builds would keep a backup
			xs = must(call[ints](s, name, 3, xs, []int32{7, 8, 9}))
		}
		if used, kept := s.Memory(); device.bytes > 1000 || used+kept > 4*largeCount+1000 {
			s.Errorf("copied %d bytes, and holds %d", device.bytes, used+kept)
		}
	})
}

func TestABackupNeverCostsACallItsMemory(t *testing.T) {
	const count = 100_000
	onEachBackend(t, func(s session) {
		xs, device := counting(count), &faulty{}
		want := must(call[[]int32](s, "put_then_grow", 2, xs, xs[:2]))
		// There is no room for the backup, or none for the result beside it.
		for _, test := range []struct {
			name string
			room int64
		}{{"put_each", 4*count + 1000}, {"put_then_grow", 3*4*count + 1000}} {
			device.install(s)
			device.room = test.room
			held := s.upload(xs...)
			got := must(call[[]int32](s, test.name, 2, held, xs[:2]))
			s.expect(fmt.Sprint(got[:4]), fmt.Sprint(want[:4]))
			s.Memory() // frees the consumed array
		}
	})
}

package futhark_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/futhgo/futhgo/backend/contract"
)

var calls = flag.Int("calls", 5000, "the calls that TestMemoryStaysFlat makes on each API")

// A footprint is in bytes. Resident includes what the driver takes, and is known only on Linux.
type footprint struct{ used, kept, heap, resident int64 }

func measure(s session) (f footprint) {
	f.used, f.kept = s.Memory()
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	text, _ := os.ReadFile("/proc/self/statm")
	var size, pages int64
	_, _ = fmt.Sscan(string(text), &size, &pages)
	f.heap, f.resident = int64(stats.HeapAlloc), pages*int64(os.Getpagesize())
	return f
}

const (
	goroutines   = 8
	callsInRound = 5
	sizes        = 7
	largestBytes = 4 * 100 * sizes
)

// round calls with values on the device and with slices, and fails in a kernel and on the host.
func round(ctx context.Context, s session, shared ints, number int) {
	slice := make([]int32, 1+number%sizes*100)
	own := s.upload(slice...)
	updated := must(call[ints](s, "set", 0, own))
	var next ints
	must(0, s.Call(ctx, "increment", []any{updated}, &next))
	if got := must(call[[]int32](s, "increment", next)); got[0] != 11 || len(got) != len(slice) {
		s.Errorf("round %d gave %v", number, got)
	}
	if errorOf(call[[]int32](s, "gather", shared, []int64{-1})) == nil || errorOf(call[ints](s, "set", -1, slice)) == nil {
		s.Error("a bad index passed")
	}
	_, _ = updated.Close(), next.Close()
}

func TestMemoryStaysFlat(t *testing.T) {
	onEachBackend(t, func(s session) {
		shared := s.upload(make([]int32, 1000)...)
		after := func(calls int) footprint {
			var group sync.WaitGroup
			for g := range goroutines {
				group.Go(func() {
					for i := range calls / callsInRound / goroutines {
						ctx, cancel := context.WithCancel(s.Context())
						round(ctx, s, shared, g+i)
						cancel()
					}
				})
			}
			group.Wait()
			return measure(s)
		}
		first := after(2000)
		last := after(*calls)
		s.Logf("%d calls took memory from %+v to %+v", *calls, first, last)
		// How many blocks of each size the pool keeps depends on the order of the calls.
		if last.used != first.used || last.kept > goroutines*3*sizes*largestBytes || last.heap > first.heap+128<<10 ||
			last.resident > first.resident+8<<20 && !contract.RaceDetector {
			s.Errorf("memory went from %+v to %+v", first, last)
		}
		runtime.KeepAlive(shared)
	})
}

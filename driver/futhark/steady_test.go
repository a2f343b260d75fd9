package futhark_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

type lineWriter func(line string)

func (w lineWriter) Write(line []byte) (int, error) {
	w(string(line))
	return len(line), nil
}

func TestCancellation(t *testing.T) {
	for _, backend := range backends {
		lines, at := 0, func() {}
		counter := lineWriter(func(line string) {
			if strings.HasPrefix(line, "Building") {
				return
			}
			if lines++; lines == 100 {
				at()
			}
		})
		s := open(t, futhark.Options{Backend: backend, Log: counter, Trace: counter, Tuning: compiled().LoopsOnHost()})
		xs := s.upload(1, 2, 3)
		before, _ := s.Memory()
		for name, args := range map[string][]any{"steps": {1 << 60, xs}, "spin": {1}} {
			ctx, cancel := context.WithCancel(t.Context())
			lines, at = 0, func() {
				// A call that is waiting for its turn can be cancelled too.
				waiting, stop := context.WithTimeout(t.Context(), time.Millisecond)
				defer stop()
				s.expectError(errorOf(xs.Download(waiting)), context.DeadlineExceeded)
				cancel()
			}
			result := map[string]any{"steps": new(ints), "spin": new(int64)}[name]
			s.expectError(s.Call(ctx, name, args, result), context.Canceled)
			s.expect(lines, "100")
			cancel()
		}
		s.expect(xs, "[1 2 3]") // which waits for the turn that a cancelled call may still be ending
		after, _ := s.Memory()
		s.expect(after-before, "0")
		s.expect(must(call[ints](s, "steps", 2, xs)), "[5 3 4]")
	}
}

func TestADroppedValueIsFreed(t *testing.T) {
	s := open(t, futhark.Options{})
	s.upload(1, 2, 3)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); runtime.GC() {
		if used, _ := s.Memory(); used == 0 {
			return
		}
	}
	t.Error("its memory is still in use")
}

func TestACallAllocatesNothingForEachLaunch(t *testing.T) {
	withLoopsOnHost(t, func(s session) {
		xs := s.upload(1, 2, 3)
		allocations := func(launches int64) float64 {
			return testing.AllocsPerRun(3, func() { _ = must(call[ints](s, "steps", launches, xs)).Close() })
		}
		if few, many := allocations(300), allocations(900); many > few+5 && !contract.RaceDetector {
			s.Errorf("300 launches made %v allocations, and 900 made %v", few, many)
		}
	})
}

// A recorder is a device that can repeat its last launch.
type recorder struct {
	backend.Device
	kernel backend.Kernel
	groups int64
	args   []backend.Arg
}

func (r *recorder) Launch(kernel backend.Kernel, groups int64, args []backend.Arg) error {
	r.kernel, r.groups, r.args = kernel, groups, append([]backend.Arg(nil), args...)
	return r.Device.Launch(kernel, groups, args)
}

// bareLaunch returns a function that hands the kernel of increment straight to the backend,
// and waits for it.
func bareLaunch(b *testing.B, api string, elements int64) func() {
	device := &recorder{Device: must(devices.Open(api, "")).Device}
	context := host.NewContext(must(artifact.Decode(compiled().Encode())).Program, device, host.Config{})
	b.Cleanup(func() {
		context.Close()
		must(0, device.Close())
	})
	xs := must(context.Upload(values.Value{Elem: prim.I32, Shape: []int64{elements}, Data: make([]byte, 4*elements)}))
	must(context.Call("increment", []host.Value{xs}))
	return func() {
		must(0, device.Device.Launch(device.kernel, device.groups, device.args))
		must(0, device.Wait())
	}
}

// BenchmarkCallOverhead alternates a bare launch and wait with calls of an entry point that
// launches the same small kernel, and reports the time of each and their ratios.
func BenchmarkCallOverhead(b *testing.B) {
	for _, api := range backends {
		b.Run(api, func(b *testing.B) {
			s, slice := open(b, futhark.Options{Backend: api}), make([]int32, 64)
			xs := s.upload(slice...)
			ways := []struct {
				name  string
				run   func()
				total time.Duration
			}{
				{name: "bare", run: bareLaunch(b, api, int64(len(slice)))},
				{name: "on-device", run: func() { _ = must(call[ints](s, "increment", xs)).Close() }},
				{name: "slices", run: func() { must(call[[]int32](s, "increment", slice)) }},
			}
			for _, way := range ways {
				way.run()
			}
			const burst = 50
			for b.Loop() {
				for i := range ways {
					start := time.Now()
					for range burst {
						ways[i].run()
					}
					ways[i].total += time.Since(start)
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, way := range ways {
				if b.ReportMetric(way.total.Seconds()*1e6/float64(burst*b.N), way.name+"-µs"); i > 0 {
					b.ReportMetric(float64(way.total)/float64(ways[0].total), way.name+"/bare")
				}
			}
		})
	}
}

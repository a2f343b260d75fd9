package driver

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/futhgo/futhgo/driver/futhark"
)

// BenchmarkCCall alternates bursts of calls from Go and from testdata/c/timing.c, and
// reports the time of each and their ratio.
func BenchmarkCCall(b *testing.B) {
	w := withCLibrary(b)
	w.run(strictC + "-O2 timing.c prog.o -o timing" + linkFlags)
	compiled, _, err := Compile(os.DirFS("testdata/c"), "prog.fut", Options{})
	w.check(err)
	for _, api := range []string{"vulkan", "opencl"} {
		p, err := compiled.Open(futhark.Options{Backend: api})
		w.check(err)
		small, large, ctx := make([]int32, 64), make([]int32, 1<<22), b.Context()
		resident, err := futhark.Upload(ctx, p, small)
		w.check(err)
		var sum int32
		var result *futhark.OnDevice[[]int32]
		fromC := startTiming(w, api)
		for _, way := range []struct {
			name  string
			burst int
			call  func() error
		}{
			{"scalars", 20000, func() error { return p.Call(ctx, "add", []any{sum, int32(1)}, &sum) }},
			{"on-device", 200, func() error { return errors.Join(p.Call(ctx, "increment", []any{resident}, &result), result.Close()) }},
			{"small", 200, func() error { return p.Call(ctx, "increment", []any{small}, &small) }},
			{"large", 2, func() error { return p.Call(ctx, "increment", []any{large}, &large) }},
		} {
			b.Run(api+"/"+way.name, func(b *testing.B) {
				w.check(errors.Join(way.call(), fromC(way.name, 1)))
				var inGo, inC time.Duration
				for b.Loop() {
					start := time.Now()
					for range way.burst {
						if err := way.call(); err != nil {
							b.Fatal(err)
						}
					}
					middle := time.Now()
					w.check(fromC(way.name, way.burst))
					inGo, inC = inGo+middle.Sub(start), inC+time.Since(middle)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(inGo.Seconds()*1e6/float64(way.burst*b.N), "Go-µs")
				b.ReportMetric(inC.Seconds()*1e6/float64(way.burst*b.N), "C-µs")
				b.ReportMetric(float64(inC)/float64(inGo), "C/Go")
			})
		}
		w.check(p.Close())
	}
}

// startTiming returns a function that has the C program make calls, and waits for those.
func startTiming(w workplace, api string) func(way string, calls int) error {
	command := exec.Command(filepath.Join(w.folder, "timing"), api)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	w.check(errors.Join(inErr, outErr, command.Start()))
	w.Cleanup(func() { w.check(errors.Join(in.Close(), command.Wait())) })
	answers := bufio.NewReader(out)
	return func(way string, calls int) error {
		_, askErr := fmt.Fprintln(in, way, calls)
		_, err := answers.ReadString('\n')
		return errors.Join(askErr, err)
	}
}

package host

import (
	"context"
	"errors"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

const launching = `program{funs: [
	fun{name: "launches", ` + takesN + `, locals: [decl{name: _3, space: device}, decl{name: _4, space: device}], body: [
		failureBlock{var: _3},
		for{var: _2, from: 0i64, to: _1, step: 1i64, body: [
			alloc{var: _4, type: i32, count: [100i64]},
			launch{kernel: "k", groups: 1i64, groupSize: 8i64, args: [_3, _4]}]}]},
	fun{name: "counts", ` + takesN + `, body: [for{var: _2, from: 0i64, to: _1, step: 1i64, body: [trace{label: "counts"}]}]},
	fun{name: "spins", ` + takesN + `, body: [loop{body: [trace{label: "spins"}]}]},
	fun{name: "forks", ` + takesN + `, body: [trace{label: "forks"}, if{cond: lt.i64(0i64, _1), then: [
		call{fun: "forks", args: [shr.i64(_1, 1i64)], results: [_2]}, call{fun: "forks", args: [shr.i64(_1, 1i64)], results: [_2]}]}]}],
	kernels: [kernel{name: "k", params: [decl{name: _1, space: device}, decl{name: _2, space: device}], mayFail: true}]}`

func integer(c *Context, n int64) []Value {
	v, _ := c.Upload(values.Scalar(prim.IntValue(prim.I64, n)))
	return []Value{v}
}

type writerFunc func()

func (w writerFunc) Write(data []byte) (int, error) {
	w()
	return len(data), nil
}

func TestCancellationStopsLaunchesLoopsAndRecursion(t *testing.T) {
	var step func()
	c, device := start(t, launching, Config{Trace: writerFunc(func() { step() })})
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) { step() }}
	for _, name := range []string{"launches", "counts", "spins", "forks"} {
		ctx, cancel := context.WithCancel(t.Context())
		steps := 0
		step = func() {
			if steps++; steps == 40 {
				cancel()
			}
		}
		for range 2 { // the second call must not start
			if _, err := callIn(ctx, c, name, integer(c, 1<<62)); !errors.Is(err, context.Canceled) || steps != 40 {
				t.Errorf("%s took %d steps and returned %v", name, steps, err)
			}
		}
		cancel()
		expect(t, call(c, "launches", 3), "3i64")
	}
}

func TestOnlyACallThatCanBeCancelledWaitsForTheDeviceToCatchUp(t *testing.T) {
	const launches = 10 * mostInStretch
	c, device := start(t, launching, Config{})
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) {}}
	waits := func(ctx context.Context, launches int64) int64 {
		if _, err := callIn(ctx, c, "launches", integer(c, launches)); err != nil {
			t.Fatal(err)
		}
		return c.Counters().HostSyncs
	}
	// The first launch builds the kernel. Of two after it, the second waits to time the first.
	short, timed := waits(t.Context(), 2), waits(t.Context(), 2)
	paced, unpaced := waits(t.Context(), launches), waits(context.Background(), launches)
	if short != 1 || timed != 2 || paced < 10 || unpaced != 1 {
		t.Errorf("waited %d, %d, %d and %d times", short, timed, paced, unpaced)
	}
}

func TestLaunchesAllocateNothing(t *testing.T) {
	c, device := start(t, launching, Config{})
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) {}}
	ctx, args := t.Context(), integer(c, 1000)
	allocations := testing.AllocsPerRun(10, func() { _, _ = callIn(ctx, c, "launches", args) })
	if launches := c.Counters().Launches; allocations > 1 || launches != 1000 {
		t.Errorf("%d launches made %v allocations; want only that of the results", launches, allocations)
	}
}

func TestAPanicLeavesTheContextUsable(t *testing.T) {
	c, device := start(t, launching, Config{})
	broken := true
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) {
		if broken {
			panic("a bug")
		}
	}}
	func() {
		defer func() { broken = recover() == nil }()
		call(c, "launches", 1)
	}()
	expect(t, call(c, "launches", 3), "3i64")
}

// callIn is Call under a context, for entry points that give only scalars.
func callIn(ctx context.Context, c *Context, name string, args []Value) ([]Value, error) {
	results, err := c.Begin(ctx, name, args)
	if err == nil {
		err = c.Finish()
	}
	return results, err
}

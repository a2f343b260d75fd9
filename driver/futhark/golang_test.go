package futhark_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver"
	"github.com/futhgo/futhgo/driver/futhark"
)

const hazards = `
entry peek (xs: []i32) (is: []i64) = map (\i -> #[unsafe] xs[i]) is
entry forever (xs: *[]i32) = map (\x -> loop x while x != 0 do x + 2) xs
`

func openHazards(t *testing.T, log cancelAtLaunch) session {
	compiled, _, err := driver.Compile(fstest.MapFS{"hazards.fut": {Data: []byte(hazards)}}, "hazards.fut", driver.Options{})
	program := must(must(compiled, err).Open(futhark.Options{Backend: "go", Log: log}))
	t.Cleanup(func() { must(0, program.Close()) })
	return session{t, program}
}

// cancelAtLaunch is a log. The line about a launch comes after the host's last look at the context.
type cancelAtLaunch context.CancelFunc

func (cancel cancelAtLaunch) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "Launching") {
		cancel()
	}
	return len(line), nil
}

func TestAWildAccessOnGoIsAnError(t *testing.T) {
	s := openHazards(t, func() {})
	for _, wild := range []int64{-1, 1 << 40} {
		if _, err := call[[]int32](s, "peek", []int32{4, 5}, []int64{0, wild, 1}); err == nil || !strings.Contains(err.Error(), "hazards.fut:2") || !strings.Contains(err.Error(), "unsafe code accesses") {
			t.Errorf("reading element %d gave %v", wild, err)
		}
	}
	if got := must(call[[]int32](s, "peek", []int32{4, 5}, []int64{1, 0})); !slices.Equal(got, []int32{5, 4}) {
		t.Errorf("the next call gave %v", got)
	}
}

func TestAKernelOnGoCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := openHazards(t, cancelAtLaunch(cancel))
	var result []int32
	if err := s.Call(ctx, "forever", []any{counting(1000)}, &result); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := must(call[[]int32](s, "forever", []int32{-4, 0})); !slices.Equal(got, []int32{0, 0}) {
		t.Errorf("the next call gave %v", got)
	}
}

func TestRequireGPURefusesTheCPU(t *testing.T) {
	for _, options := range []futhark.Options{{Backend: "go"}, {Device: "llvmpipe"}} {
		options.RequireGPU = true
		if _, err := compiled().Open(options); !errors.Is(err, futhark.ErrNoDevice) || !strings.Contains(err.Error(), "a GPU is required") {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

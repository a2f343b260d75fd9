package futhark_test

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/futhgo/futhgo/driver"
	"github.com/futhgo/futhgo/driver/futhark"
)

var toWarm = sync.OnceValue(func() *futhark.Compiled {
	program, _, err := driver.Compile(os.DirFS("testdata"), "warm.fut", driver.Options{})
	return must(program, err)
})

// onLine is a log that calls a function for each line that starts in a certain way.
type onLine struct {
	start string
	call  func(line string)
}

func (l *onLine) Write(line []byte) (int, error) {
	if l.call != nil && strings.HasPrefix(string(line), l.start) {
		l.call(string(line))
	}
	return len(line), nil
}

func TestAWarmProgramBuildsNothing(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			log := &onLine{start: "Building"}
			s := openProgram(t, toWarm(), futhark.Options{Backend: backend, Log: log})
			must(0, s.Warm(t.Context()))
			log.call = func(line string) { t.Error(line) }
			random := rand.New(rand.NewPCG(1, 2))
			for range 40 {
				n, m := 1+random.IntN(1<<random.IntN(9)), 1+random.IntN(1<<random.IntN(11))
				ones := slices.Repeat([]int32{1}, n*m)
				sums := must(call[[][]int32](s, "centred_sums", slices.Collect(slices.Chunk(ones, m))))
				if got := sums[n-1][m-1]; int(got) != m-1-m/2 {
					t.Errorf("%d rows of %d end in %d", n, m, got)
				}
				if got := must(call[[]int32](s, "doubled_odds", ones)); !slices.Equal(got, slices.Repeat([]int32{2}, n*m)) {
					t.Errorf("%d ones gave %d wrong numbers", n*m, len(got))
				}
				s.expect(slices.Max(must(call[[]int32](s, "clamp", int32(-n), ones))) == int32(-n), "true")
			}
		})
	}
}

// The log stands in for a driver that takes long: it holds up the call at the start of a build.
func TestACallGivesUpDuringABuild(t *testing.T) {
	for _, backend := range backends {
		ctx, cancel := context.WithCancel(t.Context())
		built := make(chan struct{})
		log := &onLine{start: "Building", call: func(string) { cancel(); <-built }}
		s := openProgram(t, toWarm(), futhark.Options{Backend: backend, Log: log})
		xs := s.upload(1, 2, 3)
		var bumped ints
		s.expectError(s.Call(ctx, "bump", []any{xs}, &bumped), context.Canceled)
		if used, _ := s.Memory(); used < 12 {
			t.Errorf("%d bytes are in use during the build", used)
		}
		close(built)
		s.expect(must(call[ints](s, "bump", xs)), "[2 3 4]")
	}
}

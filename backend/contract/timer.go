package contract

import (
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

// RunTimer checks that a kernel which the device times does its work, within the call that launches it.
func RunTimer(t *testing.T, api backend.API) {
	const groups, coarsestTick = 2000, 16 * time.Millisecond
	s, k := session{T: t, device: Open(t, api)}, &kernel{name: "timed"}
	k.Store(k.block(prim.I32).At(threadID()), threadID())
	prepared, out := s.prepare(k), s.zeros(prim.I32, groups*groupSize)
	s.must(s.device.Wait())
	start := time.Now()
	took, err := s.device.(backend.Timer).TimeLaunch(prepared, groups, []backend.Arg{blockArg(out)})
	s.must(err)
	if outside := time.Since(start); took <= 0 || took > outside+coarsestTick {
		s.Errorf("the kernel took %v of a call of %v", took, outside)
	}
	s.expect(out, prim.I32, groups*groupSize, func(i int64) int64 { return i })
}

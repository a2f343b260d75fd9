//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// model launches a kernel on a device that takes a microsecond for each trip of its loop.
type model struct {
	estimates estimates
	flying    []modelBatch
	longest   time.Duration
}

type modelBatch struct {
	forecast forecast
	takes    time.Duration
}

// run returns the size of the last of some batches.
func (m *model) run(each time.Duration) (commands int) {
	scale := scaleOf(1, []imp.Decl{{Type: prim.I64}}, []backend.Arg{{Bits: uint64(each.Microseconds())}})
	for range 30 {
		if len(m.flying) == batchesInFlight {
			m.flying[0].forecast.correct(m.flying[0].takes)
			m.flying = m.flying[1:]
		}
		var b modelBatch
		for len(b.forecast) < batchCommands && b.forecast.total() < batchTime {
			b.forecast, b.takes = append(b.forecast, m.estimates.at(scale)), b.takes+each
		}
		m.flying, m.longest, commands = append(m.flying, b), max(m.longest, b.takes), len(b.forecast)
	}
	return commands
}

func TestBatchesStayClearOfTheWatchdog(t *testing.T) {
	for _, slow := range []time.Duration{10 * time.Millisecond, 70 * time.Millisecond, time.Second} {
		m := model{estimates: estimates{}}
		for range 2 {
			if commands := m.run(time.Microsecond); commands != batchCommands {
				t.Errorf("quick launches end up in batches of %d", commands)
			}
			if m.run(slow); m.longest > batchTime+slow {
				t.Errorf("after quick launches, a batch of those of %v takes %v", slow, m.longest)
			}
		}
	}
}

func TestAMuchLargerLaunchEndsItsBatch(t *testing.T) {
	d := contract.Open(t, New()).(*device)
	d.queue.watched = true
	k, err := d.Prepare(&backend.Specialised{GroupSize: 1, Kernel: &imp.Kernel{Name: "empty"}})
	if err != nil {
		t.Fatal(err)
	}
	endsBatch := func(groups int64) bool {
		if err := d.Launch(k, groups, nil); err != nil {
			t.Fatal(err)
		}
		return !d.queue.recording
	}
	if !endsBatch(16) {
		t.Error("a new kernel is followed by more in its batch")
	}
	for _, estimate := range k.(*kernel).estimates {
		*estimate = time.Millisecond
	}
	if endsBatch(16) || endsBatch(1) || !endsBatch(1000) {
		t.Error("the batch did not end just at the larger launch")
	}
}

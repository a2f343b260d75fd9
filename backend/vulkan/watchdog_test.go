//go:build cgo

package vulkan

import (
	"testing"
	"time"
)

// longestBatch launches a new kernel over and over, after batches of quick ones, on a
// model of a device that takes so long for it. It also returns the last batch's size.
func longestBatch(each time.Duration) (longest time.Duration, commands int64) {
	type flying struct {
		commands int64
		takes    time.Duration
	}
	a, batches := allowance{commands: batchCommands}, make([]flying, batchesInFlight)
	for i := range batches {
		batches[i].commands = batchCommands
	}
	a.restart(uint64(len(batches)))
	for finished := range 100 {
		a.observe(uint64(finished), batches[finished].commands, batches[finished].takes)
		batches = append(batches, flying{a.commands, time.Duration(a.commands) * each})
		longest = max(longest, time.Duration(a.commands)*each)
	}
	return longest, a.commands
}

func TestBatchesStayClearOfTheWatchdog(t *testing.T) {
	for _, each := range []time.Duration{10 * time.Millisecond, 70 * time.Millisecond, time.Second} {
		if longest, _ := longestBatch(each); longest > max(each, batchTime) {
			t.Errorf("a batch of kernels of %v takes %v", each, longest)
		}
	}
	if _, commands := longestBatch(time.Microsecond); commands != batchCommands {
		t.Errorf("quick kernels end up in batches of %d", commands)
	}
}

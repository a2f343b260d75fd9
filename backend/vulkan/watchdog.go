//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"math/bits"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// A submission costs as much as dozens of small dispatches, so a batch may have this
	// many commands, or so much work, counted in threads and copied words.
	batchCommands = 64
	batchWork     = 1 << 24
	// batchTime is well within the two seconds after which a watchdog ends a submission. On a GPU,
	// a batch ends once the estimates of its launches come to that.
	batchTime = 200 * time.Millisecond
	// An estimate falls by at most this factor at a time: the host may have come late to a slow batch.
	fastestFall = 4
)

// estimates say how long a kernel may take, for each scale at which it has been launched. Nothing tells
// how long a thread will loop, so one starts from a whole batch's time, and follows the host's waits.
type estimates map[int]*time.Duration

// at returns the estimate for a scale. A launch is taken to be no slower than a larger one.
func (e estimates) at(scale int) *time.Duration {
	if e[scale] == nil {
		start := batchTime
		for other, estimate := range e {
			if other > scale {
				start = min(start, *estimate)
			}
		}
		e[scale] = &start
	}
	return e[scale]
}

// scaleOf rises by one for each factor of four in the product of all that a launch's work may grow with:
// its groups, its largest buffer and its integers, which may be the bounds of loops.
func scaleOf(groups int64, params []imp.Decl, args []backend.Arg) int {
	digits, largest := bits.Len64(uint64(groups)), int64(0)
	for i, arg := range args {
		if arg.Buffer != nil {
			largest = max(largest, arg.Buffer.Bytes())
		} else if i < len(params) && params[i].Space == imp.NoSpace && params[i].Type.IsInt() {
			digits += bits.Len64(uint64(max(prim.FromBits(params[i].Type, arg.Bits).Int(), 0)))
		}
	}
	return (digits + bits.Len64(uint64(largest))) / 2
}

// A forecast holds the estimate of each launch in a batch.
type forecast []*time.Duration

func (f forecast) total() (sum time.Duration) {
	for _, estimate := range f {
		sum += *estimate
	}
	return sum
}

// correct takes the time that the host waited for the batch, and shares it among the launches as their estimates do.
func (f forecast) correct(waited time.Duration) {
	factor := max(float64(waited)/float64(f.total()), 1.0/fastestFall)
	var corrected [batchCommands]time.Duration
	for i, estimate := range f {
		corrected[i] = max(time.Duration(float64(*estimate)*factor), batchTime/batchCommands/fastestFall)
	}
	for i, estimate := range f {
		*estimate = corrected[i]
	}
}

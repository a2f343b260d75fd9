//go:build cgo

package vulkan

import "time"

const (
	// A submission costs as much as dozens of small dispatches, so a batch may have this
	// many commands, or so much work, counted in threads and copied words.
	batchCommands = 64
	batchWork     = 1 << 24
	// batchTime is well within the two seconds after which a watchdog ends a submission.
	batchTime = 200 * time.Millisecond
)

// allowance is how many commands a batch may have. Nothing tells how long a thread
// will loop, so on a GPU it starts from one for each new kernel, and follows how long
// the host then has to wait for batches.
type allowance struct {
	commands int64
	// from is the first batch that can show the commands of late to be quick.
	from uint64
}

// restart comes before a kernel's first launch, in the batch of this number.
func (a *allowance) restart(batch uint64) { *a = allowance{commands: 1, from: batch + 1} }

// observe takes the time that the host waited for a batch of so many commands.
func (a *allowance) observe(batch uint64, commands int64, waited time.Duration) {
	switch {
	case waited > batchTime:
		a.commands = max(1, min(a.commands, commands*int64(batchTime)/int64(waited)))
	case waited < batchTime/2 && batch >= a.from:
		a.commands = min(max(a.commands, 2*commands), batchCommands)
	}
}

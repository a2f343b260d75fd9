package host

import (
	"context"
	"time"

	"github.com/futhgo/futhgo/host/clock"
)

// A launch that is queued cannot be taken back, and the host can queue minutes of work
// in a millisecond. So a call that can be cancelled runs ahead of the device only by a
// stretch of launches, with as many threads as have been seen to run in stretchTime.
//
// Threads may do far more work than those that were timed, so the launches are bounded
// too: tightly at the start of each call, and less so once it has proved quick.
const (
	stretchTime    = 20 * time.Millisecond
	firstInStretch = 16
	mostInStretch  = 256
)

// pace is the state of a call that can be cancelled. It is zero for any other.
type pace struct {
	ctx   context.Context
	entry *entry
	// rounds is the product of the counts of the running loops.
	rounds float64
	// The stretch ends at this limit, or at the entry point's threadLimit, which lasts between calls.
	launchLimit int64

	launches, threads int64
	since             time.Time
}

func (p *pace) start(ctx context.Context, e *entry) {
	if ctx.Done() != nil {
		check(ctx.Err())
		*p = pace{ctx: ctx, entry: e, rounds: 1, launchLimit: firstInStretch}
	}
}

func (p *pace) end() { *p = pace{} }

// poll stops the program if the call has been cancelled.
func (p *pace) poll() {
	if p.ctx != nil {
		p.checkContext()
	}
}

// checkContext is apart so that poll is inlined.
//
//go:noinline
func (p *pace) checkContext() { check(p.ctx.Err()) }

// caughtUp notes that the device has done all that was queued.
func (p *pace) caughtUp() { p.launches, p.threads = 0, 0 }

// admit comes before a launch of so many threads.
func (c *Context) admit(threads int64) {
	p := &c.pace
	if p.ctx == nil {
		return
	}
	if p.launches >= p.launchLimit || p.threads > p.entry.threadLimit {
		c.counters.HostSyncs++
		c.checkDevice(c.device.Wait())
		scale := float64(stretchTime) / float64(max(clock.Since(p.since), time.Microsecond))
		p.entry.threadLimit = int64(scale * float64(p.threads))
		if p.launches >= p.launchLimit {
			p.launchLimit = min(4*p.launchLimit, mostInStretch)
		}
		p.caughtUp()
	}
	p.checkContext()
	if p.launches == 0 {
		p.since = clock.Now()
	}
	p.launches++
	p.threads += threads
}

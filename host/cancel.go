package host

import (
	"context"
	"time"
)

// A launch that is queued cannot be taken back, and the host can queue minutes of work
// in a millisecond. So a call that can be cancelled runs ahead of the device only by a
// stretch of launches, which it sizes from the time that the last one took.
const (
	stretchTime = 20 * time.Millisecond
	// mostInStretch is for threads that do far more work than those that were timed.
	mostInStretch = 256
)

// A stretch is an amount of queued work. As a limit, reaching either number ends it.
type stretch struct{ launches, threads int64 }

// firstStretch is long enough that most calls never wait for the sake of pacing, and
// that OpenCL can build their kernels together.
var firstStretch = stretch{launches: 16, threads: 1 << 62}

// pace is the state of a call that can be cancelled. It is zero for any other.
type pace struct {
	ctx    context.Context
	limit  *stretch
	queued stretch
	since  time.Time
}

func (p *pace) start(ctx context.Context, limit *stretch) {
	if ctx.Done() != nil {
		check(ctx.Err())
		*p = pace{ctx: ctx, limit: limit}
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
func (p *pace) caughtUp() { p.queued = stretch{} }

// admit comes before a launch of so many threads.
func (c *Context) admit(threads int64) {
	p := &c.pace
	if p.ctx == nil {
		return
	}
	if p.queued.launches >= p.limit.launches || p.queued.threads >= p.limit.threads {
		c.counters.HostSyncs++
		check(c.device.Wait())
		scale := float64(stretchTime) / float64(max(time.Since(p.since), time.Microsecond))
		*p.limit = stretch{launches: mostInStretch, threads: max(1, int64(scale*float64(p.queued.threads)))}
		p.caughtUp()
	}
	p.checkContext()
	if p.queued.launches == 0 {
		p.since = time.Now()
	}
	p.queued.launches++
	p.queued.threads += threads
}

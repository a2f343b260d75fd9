package golang

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/golang/internal/lanes"
)

type kernel struct {
	source *backend.Specialised
	code   *lanes.Kernel
	// until is nil unless the next launch can be cancelled.
	until context.Context
}

func (k *kernel) SharedBytes() int64 { return k.source.SharedBytes() }

func (k *kernel) InterruptOn(ctx context.Context) { k.until = ctx }

func (d *device) Prepare(source *backend.Specialised) (backend.Kernel, error) {
	if err := d.info.CheckLimits(source); err != nil {
		return nil, err
	}
	return &kernel{source: source, code: lanes.Assemble(source)}, nil
}

// A crew runs the groups of a launch. Its first worker is the caller, and each of the others is
// a goroutine that lasts only as long as the launch.
type crew struct {
	workers []*worker
	helping sync.WaitGroup

	kernel    *kernel
	args      []lanes.Arg
	cancelled <-chan struct{}
	// A worker takes batch groups at a time, from next on.
	groups, batch int64
	next          atomic.Int64
	// failure is the first error, at which all workers stop.
	failure atomic.Pointer[error]
}

type worker struct {
	lanes.Group
	// help is made once, so that starting a goroutine allocates nothing.
	help func()
}

// batchesPerWorker evens out the work, with few visits to the counter that the workers share.
const batchesPerWorker = 64

func (c *crew) hire(workers int) {
	for range workers {
		w := &worker{Group: lanes.Group{Poll: c.poll}}
		w.help = func() {
			defer c.helping.Done()
			c.work(w)
		}
		c.workers = append(c.workers, w)
	}
}

func (d *device) Launch(prepared backend.Kernel, groups int64, args []backend.Arg) error {
	c, k := &d.crew, prepared.(*kernel)
	if params := k.source.Kernel.Params; len(args) != len(params) {
		return fmt.Errorf("kernel %s takes %d arguments, not %d", k.source.Kernel.Name, len(params), len(args))
	}
	c.args = c.args[:0]
	for _, arg := range args {
		c.args = append(c.args, lanes.Arg{Bits: arg.Bits})
		if arg.Buffer != nil {
			c.args[len(c.args)-1].Memory = arg.Buffer.(*buffer).data
		}
	}
	workers := min(int64(len(c.workers)), groups)
	c.kernel, c.groups, c.batch = k, groups, groups/(workers*batchesPerWorker)+1
	c.next.Store(0)
	if c.cancelled = nil; k.until != nil {
		c.cancelled = k.until.Done()
	}
	for _, w := range c.workers[1:workers] {
		c.helping.Add(1)
		go w.help()
	}
	c.work(c.workers[0])
	c.helping.Wait()
	k.until = nil
	if err := c.failure.Swap(nil); err != nil {
		return *err
	}
	return nil
}

func (c *crew) work(w *worker) {
	defer func() {
		// Nothing above a helper could recover, so even a bug must become an error here.
		switch reason := recover().(type) {
		case nil:
		case interruption:
			c.fail(reason.err)
		case *lanes.OutOfBounds:
			c.fail(backend.InKernel(c.kernel.source.Kernel, reason))
		default:
			c.fail(backend.InKernel(c.kernel.source.Kernel, fmt.Errorf("internal error, which is a bug in futhgo: %v", reason)))
		}
	}()
	for bound := false; ; bound = true {
		end := c.next.Add(c.batch)
		first := end - c.batch
		if first >= c.groups {
			return
		}
		if !bound {
			w.Bind(c.kernel.code, c.args)
		}
		for group := first; group < min(end, c.groups); group++ {
			c.poll()
			w.Run(group)
		}
	}
}

func (c *crew) fail(err error) { c.failure.CompareAndSwap(nil, &err) }

// An interruption carries a worker out of a kernel.
type interruption struct{ err error }

// poll stops a worker if another has failed, perhaps while it held a lock, or if the launch is cancelled.
func (c *crew) poll() {
	if err := c.failure.Load(); err != nil {
		panic(interruption{*err})
	}
	select {
	case <-c.cancelled:
		panic(interruption{c.kernel.until.Err()})
	default:
	}
}

package host

import (
	"fmt"
	"io"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
)

// Config holds the choices that last as long as a context. Its zero value is fine.
type Config struct {
	Tuning Tuning
	// Trace receives what the program traces, and Log what the run time does.
	// Either may be nil.
	Trace, Log io.Writer
	// Verify checks each kernel after it is specialised.
	Verify bool
	// Observe, if set, is told the parallelism that a threshold is asked about and the
	// group size that a kernel is offered, each time and by the name of the tunable.
	Observe func(tunable string, value int64)
	// Watcher, if set, follows each call that is profiled.
	Watcher Watcher
}

// A Context is a program on a device. It stays usable after a call has failed, unless
// with backend.ErrDeviceLost. It is not for concurrent use.
type Context struct {
	program *imp.Program
	device  backend.Device
	info    backend.Info
	config  Config

	functions map[string]*function
	kernels   map[string]*kernel
	globals   map[imp.Name]*global
	entries   map[string]*entry

	pool     pool
	failures failures
	// top is the innermost running function.
	top       *frame
	pace      pace
	backups   []backup
	counters  Counters
	profiling bool
	// untried is set if the running call has built a kernel, which the driver may yet refuse.
	untried bool
	// warm is set by Warm, and rehearsal only in the context that Warm makes for itself.
	warm      bool
	rehearsal *rehearsal
	// dry is set only in the context of a DryRun.
	dry *dryRun
}

// NewContext prepares to run program. The device stays the caller's to close.
func NewContext(program *imp.Program, device backend.Device, config Config) *Context {
	c := &Context{
		program: program, device: device, info: device.Info(), config: config,
		functions: make(map[string]*function, len(program.Funs)),
		kernels:   make(map[string]*kernel, len(program.Kernels)),
		globals:   map[imp.Name]*global{},
		entries:   map[string]*entry{},
	}
	c.Retune(config.Tuning)
	c.pool.device, c.pool.maxBytes = device, c.info.MaxBufferBytes
	for _, fun := range program.Funs {
		c.functions[fun.Name] = &function{source: fun}
	}
	for _, k := range program.Kernels {
		builds := new([]build)
		if original := c.kernels[k.SameAs]; original != nil {
			builds = original.builds
		}
		c.kernels[k.Name] = &kernel{source: k, builds: builds}
	}
	for _, e := range program.Entries {
		c.entries[e.Signature.Name] = &entry{source: e}
	}
	c.declareConstants()
	return c
}

// Close gives all memory back to the device. No Value may be used afterwards.
func (c *Context) Close() { c.pool.close() }

// Memory returns the bytes of device memory that are in use, and those that are kept for reuse.
// Unlike the other methods, it may be called at any time.
func (c *Context) Memory() (live, idle int64) {
	return c.pool.liveBytes.Load(), c.pool.idleBytes.Load()
}

// Trim gives the memory that is kept for reuse back to the device.
func (c *Context) Trim() { c.pool.drain() }

func (c *Context) logf(format string, args ...any) {
	if c.config.Log != nil {
		_, _ = fmt.Fprintf(c.config.Log, format+"\n", args...)
	}
}

package main

// #include "abi.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/profile"
)

// A cContext is a futhark_context. Its functions take turns.
type cContext struct {
	// message is that of the last error, until it has been fetched.
	message atomic.Pointer[string]

	sync.Mutex
	// unusable is set if the context could not be made, or has been freed.
	unusable error
	*program
	config *config
	// tuning is the last that host was given.
	tuning  *host.Tuning
	device  devices.Device
	host    *host.Context
	objects map[C.futhgo_id]*object
	// resultWasRead has the entry points whose result C has read since their last call.
	resultWasRead map[*exports.Entry]bool
	profile       profile.Profile
	log           *stream
}

var contexts registry[cContext]

//export futhgo_context_new
func futhgo_context_new(caller C.futhgo_text, cfg C.futhgo_id) C.futhgo_id {
	c := &cContext{config: configs.find(cfg), objects: map[C.futhgo_id]*object{}, resultWasRead: map[*exports.Entry]bool{}, log: streamOf(C.stderr)}
	if err := c.guard((*cContext).open); err != nil {
		c.fail(caller, err)
		c.unusable = fmt.Errorf("the context could not be made: %w", err)
	}
	return contexts.add(c)
}

func (c *cContext) open() (err error) {
	config := c.config
	if config == nil {
		return errors.New("the configuration is NULL, or has been freed")
	}
	config.Lock()
	defer config.Unlock()
	if c.program, err = config.load(); err != nil || config.refusal != nil {
		return cmp.Or(err, config.refusal)
	}
	c.tuning, c.profile.Enabled = config.tuning.Load(), config.profiling || config.debugging
	options := config.options
	options.NoCache = options.CacheFile == "" // the API promises to touch no file unasked
	options.Capacity = devices.CapacityOf(config.groups, c.tuning.DefaultGroupSize)
	if config.logging || config.debugging {
		options.Log = c.log
	}
	if c.device, err = devices.OpenWith(config.backend, config.device, options); err != nil {
		return err
	}
	c.host = host.NewContext(c.Compiled, c.device.Device, host.Config{Tuning: *c.tuning, Trace: c.log, Log: options.Log})
	return nil
}

// guard runs work with the context to itself. A panic must not unwind into C.
func (c *cContext) guard(work func(*cContext) error) (err error) {
	c.Lock()
	defer func() {
		c.Unlock()
		if reason := recover(); reason != nil {
			err = fmt.Errorf("%w: %v", errInternal, reason)
		}
	}()
	if c.unusable != nil {
		return c.unusable
	}
	return work(c)
}

// with runs work on a context, and returns the code of its outcome.
func with(caller C.futhgo_text, ctx C.futhgo_id, work func(*cContext) error) C.int {
	c := contexts.find(ctx)
	if c == nil {
		return codeOf(errNoContext)
	}
	if err := c.guard(work); err != nil {
		return c.fail(caller, err)
	}
	return success
}

// futhgo_context_free also frees the values that are left.
//
//export futhgo_context_free
func futhgo_context_free(ctx C.futhgo_id) {
	if c := contexts.remove(ctx); c != nil {
		_ = c.guard(func(c *cContext) error { // nothing is left to hold a message
			c.unusable = errNoContext
			for id := range c.objects {
				c.release(id)
			}
			c.host.Close()
			return c.device.Close()
		})
	}
}

//export futhgo_context_sync
func futhgo_context_sync(caller C.futhgo_text, ctx C.futhgo_id) C.int {
	return with(caller, ctx, func(c *cContext) error { return c.host.Finish() })
}

//export futhgo_context_clear
func futhgo_context_clear(caller C.futhgo_text, ctx C.futhgo_id) C.int {
	return with(caller, ctx, func(c *cContext) error {
		c.host.Trim()
		c.profile.Clear()
		return c.host.Finish()
	})
}

//export futhgo_context_log_to
func futhgo_context_log_to(caller C.futhgo_text, ctx C.futhgo_id, file *C.FILE) {
	with(caller, ctx, func(c *cContext) error {
		c.log.file.Store(cmp.Or(file, C.stderr))
		return nil
	})
}

//export futhgo_context_pause
func futhgo_context_pause(caller C.futhgo_text, ctx C.futhgo_id, paused C.int) {
	with(caller, ctx, func(c *cContext) error {
		c.profile.Paused = paused != 0
		return nil
	})
}

//export futhgo_context_report
func futhgo_context_report(caller C.futhgo_text, ctx C.futhgo_id) (report *C.char) {
	with(caller, ctx, func(c *cContext) error {
		text, err := c.profile.Report()
		if err == nil {
			report = C.CString(text)
		}
		return err
	})
	return report
}

//export futhgo_context_queue
func futhgo_context_queue(caller C.futhgo_text, ctx C.futhgo_id) (queue C.uintptr_t) {
	with(caller, ctx, func(c *cContext) error {
		if queue = C.uintptr_t(c.device.Queue()); queue == 0 {
			return c.notOpenCL()
		}
		return nil
	})
	return queue
}

func (c *cContext) notOpenCL() error {
	return unsupported("only OpenCL shows its queue and buffers, and this context runs on " + c.device.API)
}

package host

import (
	"cmp"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// stopped carries an error out of the closures to guard. Returning it through each
// would slow down every expression for the sake of a rare event.
type stopped struct{ err error }

func stop(err error) { panic(stopped{err}) }

func check(err error) {
	if err != nil {
		stop(err)
	}
}

// checkDevice is check for an error of the device. That may have dropped queued work, such as
// the clearing of the failure block, whose contents then mean nothing.
func (c *Context) checkDevice(err error) {
	if err != nil {
		c.failures.unchecked = false
		stop(err)
	}
}

// guard runs work and returns what stopped it. Any other panic is a bug, and passes
// through. Either way the context is left ready for another call.
func (c *Context) guard(work func()) (err error) {
	ended := false
	defer func() {
		if !ended || err != nil {
			// A kernel's failure came first, and may be the cause of the host's.
			err = cmp.Or(c.abandon(), err)
			if failure, ok := err.(*source.Failure); ok && strings.HasPrefix(failure.Message, source.OutOfMemory) {
				err = memoryFailure{failure}
			}
			c.relieve(err)
		}
	}()
	err, ended = caught(work), true
	return err
}

// abandon ends a call midway, and returns the failure of any work that it had queued.
func (c *Context) abandon() error {
	for c.top != nil {
		c.leave()
	}
	err := caught(c.finish)
	// The next call makes a clear block. This one may hold a failure, or have missed its
	// clearing on a device that reported an error.
	c.failures.slot.point(nil)
	return err
}

// relieve gives idle memory back after a lack of it, which a driver may also meet
// in a launch or a transfer.
func (c *Context) relieve(err error) {
	if errors.Is(err, backend.ErrOutOfMemory) {
		c.pool.drain()
	}
}

func caught(work func()) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case stopped:
			err = reason.err
		default:
			panic(reason)
		}
	}()
	work()
	return nil
}

// fail stops the program at a position in the running function.
func (c *Context) fail(pos source.Pos, message string) {
	stop(c.failureAt(pos, message))
}

func (c *Context) failureAt(pos source.Pos, message string) *source.Failure {
	return &source.Failure{Message: message, Pos: pos.CalledFrom(c.top.callers())}
}

// A memoryFailure is a failure of the program that is also a backend.ErrOutOfMemory.
type memoryFailure struct{ *source.Failure }

func (f memoryFailure) Unwrap() []error { return []error{f.Failure, backend.ErrOutOfMemory} }

// failures is the host's side of the protocol that imp.FailureBlock describes.
type failures struct {
	slot slot
	// contents has room for the site and the values of any failure.
	contents []byte
	// unchecked is set while a kernel that may fail has been queued since the last look.
	unchecked bool
	// turn is the word that the next kernel reads.
	turn uint64
	// callers are the call sites around those launches, if they all have the same.
	callers source.Pos
}

func (c *Context) failureBlock() *block {
	f := &c.failures
	if f.slot.block == nil {
		most := 0
		for _, site := range c.program.Sites {
			most = max(most, len(site.Values))
		}
		f.contents = make([]byte, 8*(1+most))
		b, err := c.pool.allocate(int64(len(f.contents)))
		c.checkDevice(err)
		f.slot.point(b)
		c.checkDevice(c.device.Write(b.buffer, 0, f.contents))
	}
	return f.slot.block
}

// suspect notes the launch of a kernel that may fail.
func (f *failures) suspect(callers source.Pos) {
	if f.unchecked && !f.callers.Equal(callers) {
		callers = source.Pos{}
	}
	f.unchecked, f.callers, f.turn = true, callers, 1-f.turn
}

// checkKernels stops the program if a kernel has failed.
func (c *Context) checkKernels() {
	f := &c.failures
	if !f.unchecked {
		return
	}
	f.unchecked = false
	c.checkDevice(c.device.Read(c.failureBlock().buffer, 0, f.contents))
	number := max(binary.LittleEndian.Uint32(f.contents), binary.LittleEndian.Uint32(f.contents[4:]))
	if number == 0 {
		return
	}
	site := c.program.Sites[number-1]
	operands := make([]prim.Value, len(site.Values))
	for i, t := range site.Values {
		operands[i] = prim.FromBits(t, binary.LittleEndian.Uint64(f.contents[8*(1+i):]))
	}
	stop(&source.Failure{Message: prim.FormatMessage(site.Message, operands), Pos: site.Pos.CalledFrom(f.callers)})
}

// finish waits until all queued work has succeeded.
func (c *Context) finish() {
	c.checkKernels()
	c.checkDevice(c.device.Wait())
}

package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
)

// A GPU's driver may refuse a group size for one kernel, though the device allows it. By then host
// code has derived other sizes from it and has run on, so the whole call is made again with a lower limit.

// ErrCallAgain is wrapped by the error of a call that would have been made again, had it not
// overwritten an argument. Later calls use the smaller groups.
var ErrCallAgain = errors.New("the call has consumed an argument, so make it again, or choose a smaller default group size")

// inGroupsThatFit repeats an attempt, with ever smaller groups, until the driver refuses none.
func (c *Context) inGroupsThatFit(args []Value, attempt func() error) error {
	for {
		err := attempt()
		if !c.shrinksGroupsFor(err) {
			return err
		}
		if slices.ContainsFunc(args, func(arg Value) bool { return !arg.Untouched() }) {
			return fmt.Errorf("%w; %w", err, ErrCallAgain)
		}
	}
}

// shrinksGroupsFor lowers the limit on groups if that may mend an error, and reports whether it has.
func (c *Context) shrinksGroupsFor(err error) bool {
	refused, is := errors.AsType[backend.GroupRefused](err)
	if !is || refused.Most >= c.info.MaxGroupSize {
		return false
	}
	c.logf("Groups now have at most %d threads, after %v", refused.Most, err)
	c.info.MaxGroupSize = refused.Most
	c.forgetCompiledFunctions()
	return true
}

// tryNewKernels waits at the end of a call that has built kernels, so that a GPU's refusal, or a
// deadline that passes during the build, comes while the call can still be undone.
func (c *Context) tryNewKernels() {
	if c.untried && (!c.info.CPU || len(c.backups) > 0) {
		c.checkDevice(c.device.Wait())
	}
	c.untried = false
}

package host

import (
	"cmp"
	"math"
	"time"

	"github.com/futhgo/futhgo/host/clock"
	"github.com/futhgo/futhgo/ir/imp"
)

// A Watcher follows a call through the stretches of host code that [imp.Mark] statements enclose.
type Watcher interface {
	// Enter must not keep the figures.
	Enter(mark int, figures []float64)
	Leave()
	// Queued is told of each launch and copy, and what it took.
	Queued(took time.Duration)
	// Waited is told that the host has read from the device.
	Waited()
}

func (c *Context) isWatched() bool { return c.profiling && c.config.Watcher != nil }

func (k compiler) mark(s *imp.Mark) statement {
	formulas, figures := each(s.Figures, k.expression), make([]float64, len(s.Figures))
	return func(f *frame) {
		switch {
		case !k.isWatched():
		case s.Number < 0:
			k.config.Watcher.Leave()
		default:
			for i, formula := range formulas {
				figures[i] = math.Float64frombits(formula(f))
			}
			k.config.Watcher.Enter(s.Number, figures)
		}
	}
}

// timed has the device do some work by itself. The work returns what it took by the device's clock, or zero.
func (c *Context) timed(work func() (time.Duration, error)) time.Duration {
	c.checkDevice(c.device.Wait())
	start := clock.Now()
	stamped, err := work()
	c.checkDevice(err)
	c.checkDevice(c.device.Wait())
	took := cmp.Or(stamped, clock.Since(start))
	if c.isWatched() {
		c.config.Watcher.Queued(took)
	}
	return took
}

package kernels

import "github.com/futhgo/futhgo/transform/lower/internal/code"

// Cost classifies the work of a Body at one point.
type Cost uint8

const (
	// Unbounded work has loops, calls or array statements.
	Unbounded Cost = iota
	// Bounded work has none of those.
	Bounded
	// Light work is a few statements that cannot fail. It is worth writing twice, so
	// that one copy can be in a loop that a driver unrolls.
	Light
)

// Source is the program's code that feeds a reduction, a scan or a histogram.
type Source struct {
	Body Body
	Cost Cost
}

const (
	// leastGrain and leastUnboundedGrain are how many points pay for a group on a CPU.
	leastGrain          = 4096
	leastUnboundedGrain = 32
)

// leastGrain returns how many points pay for a group on a CPU.
func (s Source) leastGrain() int64 {
	if s.Cost == Unbounded {
		return leastUnboundedGrain
	}
	return leastGrain
}

// grain returns how many of some points a group should get on a CPU.
func (s Source) grain(b *code.Builder, points Value, most int64) Value {
	return b.Let("grain", points.CeilDiv(cpuGroups()).AtLeast(s.leastGrain()).AtMost(most))
}

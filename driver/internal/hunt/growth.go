package hunt

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
)

// measure is one count that compiling must not make grow faster.
type measure struct {
	name string
	// of is the count of a compiled program, and allowed what the source's cost allows it.
	of      func(interp.Cost, ir.Stage) int64
	allowed func(source interp.Cost, inputElements int64) int64
}

// A compiler may trade operations for traffic, so both are held against the source's work.
func sourceWork(source interp.Cost, inputElements int64) int64 {
	return source.Work() + inputElements
}

var measures = []measure{
	{"operations", func(c interp.Cost, _ ir.Stage) int64 { return c.Operations }, sourceWork},
	{"traffic", func(c interp.Cost, _ ir.Stage) int64 { return c.MovedElements }, sourceWork},
	{"memory", func(c interp.Cost, _ ir.Stage) int64 { return c.PeakBytes }, func(c interp.Cost, _ int64) int64 { return c.PeakBytes }},
	{"launches", launches, func(c interp.Cost, _ int64) int64 { return c.Depth }},
}

// launches are, before there are kernels, as many as the depth allows.
func launches(c interp.Cost, stage ir.Stage) int64 {
	if stage == ir.SOACs {
		return c.Depth
	}
	return c.Launches
}

// sample is a count at one size, and what is allowed there up to a constant factor.
type sample struct{ size, count, allowed int64 }

func (s sample) excess() float64 { return float64(max(s.count, 1)) / float64(max(s.allowed, 1)) }

// series has samples at sizes that are each four times the one before.
type series []sample

// The excess of a count that has one power too many rises fourfold with each size, once its
// leading term rules. That of a logarithm, or of a lower-order term that fades, rises ever less.
const (
	suspectRise = 1.4
	certainRise = 2.6

	// Up to usualExcess a count may only be catching up with the source's, as when a larger
	// size takes another version.
	usualExcess    = 4
	doubtfulExcess = 16
	// Up to doubtfulSize much of the source's count may be a constant.
	doubtfulSize = 32
)

// rise is by how much the excess has grown at the last size.
func (s series) rise() float64 {
	if len(s) < 2 {
		return 0
	}
	return s[len(s)-1].excess() / s[len(s)-2].excess()
}

// outgrows reports whether the excess has risen twice in a row, and the second time steeply.
func (s series) outgrows() bool { return s.rise() >= certainRise && s[:len(s)-1].rise() >= suspectRise }

// isDoubtful reports whether a count outgrows by so little, or so early, that a constant factor may
// explain it, if the source's leading term has only begun to rule.
func (s series) isDoubtful() bool {
	return s.outgrows() && (s[len(s)-1].excess() < doubtfulExcess || s[len(s)-1].size <= doubtfulSize)
}

func (s series) String() string {
	var parts []string
	for _, sample := range s[max(0, len(s)-3):] {
		parts = append(parts, fmt.Sprintf("%d against %d at n = %d", sample.count, sample.allowed, sample.size))
	}
	return strings.Join(parts, ", ")
}

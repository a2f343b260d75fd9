package host

import (
	"context"
	"errors"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// pollsPerDryRun bounds its statements and rounds of loops.
	pollsPerDryRun = 3_000_000
	// guessesPerZero is how often a read of the device is taken to give something other than zero. That
	// ends a loop that waits for its data to settle.
	guessesPerZero = 100
)

// A DryOutcome says how far a DryRun is to be trusted.
type DryOutcome struct {
	// Guessed is set if the device was given work after a value had been made up.
	Guessed bool
	// CutShort is set if the call took too many steps to be followed to its end.
	CutShort bool
}

type dryRun struct {
	DryOutcome
	// size stands in for an integer that the device has computed.
	size     int64
	hasGuess bool
}

// DryRun shows config.Watcher what a call would ask of a device, and asks nothing of it. Only the shapes of
// the arrays in args count. The call fails no check, and takes any integer that it reads from memory to be size.
func DryRun(program *imp.Program, device backend.Device, config Config, entry string, args []values.Value, size int64) (DryOutcome, error) {
	c := NewContext(program, idleDevice{device, device.Info()}, config)
	c.dry = &dryRun{size: size}
	inputs := each(args, func(arg values.Value) Value {
		input := Value{Elem: arg.Elem, Shape: arg.Shape}
		if len(arg.Shape) == 0 {
			input.slot.bits = arg.At(0).Bits
		}
		return input
	})
	limit := &budget{Context: context.Background(), polls: pollsPerDryRun}
	err := c.guard(func() {
		c.pace.start(limit, c.entry(entry))
		defer c.pace.end()
		c.prepare(c.entry(entry))
	})
	if c.dry.Guessed, c.dry.hasGuess, c.profiling = false, false, true; err == nil {
		_, err = c.Begin(limit, entry, inputs)
	}
	if errors.Is(err, errRehearsed) {
		c.dry.CutShort, err = true, nil
	}
	return c.dry.DryOutcome, err
}

// withoutDevice returns what a dry run does in place of a statement, or nil if that runs as it is.
func (k compiler) withoutDevice(s imp.Stmt) statement {
	var amount imp.Expr
	switch s := s.(type) { // partial
	case *imp.Alloc, *imp.FailureBlock, *imp.Store, *imp.Upload, *imp.Raise, *imp.Trace:
		return func(*frame) {}
	case *imp.Launch:
		amount = s.Groups
	case *imp.Copy:
		amount = s.Count
	default:
		return nil
	}
	count := k.integer(amount)
	return func(f *frame) {
		if count(f) > 0 && k.isWatched() {
			k.counters.queued, k.dry.Guessed = true, k.dry.hasGuess
			k.config.Watcher.Queued(0)
		}
	}
}

// guess stands in for a read of memory.
func (k compiler) guess(t prim.Type) expression {
	usual, reads := prim.BoolValue(true).Bits, 0
	if t != prim.Bool {
		usual = prim.Convert(t, prim.IntValue(prim.I64, k.dry.size)).Bits
	}
	return func(*frame) uint64 {
		if k.dry.hasGuess = true; k.counters.queued {
			k.counters.queued = false
			k.config.Watcher.Waited()
		}
		if reads++; reads%guessesPerZero == 0 {
			return 0
		}
		return usual
	}
}

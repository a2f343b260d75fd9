package machine

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"time"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/interp"
)

// The backends that are not the name of an API.
const (
	Auto   = devices.Auto
	Interp = "interp"
)

// Target says where and how to run.
type Target struct {
	Backend string
	// Device is a part of a device's name, or "#N". If empty, the best is taken.
	Device  string
	Options devices.Options
	// After names the pass whose output the interpreter runs; by default, the first without dead code.
	After  string
	Config host.Config
	// Notices is told when Auto finds no driver, as in devices.Options.
	Notices io.Writer
	// Backwards makes the interpreter run parallel iterations from the last to the first.
	Backwards bool
	// MaxSteps is as in interp.Options.
	MaxSteps int64
}

// Open opens the target's device.
func (t Target) Open() (devices.Device, error) {
	t.Options.Log, t.Options.Notices = t.Config.Log, t.Notices
	device, err := devices.OpenWith(t.Backend, t.Device, t.Options)
	if err == nil && t.Config.Log != nil {
		_, _ = fmt.Fprintf(t.Config.Log, "Using %s device %s.\n", device.API, device.Info().Name)
	}
	return device, err
}

// A Machine is a program that is ready to run. It survives failed runs.
type Machine interface {
	// Where returns the backend and the device that were chosen.
	Where() (backend, device string)
	// Compiled returns the program as it runs on a device, or nil in the interpreter.
	Compiled() *imp.Program
	// Run takes and yields a value for each leaf of the signature, and changes none.
	Run(entry *imp.Signature, args []values.Value, plan Plan) (Outcome, error)
	Close() error
}

// Plan says how often to run. The zero Plan runs once.
type Plan struct {
	// Runs is the number of timed runs.
	Runs int
	// WarmUp adds a run before those, which pays for building the kernels.
	WarmUp bool
	// Profile adds a run after them, which times each kernel for Counters, or counts the Cost.
	Profile bool
	// Again, if set, is told the time of each run, and decides instead of Runs whether
	// another follows.
	Again func(time.Duration) bool
}

// Outcome is what the runs of a Plan yield.
type Outcome struct {
	Results  []values.Value
	Times    []time.Duration
	Counters host.Counters
	// Cost is set by the interpreter, if the plan profiles.
	Cost *interp.Cost
}

// timed carries out the warm-up and the timed runs.
func (p Plan) timed(run func() (time.Duration, error)) ([]time.Duration, error) {
	if p.WarmUp {
		if _, err := run(); err != nil {
			return nil, err
		}
	}
	var times []time.Duration
	for again := true; again; {
		elapsed, err := run()
		if err != nil {
			return nil, err
		}
		times = append(times, elapsed)
		if again = len(times) < p.Runs; p.Again != nil {
			again = p.Again(elapsed)
		}
	}
	return times, nil
}

// Start readies a program that the front end has made.
func Start(program *ir.Program, options pipeline.Options, target Target) (Machine, error) {
	if target.Backend == Interp {
		return interpret(program, options, target)
	}
	// Loading a driver can take as long as compiling, so the two overlap.
	var compiled *imp.Program
	compiling := make(chan error, 1)
	go func() {
		var err error
		compiled, err = pipeline.Compile(program, options)
		compiling <- err
	}()
	device, openErr := target.Open()
	compileErr := <-compiling
	switch {
	case openErr != nil:
		return nil, openErr
	case compileErr != nil:
		return nil, errors.Join(compileErr, device.Close())
	}
	target.Config.Verify = options.Verify
	return OnDevice(compiled, device, target.Config), nil
}

// Resolve returns the target with the backend that Start would choose, for running
// many programs.
func Resolve(target Target) (Target, error) {
	if target.Backend == Interp {
		return target, nil
	}
	device, err := target.Open()
	if err == nil {
		target.Backend, err = device.API, device.Close()
	}
	return target, err
}

// StartCompiled readies a compiled program, which only a device can run.
func StartCompiled(program *imp.Program, target Target) (Machine, error) {
	device, err := target.Open()
	if err != nil {
		return nil, err
	}
	return OnDevice(program, device, target.Config), nil
}

// WithTuningFile returns the target with those of a file's settings that it lacks.
func (t Target) WithTuningFile(path string) (Target, error) {
	text, err := wholefile.ReadInput(path)
	if err != nil {
		return t, err
	}
	params, err := host.ParseTuningFile(string(text))
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	maps.Copy(params, t.Config.Tuning.Params)
	t.Config.Tuning.Params = params
	return t, nil
}

package machine

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/clock"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/interp"
)

type interpreter struct {
	program *ir.Program
	options interp.Options
	machine *interp.Machine
}

func interpret(program *ir.Program, options pipeline.Options, target Target) (Machine, error) {
	step := target.After
	switch {
	case step == "" && !hasTraces(program):
		step = pipeline.WithoutDeadCode // so that it fails where a device would, and nowhere else
	case step == "" || step == pipeline.Frontend:
		step = pipeline.FirstRunnable
	}
	program, err := pipeline.Until(step, program, options)
	if err != nil {
		return nil, err
	}
	settings := target.InterpreterOptions(program)
	return &interpreter{program, settings, interp.New(program, settings)}, nil
}

// InterpreterOptions returns those that run a program as the target says.
func (t Target) InterpreterOptions(program *ir.Program) interp.Options {
	tuning := t.Config.Tuning
	settings := interp.Options{
		Backwards:        t.Backwards,
		MaxSteps:         t.MaxSteps,
		Tunables:         tuning.Params,
		DefaultThreshold: tuning.DefaultThreshold,
		Trace:            cmp.Or(t.Config.Trace, io.Discard),
	}
	shun := func(version ir.Version) {
		settings.DefaultThreshold, settings.Tunables = 0, map[string]int64{}
		maps.Copy(settings.Tunables, tuning.Params)
		walker := ir.Walker{OnThreshold: func(t *ir.Threshold) bool {
			if t.Version == version || t.HidesIntra {
				settings.Tunables[t.Name] = math.MaxInt64
			}
			return false
		}}
		walker.Program(program)
	}
	switch tuning.Prefer {
	case host.PreferOuter:
		shun(ir.Steps)
	case host.PreferIntra:
		shun(ir.Outer)
	case host.PreferFlat:
		settings.DefaultThreshold = math.MaxInt64
	case host.ByThreshold:
	}
	return settings
}

func (*interpreter) Where() (backend, device string) { return Interp, "interpreter" }

func (*interpreter) Compiled() *imp.Program { return nil }

func (*interpreter) Close() error { return nil }

func (m *interpreter) Run(signature *imp.Signature, args []values.Value, plan Plan) (outcome Outcome, err error) {
	index := slices.IndexFunc(m.program.Entries, func(e *ir.Entry) bool { return e.Signature.Name == signature.Name })
	var inputs, outputs []interp.Value
	for _, arg := range args {
		inputs = append(inputs, interp.Value(arg))
	}
	outcome.Times, err = plan.timed(func() (_ time.Duration, err error) {
		start := clock.Now()
		outputs, err = m.machine.Call(m.program.Entries[index], inputs)
		return clock.Since(start), err
	})
	if err == nil && plan.Profile {
		options := m.options
		options.Count = true
		counting := interp.New(m.program, options)
		_, err = counting.Call(m.program.Entries[index], inputs)
		outcome.Cost = new(counting.Cost())
	}
	for _, output := range outputs {
		outcome.Results = append(outcome.Results, values.Value(output))
	}
	return outcome, err
}

// hasTraces reports whether a program traces anything, which prints even if it is unused.
func hasTraces(program *ir.Program) (found bool) {
	w := ir.Walker{OnTrace: func(*ir.Trace) bool { found = true; return false }}
	w.FunList(program.Funs)
	return found
}

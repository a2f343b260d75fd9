package hunt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver/internal/generate"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/source"
)

// Fault is a program that futhgo gets wrong.
type Fault struct {
	Seed uint64
	// Where is a pass or a backend.
	Where  string
	Cause  error
	Source string
}

func (f *Fault) String() string {
	return fmt.Sprintf("seed %d, %s: %v\n\n%s", f.Seed, f.Where, f.Cause, f.Source)
}

// Try returns the fault in the program of a seed, if there is one. The backend is a
// device's, or machine.Interp for the passes.
func Try(seed uint64, backend string, shrink bool) *Fault {
	h := hunter{ProgramOf(seed), targetOf(seed, backend), optionsOf(seed)}
	fault := h.try()
	if fault == nil {
		return nil
	}
	if shrink && fault.Where != pipeline.Frontend {
		h.program.Shrink(func() bool {
			smaller := h.try()
			if smaller == nil || smaller.Where != fault.Where {
				return false
			}
			fault = smaller
			return true
		})
	}
	fault.Seed, fault.Source = seed, h.program.Source()
	return fault
}

// ProgramOf returns the program that Try tries. One in four is frugal.
func ProgramOf(seed uint64) *generate.Program {
	if seed/2%4 == 3 { // the lowest bit picks the order of points
		return generate.Frugal(seed)
	}
	return generate.New(seed)
}

// smallCases is how many of the sizes are tried after every pass. The rest, which lie
// around those of subgroups and groups, are tried after the last.
const smallCases = 2

// maxSteps is far more than any generated program needs.
const maxSteps = 50_000_000

type hunter struct {
	program *generate.Program
	target  machine.Target
	options pipeline.Options
}

// optionsOf simplifies once more after some pass, for one seed in three.
func optionsOf(seed uint64) pipeline.Options {
	options := pipeline.Options{Jobs: 1, Verify: true}
	if passes := pipeline.Steps()[1:]; seed%3 == 0 {
		options.SimplifyAfter = passes[seed/3%uint64(len(passes))]
	}
	return options
}

// targetOf varies how a program runs with its seed. Small groups make small inputs
// span several, and a race shows when the interpreter goes backwards.
func targetOf(seed uint64, backend string) machine.Target {
	target := machine.Target{Backend: backend, After: pipeline.FirstRunnable, Backwards: seed%2 == 1, MaxSteps: maxSteps}
	target.Config.Verify = true
	groupSizes := []int64{0, 0, 4, 24, 64}
	target.Config.Tuning.DefaultGroupSize = groupSizes[seed%uint64(len(groupSizes))]
	return target
}

func spoken(prefer host.Preference) string { return cmp.Or(prefer.String(), "nothing") }

func (h hunter) preferring(prefer host.Preference) machine.Target {
	h.target.Config.Tuning.Prefer = prefer
	return h.target
}

// expectation is what the unoptimised program does with some arguments.
type expectation struct {
	sizes           [2]int64
	args, results   []values.Value
	fails, mustFail bool
	tolerance       float64
}

func (h hunter) try() *Fault {
	program, cases, err := h.reference()
	if err != nil {
		return &Fault{Where: pipeline.Frontend, Cause: err}
	}
	entry := program.Entries[0].Signature
	if h.target.Backend != machine.Interp {
		return h.onDevice(program, cases)
	}
	var fault *Fault
	previous := program
	interpret := func(step string, current *ir.Program, cases []expectation) {
		for _, prefer := range machine.Preferences(current) {
			if m, err := machine.Start(current, pipeline.Options{}, h.preferring(prefer)); fault == nil {
				if err == nil {
					err = compare(m, entry, cases)
				}
				if err != nil {
					fault = &Fault{Where: step, Cause: fmt.Errorf("preferring %v: %w", spoken(prefer), err)}
				}
			}
		}
	}
	observed, isTrimmed := h.options, false
	observed.After = func(step string, current *ir.Program) {
		isTrimmed = isTrimmed || step == pipeline.WithoutDeadCode
		if fault == nil && isTrimmed && !ir.Equal(current, previous) {
			interpret(step, current, cases[:smallCases])
		}
		previous = current
	}
	_, err = pipeline.Compile(program, observed)
	if fault == nil && err != nil {
		return &Fault{Where: "compiling", Cause: err}
	}
	interpret("the last pass", previous, cases[smallCases:])
	return fault
}

func elaborate(text string) (program *ir.Program, err error) {
	err = pipeline.Guard(pipeline.Frontend, func() error {
		files := fstest.MapFS{"random.fut": {Data: []byte(text)}}
		made, diagnostics := frontend.Compile("random.fut", frontend.Options{FS: files})
		if program = made; diagnostics.HasErrors() {
			return slices.DeleteFunc(diagnostics, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
		}
		return nil
	})
	return program, err
}

// reference returns the program to compile, and what its defused form does.
func (h hunter) reference() (program *ir.Program, cases []expectation, err error) {
	if program, err = elaborate(h.program.Defused()); err != nil {
		return nil, nil, err
	}
	m, err := machine.Start(program, pipeline.Options{}, machine.Target{Backend: machine.Interp, After: pipeline.FirstRunnable})
	if err != nil {
		return nil, nil, err
	}
	for _, sizes := range h.program.Sizes() {
		c := expectation{sizes: sizes, args: h.program.Arguments(sizes[0], sizes[1]), tolerance: h.program.Tolerance()}
		outcome, err := m.Run(program.Entries[0].Signature, c.args, machine.Plan{})
		if c.results, c.fails = outcome.Results, err != nil; c.fails && !isFailure(err) {
			return nil, nil, err
		}
		c.mustFail = c.fails && h.program.Strict()
		cases = append(cases, c)
	}
	if h.program.Source() != h.program.Defused() {
		program, err = elaborate(h.program.Source())
	}
	return program, cases, err
}

func (h hunter) onDevice(program *ir.Program, cases []expectation) *Fault {
	optimised, err := pipeline.Optimise(program, h.options)
	if err != nil {
		return &Fault{Where: "compiling", Cause: err}
	}
	compiled, err := pipeline.LowerOptimised(optimised, h.options)
	if err != nil {
		return &Fault{Where: "compiling", Cause: err}
	}
	for _, prefer := range machine.Preferences(optimised) {
		m, err := machine.StartCompiled(compiled, h.preferring(prefer))
		if err == nil {
			err = errors.Join(compare(m, program.Entries[0].Signature, cases), m.Close())
		}
		if err != nil {
			return &Fault{Where: h.target.Backend, Cause: fmt.Errorf("preferring %v: %w", spoken(prefer), err)}
		}
	}
	return nil
}

// isFailure reports whether a program has failed one of its own checks.
func isFailure(err error) bool {
	var failure *source.Failure
	return errors.As(err, &failure) && !strings.HasPrefix(failure.Message, "Unchecked")
}

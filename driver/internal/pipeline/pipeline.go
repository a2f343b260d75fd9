package pipeline

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/imp"
	impcheck "github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/extract"
	"github.com/futhgo/futhgo/transform/lower"
	"github.com/futhgo/futhgo/transform/simplify"
)

// The names of the steps before and after the table.
const (
	Frontend = "frontend"
	Lower    = "lower"
)

// FirstRunnable is the earliest step whose output the interpreter can run.
const FirstRunnable = "differentiate"

// WithoutDeadCode is the earliest step whose output computes nothing that is unused.
const WithoutDeadCode = "inline"

// Options are the compile flags.
type Options struct {
	// Jobs bounds the parallelism, if it is positive.
	Jobs int
	// Safe and Entries are as in frontend.Options.
	Safe    bool
	Entries []string
	// Verify checks the IR after every pass, after lowering and after specialising.
	Verify bool
	// Disabled names optional passes to leave out.
	Disabled []string
	// SimplifyAfter names one of the Steps that a further simplification follows, for tests.
	SimplifyAfter string
	// Replace has passes that run instead of some of the Steps, for tests.
	Replace map[string]transform.Pass
	// OnNote is as in transform.Context.
	OnNote func(transform.Note)
	// After, if set, sees the output of each pass.
	After func(pass string, program *ir.Program)
	// OnRename, if set, is told what users call each tuning parameter of the array IR.
	OnRename func(names map[string]string)
	// Probes are about the program that LowerOptimised is given.
	Probes lower.Probes
}

// Optional names what can be disabled.
func Optional() []string {
	optional := []string{extract.Intra}
	for _, pass := range table {
		if pass.Optional && !slices.Contains(optional, pass.Name) {
			optional = append(optional, pass.Name)
		}
	}
	return optional
}

// Validate reports a pass that cannot be disabled.
func (o Options) Validate() error {
	for _, name := range o.Disabled {
		if optional := Optional(); !slices.Contains(optional, name) {
			return fmt.Errorf("%q is no optional pass; those are %s", name, strings.Join(optional, ", "))
		}
	}
	return nil
}

func (o Options) context() *transform.Context {
	context := &transform.Context{Jobs: o.Jobs, Disabled: o.Disabled, OnNote: o.OnNote}
	if o.Verify {
		context.Verify = check.Program
	}
	if o.After != nil {
		context.After = func(pass transform.Pass, program *ir.Program) { o.After(pass.Name, program) }
	}
	return context
}

// Steps names the points at which the array IR can be looked at: Frontend, and then
// each row of the table. A pass that runs again is "simplify.2", "simplify.3".
func Steps() []string {
	steps, runs := []string{Frontend}, map[string]int{}
	for _, pass := range table {
		name := pass.Name
		if runs[name]++; runs[name] > 1 {
			name = fmt.Sprintf("%s.%d", name, runs[name])
		}
		steps = append(steps, name)
	}
	return steps
}

// CheckStep reports a name that is not among the Steps.
func CheckStep(step string) error {
	if steps := Steps(); !slices.Contains(steps, step) {
		return fmt.Errorf("there is no pass %q; the passes are %s", step, strings.Join(steps, ", "))
	}
	return nil
}

// Until runs the table up to and including one of the Steps. A program that is past
// the first stage joins at the first row that takes its stage.
func Until(step string, program *ir.Program, options Options) (*ir.Program, error) {
	steps := Steps()
	if err := cmp.Or(CheckStep(step), checkOrder(steps)); err != nil {
		return nil, err
	}
	passes := slices.Clone(table[:slices.Index(steps, step)])
	for i := range passes {
		if pass, ok := options.Replace[steps[i+1]]; ok {
			passes[i] = pass
		}
	}
	if at := slices.Index(steps, options.SimplifyAfter); 0 < at && at <= len(passes) {
		passes = slices.Insert(passes, at, simplify.Pass.At(passes[at-1].To))
	}
	passes = slices.DeleteFunc(passes, func(pass transform.Pass) bool { return pass.From < program.Stage })
	if len(passes) == 0 {
		return program, nil
	}
	return options.context().Run(passes, program)
}

// Select finds the named passes for a program at the given stage, to give to Apply.
func Select(names []string, stage ir.Stage) ([]transform.Pass, error) {
	var passes []transform.Pass
	for _, name := range names {
		i := slices.IndexFunc(table, func(pass transform.Pass) bool { return pass.Name == name && pass.From == stage })
		if i < 0 {
			return nil, fmt.Errorf("no pass %q takes the %v stage", name, stage)
		}
		passes, stage = append(passes, table[i]), table[i].To
	}
	return passes, nil
}

// Apply runs just these passes.
func Apply(passes []transform.Pass, program *ir.Program, options Options) (*ir.Program, error) {
	return options.context().Run(passes, program)
}

// Optimise runs the rest of the table on a program.
func Optimise(program *ir.Program, options Options) (*ir.Program, error) {
	steps := Steps()
	return Until(steps[len(steps)-1], program, options)
}

// Compile runs the rest of the table on a program, and lowers it.
func Compile(program *ir.Program, options Options) (*imp.Program, error) {
	program, err := Optimise(program, options)
	if err != nil {
		return nil, err
	}
	return LowerOptimised(program, options)
}

// LowerOptimised is the step of Compile that follows Optimise.
func LowerOptimised(program *ir.Program, options Options) (compiled *imp.Program, err error) {
	err = Guard(Lower, func() (err error) {
		var names map[string]string
		if compiled, names, err = lower.WithProbes(options.context(), program, options.Probes); err != nil {
			return err
		}
		if options.OnRename != nil {
			options.OnRename(names)
		}
		if options.Verify {
			if cause := impcheck.Program(compiled); cause != nil {
				return &transform.InternalError{Pass: Lower, Cause: cause}
			}
		}
		return nil
	})
	return compiled, err
}

// Guard runs work, and turns a panic into an internal error of the named step.
func Guard(step string, work func() error) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *transform.Unsupported:
			err = reason
		default:
			err = &transform.InternalError{Pass: step, Cause: fmt.Errorf("%v", reason), Stack: string(debug.Stack())}
		}
	}()
	return work()
}

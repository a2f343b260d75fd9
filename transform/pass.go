package transform

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/futhgo/futhgo/ir"
)

// Pass is one step of a pipeline.
type Pass struct {
	Name string
	// From and To are the stages that the pass takes and yields. A pass that
	// keeps its stage may be listed at another one with At.
	From, To ir.Stage
	// Optional passes only make the program faster, and may be disabled.
	Optional bool
	// Run returns the new program, whose Stage the runner sets.
	Run func(*Context, *ir.Program) (*ir.Program, error)
}

// At returns the pass as one that takes and yields this stage.
func (p Pass) At(stage ir.Stage) Pass {
	p.From, p.To = stage, stage
	return p
}

// Context holds the options of one compilation. The zero Context runs every
// pass, on all processors, and verifies nothing.
type Context struct {
	// Jobs bounds the functions and kernels that are worked on at once, if it is positive.
	Jobs int
	// Disabled names optional passes to leave out.
	Disabled []string
	// Verify, if set, checks the input of Run and the output of every pass. It
	// is normally check.Program.
	Verify func(*ir.Program) error
	// After, if set, sees the output of every pass that ran.
	After func(Pass, *ir.Program)
	// OnNote, if set, hears what the passes decide. There is then only one job.
	OnNote func(Note)

	pass string
	// helpers counts the jobs at work besides the first.
	helpers *atomic.Int64
}

// For returns a context whose internal errors name this pass.
func (c *Context) For(pass string) *Context {
	named := *c
	named.pass, named.helpers = pass, cmp.Or(c.helpers, new(atomic.Int64))
	return &named
}

// Enabled reports whether the pass of this name is to run.
func (c *Context) Enabled(pass string) bool { return !slices.Contains(c.Disabled, pass) }

// Run applies the passes in order.
func (c *Context) Run(passes []Pass, prog *ir.Program) (*ir.Program, error) {
	if err := checkStages(passes, prog.Stage); err != nil {
		return nil, err
	}
	if err := c.For("input").verify(prog); err != nil {
		return nil, err
	}
	for _, pass := range passes {
		if pass.Optional && !c.Enabled(pass.Name) {
			continue
		}
		var err error
		if prog, err = c.For(pass.Name).apply(pass, prog); err != nil {
			return nil, err
		}
	}
	return prog, nil
}

// checkStages reports the first pass that would not get the stage that it takes,
// whichever optional passes run.
func checkStages(passes []Pass, stage ir.Stage) error {
	for _, pass := range passes {
		if pass.From != stage {
			return fmt.Errorf("pass %s takes stage %v, but would get stage %v", pass.Name, pass.From, stage)
		}
		if pass.Optional && pass.To != pass.From {
			return fmt.Errorf("pass %s is optional, but changes the stage", pass.Name)
		}
		stage = pass.To
	}
	return nil
}

func (c *Context) apply(pass Pass, prog *ir.Program) (*ir.Program, error) {
	var result ir.Program
	err := c.guard("", func() error {
		out, err := pass.Run(c, prog)
		if err == nil {
			result = *out
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result.Stage = pass.To
	if c.After != nil {
		c.After(pass, &result)
	}
	if err := c.verify(&result); err != nil {
		return nil, err
	}
	return &result, nil
}

func (c *Context) verify(prog *ir.Program) error {
	if c.Verify == nil {
		return nil
	}
	return c.guard("", func() error { return c.Verify(prog) })
}

package transform

import (
	"cmp"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/futhgo/futhgo/ir"
)

// EachFun returns the program with every function rewritten.
func (c *Context) EachFun(prog *ir.Program, rewrite func(*ir.Fun) (*ir.Fun, error)) (*ir.Program, error) {
	result := *prog
	result.Funs = make([]*ir.Fun, len(prog.Funs))
	err := c.Each(prog.Funs, func(i int, fun *ir.Fun) (err error) {
		result.Funs[i], err = rewrite(fun)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// EachBody gives a new body to every function that has a statement of which concerns
// holds. The builder knows the function's names, and supplies any new ones.
func (c *Context) EachBody(prog *ir.Program, concerns func(*ir.Stm) bool, rewrite func(*ir.Builder, *ir.Fun) *ir.Body) (*ir.Program, error) {
	globals := prog.Globals()
	return c.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		if !ir.Any(fun.Body, concerns) {
			return fun, nil
		}
		b, out := ir.BuilderFor(fun, globals), *fun
		out.Body = rewrite(b, fun)
		out.Names = b.Names()
		return &out, nil
	})
}

// Each calls work on all the functions in parallel, and returns the error of the
// first in the list that failed.
func (c *Context) Each(funs []*ir.Fun, work func(i int, fun *ir.Fun) error) error {
	jobs := c.Jobs
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	failures := make([]error, len(funs))
	var group errgroup.Group
	group.SetLimit(jobs)
	for i, fun := range funs {
		task := func() error {
			failures[i] = c.guard(fun.Name, func() error { return work(i, fun) })
			return failures[i]
		}
		if jobs > 1 && len(funs) > 1 {
			group.Go(task)
		} else if err := task(); err != nil {
			return err
		}
	}
	if group.Wait() != nil {
		return cmp.Or(failures...)
	}
	return nil
}

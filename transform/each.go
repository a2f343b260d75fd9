package transform

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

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

// Each calls work on all the functions in parallel, and returns the error of the
// first in the list that failed.
func (c *Context) Each(funs []*ir.Fun, work func(i int, fun *ir.Fun) error) error {
	return c.inParallel(len(funs), func(i int) error {
		return c.guard(funs[i].Name, func() error { return work(i, funs[i]) })
	})
}

// Tasks works on parts of a function at once, and panics with the error of the first that failed.
func (c *Context) Tasks(fun string) ir.Tasks {
	return func(n int, work func(i int)) {
		task := func(i int) error { return c.guard(fun, func() error { work(i); return nil }) }
		if err := c.inParallel(n, task); err != nil {
			panic(err)
		}
	}
}

// inParallel runs the tasks itself, and takes on a helper whenever a job is free. So tasks
// may have tasks of their own, and the number of jobs bounds them all together.
func (c *Context) inParallel(n int, task func(i int) error) error {
	helpers, jobs := cmp.Or(c.helpers, new(atomic.Int64)), cmp.Or(max(c.Jobs, 0), runtime.GOMAXPROCS(0))
	if c.Explaining() {
		jobs = 1 // so that the notes are in order
	}
	failures := make([]error, n)
	var group errgroup.Group
	var next atomic.Int64
	var work func() error
	work = func() error {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if busy := helpers.Load(); i+1 < n && int(busy)+1 < jobs && helpers.CompareAndSwap(busy, busy+1) {
				group.Go(func() error {
					defer helpers.Add(-1)
					GrowStack()
					return work()
				})
			}
			if failures[i] = task(i); failures[i] != nil {
				next.Store(int64(n)) // all earlier tasks have begun, so the first failure is among them
			}
		}
		return nil
	}
	_ = work()
	helpers.Add(-1) // another can have this job while it waits
	defer helpers.Add(1)
	return cmp.Or(group.Wait(), cmp.Or(failures...))
}

// EachKernel rewrites the kernels of a function in parallel. In place of each come the
// statements that rewrite emits, to a builder of its own that also knows the names of host.
func (c *Context) EachKernel(host *ir.Builder, fun *ir.Fun, rewrite func(b *ir.Builder, kernel *ir.Stm)) *ir.Fun {
	return host.Fork(fun, ir.IsKernel, c.Tasks(fun.Name), rewrite)
}

// AllKernels is EachKernel on the kernels of every function that have a statement of which concerns holds.
func (c *Context) AllKernels(prog *ir.Program, concerns func(*ir.Stm) bool, rewrite func(b *ir.Builder, kernel *ir.Stm)) (*ir.Program, error) {
	globals := prog.Globals()
	return c.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		kernels := ir.FindOnHost(fun.Body, func(stm *ir.Stm) bool { return ir.IsKernel(stm.Exp) })
		chosen := ir.InParallel(c.Tasks(fun.Name), kernels, func(kernel *ir.Stm) bool { return ir.Any(kernel.Exp, concerns) })
		byExp := map[ir.Exp]bool{}
		for _, kernel := range ir.Kept(kernels, chosen) {
			byExp[kernel.Exp] = true
		}
		if len(byExp) == 0 {
			return fun, nil
		}
		return ir.HostBuilderFor(fun, globals).Fork(fun, func(e ir.Exp) bool { return byExp[e] }, c.Tasks(fun.Name), rewrite), nil
	})
}

// Survey returns what look finds out about each kernel of a function, in parallel.
func Survey[T any](c *Context, host *ir.Builder, fun *ir.Fun, look func(b *ir.Builder, kernel *ir.Stm) T) map[*ir.Stm]T {
	var lock sync.Mutex
	found := map[*ir.Stm]T{}
	c.EachKernel(host, fun, func(b *ir.Builder, kernel *ir.Stm) {
		finding := look(b, kernel)
		b.Emit(kernel)
		lock.Lock()
		defer lock.Unlock()
		found[kernel] = finding
	})
	return found
}

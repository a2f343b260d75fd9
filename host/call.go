package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

type entry struct {
	source *imp.Entry
	// fun, params and results are set once the constants that it needs are computed.
	fun             *function
	params, results []Leaf
	// inputs holds the arguments of a running call.
	inputs []slot
	// threadLimit is as in pace.
	threadLimit int64
	// repeats is the answer of mayRunLong, once that has been asked.
	repeats *bool
}

// Prepare computes the constants that an entry point needs and waits for the
// device, so that a Call that follows can be timed.
func (c *Context) Prepare(name string) error {
	return c.inGroupsThatFit(nil, func() error {
		return c.guard(func() {
			c.prepare(c.entry(name))
			c.finish()
		})
	})
}

func (c *Context) entry(name string) *entry {
	e := c.entries[name]
	if e == nil {
		stop(fmt.Errorf("the program has no entry point %q", name))
	}
	return e
}

func (c *Context) prepare(e *entry) {
	if e.fun == nil {
		c.computeConstantsFor(e.source.Fun)
		e.fun, e.params, e.results = c.functions[e.source.Fun], Leaves(e.source.Signature.Params), Leaves(e.source.Signature.Results)
	}
}

// Call runs an entry point to its end. Arguments and results are the [Leaves] of its
// signature. An error of the program itself wraps a *source.Failure.
//
// A result may share memory with an argument, a constant or another result. An
// argument that is consumed is therefore copied first if anything else holds it.
func (c *Context) Call(name string, args []Value) ([]Value, error) {
	results, err := c.Begin(context.Background(), name, args)
	if err == nil {
		err = c.Finish()
	}
	if err != nil {
		c.Free(results...)
		return nil, err
	}
	return results, nil
}

// Finish waits for the device, and reports the failure of any queued work.
func (c *Context) Finish() error { return c.guard(c.finish) }

// Begin is Call without the last wait, which a caller that downloads the results
// would pay for twice. The call has succeeded only once those downloads and a Finish have.
//
// It returns ctx.Err() if ctx ends first. It looks at ctx between launches and in host
// loops; a kernel that has started runs to its end, unless it is a backend.Interruptible.
// Every argument is then [Value.Untouched],
// unless it is Disposable: a call that could not undo its writes ignores ctx from there on.
func (c *Context) Begin(ctx context.Context, name string, args []Value) (results []Value, err error) {
	err = c.inGroupsThatFit(args, func() (err error) {
		results, err = c.begin(ctx, name, args)
		return err
	})
	return results, err
}

func (c *Context) begin(ctx context.Context, name string, args []Value) (results []Value, err error) {
	for _, arg := range args {
		if b := arg.slot.block; b != nil {
			b.state = intact
		}
	}
	defer c.dropBackups()
	err = c.guard(func() {
		e := c.entry(name)
		c.pace.start(ctx, e)
		defer c.pace.end()
		c.prepare(e)
		defer e.releaseInputs()
		c.takeInputs(e, args)
		c.resetCounters()
		c.run(e.fun, e.inputs, func(outputs []slot) {
			if c.tryNewKernels(); len(c.backups) > 0 {
				c.commit()
			}
			results = e.resultsFrom(outputs)
		})
	})
	if _, refused := errors.AsType[backend.GroupRefused](err); refused || err != nil && (errors.Is(err, ctx.Err()) || !isAwaited(ctx)) {
		c.restoreBackups()
	}
	return results, err
}

// takeInputs lays out arguments as imp.Entry prescribes.
func (c *Context) takeInputs(e *entry, args []Value) {
	name := e.source.Signature.Name
	if len(args) != len(e.params) {
		stop(fmt.Errorf("entry point %s takes %d values, not %d", name, len(e.params), len(args)))
	}
	for i, arg := range args {
		if got := (values.Type{Elem: arg.Elem, Rank: len(arg.Shape)}); got != e.params[i].Type {
			stop(fmt.Errorf("argument %d of entry point %s has type %s, not %s", i+1, name, got, e.params[i].Type))
		}
		for _, size := range arg.Shape {
			e.inputs = append(e.inputs, slot{bits: uint64(size)})
		}
		if !e.params[i].IsUnit() {
			e.inputs = append(e.inputs, slot{})
			e.inputs[len(e.inputs)-1].assign(arg.slot)
		}
	}
	next := 0
	for i, param := range e.params {
		if param.IsUnit() {
			continue
		}
		next += param.Rank + 1
		switch input := &e.inputs[next-1]; {
		case !param.Unique || input.block == nil:
		case input.block.holds > 2: // one hold is the caller's, and one the input's
			c.unshare(input, args[i].bytes())
		case args[i].Disposable:
			input.block.state = overwritten
		default:
			input.block.state = lent
		}
	}
}

func (e *entry) releaseInputs() {
	for i := range e.inputs {
		if b := e.inputs[i].block; b != nil && b.state == lent {
			b.state = intact
		}
		e.inputs[i].point(nil)
	}
	e.inputs = e.inputs[:0]
}

func (e *entry) resultsFrom(slots []slot) []Value {
	results := make([]Value, len(e.results))
	for i, leaf := range e.results {
		v := &results[i]
		if v.Elem = leaf.Elem; leaf.Rank > 0 {
			v.Shape = each(slots[:leaf.Rank], func(size slot) int64 { return int64(size.bits) })
		}
		if slots = slots[leaf.Rank:]; !leaf.IsUnit() {
			v.slot.assign(slots[0])
			slots = slots[1:]
		}
	}
	return results
}

package main

// #include "abi.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/exports"
)

//export futhgo_call
func futhgo_call(caller C.futhgo_text, ctx C.futhgo_id, entry C.int, out C.futhgo_out, args *C.futhgo_in) C.int {
	return with(caller, ctx, func(c *cContext) error {
		e := c.entries[entry]
		err := c.yield(out, func() (exports.Value, error) { return c.call(e, args) })
		if err == nil && e.Output.Class() == exports.Array {
			c.objects[*(*C.futhgo_id)(out)].origin = e
		}
		return err
	})
}

// call runs to the end, so that no value ever holds what a failed kernel left behind.
func (c *cContext) call(e *exports.Entry, variables *C.futhgo_in) (exports.Value, error) {
	args, err := c.read(e.Inputs, variables, "argument")
	if err != nil {
		return exports.Value{}, err
	}
	var leaves []host.Value
	for _, arg := range args {
		leaves = append(leaves, arg.Leaves...)
	}
	if tuning := c.config.tuning.Load(); tuning != c.tuning {
		c.tuning = tuning
		c.host.Retune(*tuning)
	}
	c.host.Profile(c.profile.Active())
	results, err := c.run(e, leaves)
	for i, variable := range unsafe.Slice(variables, len(args)) {
		if e.Params[i].Unique && args[i].Type.Class() != exports.Primitive && (err == nil || !args[i].Untouched()) {
			consumed := c.objects[*(*C.futhgo_id)(variable)]
			consumed.Free(c.host)
			consumed.Leaves = nil
		}
	}
	if err == nil {
		c.profile.Record(c.host.Counters())
	}
	return e.Result(results), err
}

// run is host's Call. If C has read the entry point's last result it will likely read this one,
// and then one trip to the device serves for both the wait and the reading.
func (c *cContext) run(e *exports.Entry, args []host.Value) ([]host.Value, error) {
	results, err := c.host.Begin(context.Background(), e.Name, args)
	if err == nil && c.resultWasRead[e] {
		delete(c.resultWasRead, e)
		err = c.host.Prefetch(results[0])
	}
	if err == nil {
		err = c.host.Finish()
	}
	if err != nil {
		c.host.Free(results...)
		return nil, err
	}
	return results, nil
}

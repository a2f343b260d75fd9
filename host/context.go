package host

import (
	"fmt"
	"io"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Config holds the choices that last as long as a context. Its zero value is fine.
type Config struct {
	Tuning Tuning
	// Trace receives what the program traces, and Log what the run time does.
	// Either may be nil.
	Trace, Log io.Writer
	// Observe, if set, is told the parallelism that a threshold is asked about and the
	// group size that a kernel is offered, each time and by the name of the tunable.
	Observe func(tunable string, value int64)
}

// A Context is a program on a device. It stays usable after a call has failed. It
// is not for concurrent use.
type Context struct {
	program *imp.Program
	device  backend.Device
	info    backend.Info
	config  Config

	functions map[string]*function
	kernels   map[string]*kernel
	globals   map[imp.Name]*global
	entries   map[string]*entry

	pool     pool
	failures failures
	// top is the innermost running function.
	top       *frame
	counters  Counters
	profiling bool
}

// NewContext prepares to run program. The device stays the caller's to close.
func NewContext(program *imp.Program, device backend.Device, config Config) *Context {
	c := &Context{
		program: program, device: device, info: device.Info(), config: config,
		functions: make(map[string]*function, len(program.Funs)),
		kernels:   make(map[string]*kernel, len(program.Kernels)),
		globals:   map[imp.Name]*global{},
		entries:   map[string]*entry{},
	}
	c.pool = pool{device: device, maxBytes: c.info.MaxBufferBytes}
	for _, fun := range program.Funs {
		c.functions[fun.Name] = &function{source: fun}
	}
	for _, k := range program.Kernels {
		c.kernels[k.Name] = &kernel{source: k}
	}
	for _, e := range program.Entries {
		c.entries[e.Signature.Name] = &entry{source: e}
	}
	c.declareConstants()
	return c
}

// Close gives all memory back to the device. No Value may be used afterwards.
func (c *Context) Close() { c.pool.close() }

// A Value is a scalar, or an array in a context's device memory.
type Value struct {
	Elem  prim.Type
	Shape []int64
	slot  slot
}

// Upload queues the transfer of v to the device.
func (c *Context) Upload(v values.Value) (Value, error) {
	size, ok := values.Bytes(v.Elem, v.Shape)
	if !ok || size != int64(len(v.Data)) {
		return Value{}, fmt.Errorf("%d bytes do not make a %s", len(v.Data), v.Describe())
	}
	uploaded := Value{Elem: v.Elem, Shape: v.Shape}
	if len(v.Shape) == 0 {
		uploaded.slot.bits = v.At(0).Bits
		return uploaded, nil
	}
	b, err := c.pool.allocate(size)
	if err != nil {
		return Value{}, err
	}
	uploaded.slot.point(b)
	if size > 0 {
		if err := c.device.Write(b.buffer, 0, v.Data); err != nil {
			c.Free(uploaded)
			return Value{}, err
		}
	}
	return uploaded, nil
}

// Download fetches v from the device.
func (c *Context) Download(v Value) (values.Value, error) {
	if len(v.Shape) == 0 {
		return values.Scalar(prim.Value{Bits: v.slot.bits, Type: v.Elem}), nil
	}
	size, _ := values.Bytes(v.Elem, v.Shape)
	downloaded := values.Value{Elem: v.Elem, Shape: v.Shape}
	err := c.guard(func() { downloaded.Data = c.readRange(v.slot.block, 0, size) })
	return downloaded, err
}

// Free gives up the caller's hold on the memory of each value. Every result of
// Upload and Call is freed once, even if a call has consumed it.
func (c *Context) Free(held ...Value) {
	for _, v := range held {
		v.slot.point(nil)
	}
}

type entry struct {
	source   *imp.Entry
	prepared bool
}

// Prepare computes the constants that an entry point needs and waits for the
// device, so that a Call that follows can be timed.
func (c *Context) Prepare(name string) error {
	return c.guard(func() {
		c.prepared(name)
		c.finish()
	})
}

func (c *Context) prepared(name string) *imp.Entry {
	e := c.entries[name]
	if e == nil {
		stop(fmt.Errorf("the program has no entry point %q", name))
	}
	if !e.prepared {
		c.computeConstantsFor(e.source.Fun)
		e.prepared = true
	}
	return e.source
}

// Call runs an entry point to its end. Arguments and results are the [Leaves] of its
// signature. An error of the program itself is a *source.Failure.
func (c *Context) Call(name string, args []Value) (results []Value, err error) {
	err = c.guard(func() {
		e := c.prepared(name)
		inputs := entrySlots(e.Signature, args)
		c.resetCounters()
		c.run(c.functions[e.Fun], inputs, func(outputs []slot) {
			results = entryResults(e.Signature, outputs)
		})
	})
	return results, err
}

// entrySlots lays out arguments as imp.Entry prescribes.
func entrySlots(signature *imp.Signature, args []Value) []slot {
	leaves := Leaves(signature.Params)
	if len(args) != len(leaves) {
		stop(fmt.Errorf("entry point %s takes %d values, not %d", signature.Name, len(leaves), len(args)))
	}
	var slots []slot
	for i, arg := range args {
		if got := (values.Type{Elem: arg.Elem, Rank: len(arg.Shape)}); got != leaves[i].Type {
			stop(fmt.Errorf("argument %d of entry point %s has type %s, not %s", i+1, signature.Name, got, leaves[i].Type))
		}
		for _, size := range arg.Shape {
			slots = append(slots, slot{bits: uint64(size)})
		}
		if !leaves[i].IsUnit() {
			slots = append(slots, arg.slot)
		}
	}
	return slots
}

func entryResults(signature *imp.Signature, slots []slot) []Value {
	var results []Value
	for _, leaf := range Leaves(signature.Results) {
		v := Value{Elem: leaf.Elem}
		for _, size := range slots[:leaf.Rank] {
			v.Shape = append(v.Shape, int64(size.bits))
		}
		if slots = slots[leaf.Rank:]; !leaf.IsUnit() {
			v.slot.assign(slots[0])
			slots = slots[1:]
		}
		results = append(results, v)
	}
	return results
}

func (c *Context) logf(format string, args ...any) {
	if c.config.Log != nil {
		_, _ = fmt.Fprintf(c.config.Log, format+"\n", args...)
	}
}

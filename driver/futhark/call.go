package futhark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/prim"
)

// Call runs an entry point. Generated packages wrap it in typed methods.
//
// Each argument is a Go value or an [*OnDevice]. Each result is a pointer to a variable
// of either kind, and a tuple that the entry point returns has one for each component.
// They are set only if the call succeeds. Parameters and results of type () are left out.
//
// A struct needs an exported field for each field of the record, with the same name apart
// from case and underscores, or with a tag such as `futhark:"x'"`. A tuple goes by position.
//
// If ctx ends, the call returns at once, with an error that wraps ctx.Err(). A kernel or a build that
// has started runs to its end, and the next call waits for that. A cancelled call leaves every argument
// intact: one that has begun to update an *OnDevice, and could not undo that cheaply, goes on
// and returns its results. An error of the Futhark program wraps a [*Failure].
func (p *Program) Call(ctx context.Context, entryPoint string, args []any, results ...any) error {
	e := p.compiled.byName[entryPoint]
	if e == nil {
		var names []string
		for _, e := range p.compiled.entries {
			names = append(names, e.name)
		}
		return fmt.Errorf("the program has no entry point %q; it has %s", entryPoint, cmp.Or(strings.Join(names, ", "), "none"))
	}
	c := call{Program: p, entry: e}
	err := c.check(args, results)
	if err == nil {
		err = p.abandonably(ctx, c.run)
	}
	runtime.KeepAlive(args) // or a cleanup could close a value that is waiting for its turn
	if err != nil {
		return fmt.Errorf("%s: %w", entryPoint, public(err))
	}
	for _, out := range c.outputs {
		out.variable.Set(out.value)
	}
	return nil
}

type call struct {
	*Program
	entry   *entry
	inputs  []input
	outputs []output
}

// An input is an argument: on the device already, or else leaves to upload.
type input struct {
	*port
	resident *resident
	encoded  marshal.Encoded
}

func (in input) shape(leaf int) []int64 {
	if in.resident != nil {
		return in.resident.values[leaf].Shape
	}
	return in.encoded.Leaves[leaf].Shape
}

// An output is a result. It has no codec if it stays on the device.
type output struct {
	*port
	codec           *marshal.Codec
	variable, value reflect.Value
}

// check does all that needs no device, so that concurrent calls do it in parallel.
func (c *call) check(args, results []any) (err error) {
	e := c.entry
	if len(args) != len(e.params) || len(results) != len(e.results) {
		return fmt.Errorf("got %d arguments and %d results, want %d and %d", len(args), len(results), len(e.params), len(e.results))
	}
	c.inputs, c.outputs = make([]input, len(args)), make([]output, len(results))
	for i, param := range e.params {
		if c.inputs[i], err = c.input(param, args[i]); err != nil {
			return fmt.Errorf("%s: %w", param.label, err)
		}
	}
	for i, result := range e.results {
		if c.outputs[i], err = outputTo(result, results[i]); err != nil {
			return fmt.Errorf("%s: %w", result.label, err)
		}
	}
	return settleSizes(c.inputs)
}

func (p *Program) input(param *port, arg any) (in input, err error) {
	in.port = param
	if h, ok := arg.(handle); ok {
		arg = h.argument()
	}
	switch arg := arg.(type) {
	case nil:
		return in, fmt.Errorf("nil is no %s", param.Text)
	case handle:
		switch in.resident = arg.held(); {
		case in.resident == nil:
			return in, errNoValue
		case in.resident.program != p:
			return in, errors.New("the value is on the device of another Program; download it and upload it to this one")
		case in.resident.Structure != param.Structure:
			return in, fmt.Errorf("the value has type %s, not %s", in.resident.Text, param.Text)
		}
		return in, in.resident.usable()
	}
	codec, err := param.codec(reflect.TypeOf(arg))
	if err == nil {
		in.encoded, err = codec.Encode(reflect.ValueOf(arg), p.maxBytes)
	}
	return in, err
}

func outputTo(result *port, pointer any) (out output, err error) {
	to := reflect.ValueOf(pointer)
	if _, direct := pointer.(handle); direct || to.Kind() != reflect.Pointer || to.IsNil() {
		return out, fmt.Errorf("got %T, want the address of a variable for a %s", pointer, result.Text)
	}
	out = output{port: result, variable: to.Elem()}
	if to.Elem().Kind() == reflect.Pointer {
		if h, ok := to.Elem().Interface().(handle); ok {
			_, err = result.codec(h.goType())
			return out, err
		}
	}
	out.codec, err = result.codec(out.variable.Type())
	return out, err
}

func (c *call) run(caller *waiter) (err error) {
	args := make([]host.Value, c.entry.paramLeaves)
	for i := range args {
		args[i].Elem = prim.Unit // stays so for the parameters that were left out
	}
	defer func() {
		for _, in := range c.inputs {
			c.context.Free(args[in.first:][:len(in.encoded.Leaves)]...)
		}
	}()
	for _, in := range c.inputs {
		if in.resident == nil {
			err = in.encoded.Upload(c.context, args[in.first:])
			for i := range in.encoded.Leaves {
				args[in.first+i].Disposable = true // the caller has the original
			}
		} else if err = in.resident.usable(); err == nil {
			copy(args[in.first:], in.resident.values)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", in.label, err)
		}
	}

	var results []host.Value
	defer func() {
		c.context.Free(results...)
		for _, in := range c.inputs {
			if r := in.resident; r != nil && in.consumed && (err == nil || !r.untouched()) {
				r.end(consumed)
			}
		}
	}()
	ctx := context.Background()
	if caller.mayLeave(); caller != nil {
		ctx = caller
	}
	if results, err = c.context.Begin(ctx, c.entry.name, args); err != nil {
		return err
	}
	return c.collect(caller, results)
}

// collect downloads first, since that can fail and nothing must be left on the device then.
func (c *call) collect(caller *waiter, results []host.Value) (err error) {
	for i := range c.outputs {
		if out := &c.outputs[i]; out.codec != nil {
			if out.value, err = out.codec.Download(c.context, results[out.first:]); err != nil {
				return cmp.Or(c.context.Finish(), fmt.Errorf("%s: %w", out.label, err))
			}
		}
	}
	if err := c.context.Finish(); err != nil {
		return err
	}
	if !caller.Commit() {
		return caller.Err()
	}
	for i := range c.outputs {
		if out := &c.outputs[i]; out.codec == nil {
			out.value = reflect.New(out.variable.Type().Elem())
			out.value.Interface().(handle).hold(c.share(out.valueType, results[out.first:]))
		}
	}
	return nil
}

// share returns a value with holds of its own on the first of leaves.
func (p *Program) share(t *valueType, leaves []host.Value) *resident {
	r := &resident{program: p, valueType: t, values: slices.Clone(leaves[:len(t.Leaves)])}
	for i, leaf := range r.values {
		r.values[i] = p.context.Share(leaf)
	}
	return r
}

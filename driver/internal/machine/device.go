package machine

import (
	"errors"
	"time"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/clock"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

type deviceMachine struct {
	program *imp.Program
	device  devices.Device
	context *host.Context
}

// OnDevice readies a compiled program on a device that is open. Closing the machine closes that too.
func OnDevice(program *imp.Program, device devices.Device, config host.Config) Machine {
	return &deviceMachine{program, device, host.NewContext(program, device.Device, config)}
}

func (m *deviceMachine) Where() (backend, device string) { return m.device.API, m.device.Info().Name }

func (m *deviceMachine) Compiled() *imp.Program { return m.program }

func (m *deviceMachine) Close() error {
	m.context.Close()
	return m.device.Close()
}

func (m *deviceMachine) Run(entry *imp.Signature, args []values.Value, plan Plan) (outcome Outcome, err error) {
	c := call{context: m.context, entry: entry, args: args, inputs: make([]host.Value, len(args))}
	defer func() {
		m.context.Free(c.inputs...)
		m.context.Free(c.outputs...)
	}()
	if outcome.Times, err = plan.timed(c.run); err != nil {
		return outcome, err
	}
	if plan.Profile {
		m.context.Profile(true)
		_, err = c.run()
		m.context.Profile(false)
		if err != nil {
			return outcome, err
		}
	}
	outcome.Counters = m.context.Counters()
	outcome.Results, err = m.context.DownloadAll(c.outputs)
	return outcome, err
}

// A call is an entry point with its arguments, which can be run repeatedly.
type call struct {
	context         *host.Context
	entry           *imp.Signature
	args            []values.Value
	inputs, outputs []host.Value
}

func (c *call) run() (_ time.Duration, err error) {
	c.context.Free(c.outputs...)
	c.outputs = nil
	for i, leaf := range host.Leaves(c.entry.Params) {
		if uploaded := c.inputs[i].Elem != 0; uploaded && !leaf.Unique {
			continue // the last run left it as it was
		}
		c.context.Free(c.inputs[i])
		if c.inputs[i], err = c.context.Upload(c.args[i]); err != nil {
			return 0, err
		}
	}
	if err := c.context.Prepare(c.entry.Name); err != nil {
		return 0, err
	}
	start := clock.Now()
	if c.outputs, err = c.context.Call(c.entry.Name, c.inputs); errors.Is(err, host.ErrCallAgain) {
		return c.run()
	}
	return clock.Since(start), err
}

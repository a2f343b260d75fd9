package futhark

import (
	"fmt"
	"math"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
)

// Interpose starts the program afresh, on what wrap makes of its device. It must have no values.
func (p *Program) Interpose(wrap func(backend.Device) backend.Device) {
	p.context.Close()
	p.context = host.NewContext(p.compiled.artifact.Program, wrap(p.device.Device), host.Config{})
	p.gauge = p.context
}

// LoopsOnHost returns the tuning under which no loop runs as one workgroup.
func (c *Compiled) LoopsOnHost() (tuning string) {
	if err := c.read(); err != nil {
		panic(err)
	}
	for _, t := range c.artifact.Program.Tunables {
		if t.Kind == imp.StepsThreshold {
			tuning += fmt.Sprintf("%s=%d\n", t.Name, int64(math.MaxInt64))
		}
	}
	return tuning
}

package futhark

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host"
)

// Interpose starts the program afresh, on what wrap makes of its device. It must have no values.
func (p *Program) Interpose(wrap func(backend.Device) backend.Device) {
	p.context.Close()
	p.context = host.NewContext(p.compiled.artifact.Program, wrap(p.device.Device), host.Config{})
}

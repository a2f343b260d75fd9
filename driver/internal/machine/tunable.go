package machine

import "github.com/futhgo/futhgo/host"

// Tunable is a Machine on a device, whose settings can change between runs.
type Tunable interface {
	Machine
	// Retune replaces the settings, and keeps the kernels that have been built.
	Retune(host.Tuning)
	// Threshold returns the present value of one of the program's thresholds.
	Threshold(name string) int64
	MaxGroupSize() int64
}

func (m *deviceMachine) Retune(tuning host.Tuning) { m.context.Retune(tuning) }

func (m *deviceMachine) Threshold(name string) int64 { return m.context.Threshold(name) }

func (m *deviceMachine) MaxGroupSize() int64 { return m.device.Info().MaxGroupSize }

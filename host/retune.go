package host

import "github.com/futhgo/futhgo/ir/tunables"

// Retune changes the thresholds and group sizes of later calls. Kernels that have
// been built are kept, and so are constants.
func (c *Context) Retune(tuning Tuning) {
	tuning.Params, _ = tunables.Match(c.program, tuning.Params)
	c.config.Tuning = tuning
	c.forgetCompiledFunctions()
}

// forgetCompiledFunctions follows a change to the settings or the device's limits, which they have built in.
func (c *Context) forgetCompiledFunctions() {
	for _, f := range c.functions {
		*f = function{source: f.source}
	}
}

// observed returns an i64 expression that also tells Config.Observe its value.
func (k compiler) observed(tunable string, x expression) expression {
	observe := k.config.Observe
	if observe == nil {
		return x
	}
	return func(f *frame) uint64 {
		value := x(f)
		observe(tunable, int64(value))
		return value
	}
}

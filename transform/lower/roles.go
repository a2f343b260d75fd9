package lower

import (
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// role says where a function runs.
type role struct {
	onHost, onDevice bool
	// fallible is set for a device function that can fail.
	fallible bool
}

// findRoles follows the calls from the entry points and the constants. It also reports
// whether any kernel can fail.
func findRoles(prog *ir.Program) (roles map[string]*role, kernelsFail bool) {
	f := roleFinder{funs: prog.FunsByName(), roles: map[string]*role{}}
	for _, fun := range prog.Funs {
		f.roles[fun.Name] = &role{}
	}
	for _, c := range prog.Constants {
		f.onHost(c.Fun)
	}
	for _, entry := range prog.Entries {
		f.onHost(entry.Fun)
	}
	return f.roles, f.kernelsFail
}

type roleFinder struct {
	funs        map[string]*ir.Fun
	roles       map[string]*role
	kernelsFail bool
}

func (f *roleFinder) onHost(name string) {
	if f.roles[name].onHost {
		return
	}
	f.roles[name].onHost = true
	ir.EachOnHost(f.funs[name].Body, func(stm *ir.Stm) {
		if call, ok := stm.Exp.(*ir.Call); ok {
			f.onHost(call.Fun)
		} else if ir.IsKernel(stm.Exp) && f.onDevice(stm) {
			f.kernelsFail = true
		}
	})
}

// onDevice marks what device code calls, and returns whether it can fail.
func (f *roleFinder) onDevice(deviceCode ir.Node) (fallible bool) {
	ir.EachCall(deviceCode, func(_ *ir.Stm, call *ir.Call) {
		r := f.roles[call.Fun]
		if !r.onDevice {
			r.onDevice = true
			r.fallible = f.onDevice(f.funs[call.Fun].Body)
		}
		fallible = fallible || r.fallible
	})
	return fallible || effects.Any(deviceCode, effects.Asserts)
}

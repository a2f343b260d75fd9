package resident

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Many GPUs lack f64. A function that has it only in scalars of the host runs on those,
// so long as that code stays on the host.

func isDouble(p ir.Param) bool { return p.Type.Elem == prim.F64 }

func bindsDouble(stm *ir.Stm) bool { return slices.ContainsFunc(stm.Results, isDouble) }

// hasDoublesOnDevice reports whether a function has an array of f64, or a kernel that binds one.
func hasDoublesOnDevice(fun *ir.Fun) bool {
	isArrayOfDoubles := func(p ir.Param) bool { return isDouble(p) && p.IsArray() }
	return slices.ContainsFunc(fun.Params, isArrayOfDoubles) || ir.Any(fun.Body, func(stm *ir.Stm) bool {
		return slices.ContainsFunc(stm.Results, isArrayOfDoubles) || ir.IsKernel(stm.Exp) && ir.Any(stm, bindsDouble)
	})
}

// bringsDoubles reports whether a statement would be the first to need f64 of the device.
func (p *plan) bringsDoubles(stm *ir.Stm) bool {
	return !p.doublesOnDevice && (ir.Any(stm, bindsDouble) ||
		slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { return isDouble(p.b.Lookup(name)) }))
}

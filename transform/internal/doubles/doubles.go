// Package doubles tells the passes that move host code to the device where f64 is. Many GPUs
// lack it. A function that has it only in scalars of the host runs on those, so long as that
// code stays on the host.
package doubles

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func isDouble(p ir.Param) bool { return p.Type.Elem == prim.F64 }

func bindsDouble(stm *ir.Stm) bool { return slices.ContainsFunc(stm.Results, isDouble) }

// OnDevice reports whether a function has an array of f64, or a kernel that binds one.
func OnDevice(fun *ir.Fun) bool {
	isArrayOfDoubles := func(p ir.Param) bool { return isDouble(p) && p.IsArray() }
	return slices.ContainsFunc(fun.Params, isArrayOfDoubles) || ir.Any(fun.Body, func(stm *ir.Stm) bool {
		return slices.ContainsFunc(stm.Results, isArrayOfDoubles) || ir.IsKernel(stm.Exp) && ir.Any(stm, bindsDouble)
	})
}

// In reports whether a statement binds or uses an f64.
func In(b *ir.Builder, stm *ir.Stm) bool {
	return ir.Any(stm, bindsDouble) || slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { return isDouble(b.Lookup(name)) })
}

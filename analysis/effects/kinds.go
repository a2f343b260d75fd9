package effects

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// IsArithmetic reports whether e is safe anywhere, and needs no memory.
func IsArithmetic(e ir.Exp) bool { return ofExp(e) == Computes }

// HasBodies reports whether e holds statements.
func HasBodies(e ir.Exp) bool { return ofExp(e).Has(Branches | Loops | Spawns) }

// IsLoad reports whether stm reads one element of an array.
func IsLoad(stm *ir.Stm) bool { return Of(stm) == Loads }

// IsView reports whether stm only renames or views its operand.
func IsView(stm *ir.Stm) bool { return Of(stm)&(Views|Traces) == Views }

// IsSafeView reports whether stm is a view that is valid wherever its operand is. The sizes
// of a slice or a reshape may be right only where the program makes it.
func IsSafeView(stm *ir.Stm) bool { return IsView(stm) && !Of(stm).Has(Unchecked) }

// MayAllocate reports whether a sequential statement may need memory of the
// shape of its array results. Branches and loops do, but only for results whose
// shape is fixed outside the kernel.
func MayAllocate(b *ir.Builder, stm *ir.Stm) bool {
	if e, ok := stm.Exp.(*ir.Reshape); ok {
		from := b.Lookup(e.Array).Type.Shape
		leading, trailing := lmad.Regrouped(from, stm.Results[0].Type.Shape)
		return len(from)-leading-trailing > 1
	}
	return Of(stm).Has(Allocates)
}

// IsStore reports whether stm writes one element of an array.
func IsStore(stm *ir.Stm) bool {
	e, updates := stm.Exp.(*ir.Update)
	return updates && ir.SliceType(stm.Results[0].Type, e.Slice).IsScalar()
}

// MakesArrays reports whether the array results of stm, if it has any, are fresh. A call is not looked into.
func MakesArrays(stm *ir.Stm) bool { return Of(stm).Has(Allocates|Spawns) && !Of(stm).Has(Consumes) }

// Always reports whether every run of a body has a statement that passes a test, whichever way its branches go.
func Always(body *ir.Body, test func(*ir.Stm) bool) bool {
	return slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool {
		if e, ok := stm.Exp.(*ir.If); ok {
			return Always(e.Then, test) && Always(e.Else, test)
		}
		return test(stm)
	})
}

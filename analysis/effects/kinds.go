package effects

import (
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// IsArithmetic reports whether e is safe anywhere, and needs no memory.
func IsArithmetic(e ir.Exp) bool {
	switch e.(type) {
	case *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Tunable:
		return true
	default:
		return false
	}
}

// IsView reports whether stm only renames or views its operand.
func IsView(stm *ir.Stm) bool {
	switch stm.Exp.(type) {
	case *ir.Identity, *ir.Opaque, *ir.FlatIndex, *ir.Rearrange, *ir.Reshape:
		return true
	case *ir.Index:
		return stm.Results[0].Type.IsArray()
	default:
		return false
	}
}

// IsSafeView reports whether stm is a view that is valid wherever its operand is. The sizes
// of a slice or a reshape may be right only where the program makes it.
func IsSafeView(stm *ir.Stm) bool {
	switch stm.Exp.(type) {
	case *ir.Identity, *ir.Opaque, *ir.Rearrange:
		return true
	default:
		return false
	}
}

// MayAllocate reports whether a sequential statement may need memory of the
// shape of its array results. Branches and loops do, but only for results whose
// shape is fixed outside the kernel.
func MayAllocate(b *ir.Builder, stm *ir.Stm) bool {
	switch e := stm.Exp.(type) {
	case *ir.Manifest, *ir.ArrayLit, *ir.ArrayConst, *ir.Iota, *ir.Replicate, *ir.Scratch, *ir.Concat:
		return true
	case *ir.Reshape:
		from := b.Lookup(e.Array).Type.Shape
		leading, trailing := lmad.Regrouped(from, stm.Results[0].Type.Shape)
		return len(from)-leading-trailing > 1
	default:
		return false
	}
}

package storage

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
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

// Flattening returns the attribute of stm that steers flattening in one of these
// ways, as a reason, or else nothing.
func Flattening(stm *ir.Stm, ways ...string) string {
	for _, way := range ways {
		if stm.HasAttr("flattening("+way+")") || stm.HasAttr("incremental_flattening("+way+")") {
			return "the attribute " + way + " rules it out"
		}
	}
	return ""
}

// IsSOAC reports whether e is a parallel construct of the soacs stage.
func IsSOAC(e ir.Exp) bool {
	switch e.(type) {
	case *ir.Sweep, *ir.Scatter:
		return true
	default:
		return false
	}
}

// IsControl reports whether e is a branch or a loop.
func IsControl(e ir.Exp) bool {
	switch e.(type) {
	case *ir.If, *ir.For, *ir.While:
		return true
	default:
		return false
	}
}

// IsGroupKernel reports whether e gives each of its points a workgroup.
func IsGroupKernel(e ir.Exp) bool {
	kernel, ok := e.(*ir.SegMap)
	return ok && kernel.Group != nil
}

// SpaceOf returns the index space of a kernel, or nil for another expression.
func SpaceOf(e ir.Exp) []ir.Axis {
	switch e := e.(type) {
	case *ir.SegMap:
		return e.Space
	case *ir.SegScatter:
		return e.Space
	case *ir.SegReduce:
		return e.Space
	case *ir.SegScan:
		return e.Space
	case *ir.SegHist:
		return e.Space
	default:
		return nil
	}
}

// IsCheap reports whether an operator takes an instruction or two, so that it is
// better done again than kept in memory.
func IsCheap(op prim.Op) bool {
	switch op {
	case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.Sgn, prim.Min, prim.Max, prim.And, prim.Or, prim.Xor, prim.Not,
		prim.Shl, prim.Shr, prim.Eq, prim.Ne, prim.Lt, prim.Le, prim.Select, prim.IsNaN, prim.IsInf:
		return true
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

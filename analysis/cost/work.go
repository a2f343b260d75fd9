package cost

import (
	"github.com/futhgo/futhgo/ir/prim"
)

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

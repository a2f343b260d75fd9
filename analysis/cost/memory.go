package cost

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// privateLimit is the most bytes that one array may take from a thread's
// registers or stack.
const privateLimit = 512

// Elements returns the number of elements in a constant shape, saturating.
func Elements(shape []ir.Atom) (n int64, constant bool) {
	const huge = 1 << 31
	n = 1
	for _, size := range shape {
		k, ok := size.Int()
		if !ok {
			return 0, false
		}
		n = min(n*min(max(k, 0), huge), huge)
	}
	return n, true
}

// PrivateRoom is the most elements of a type that a private array may have.
func PrivateRoom(elem prim.Type) int64 { return privateLimit / int64(elem.Size()) }

// FitsPrivate reports whether a thread keeps an array of this type in private memory.
func FitsPrivate(t ir.Type) bool {
	n, constant := Elements(t.Shape)
	return constant && n*int64(t.Elem.Size()) <= privateLimit
}

// ShapeOf returns a shape with count elements, which is a product.
func ShapeOf(count ir.Poly) []ir.Atom {
	if len(count.Terms) == 0 {
		return []ir.Atom{ir.Int(0)}
	}
	term := count.Terms[0]
	if term.Coeff == 1 && len(term.Factors) > 0 {
		return term.Factors
	}
	return append(slices.Clip(term.Factors), ir.Int(max(term.Coeff, 0)))
}

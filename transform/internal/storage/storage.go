package storage

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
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

// Inside is the set of names that a kernel binds.
type Inside map[ir.Name]bool

// BoundIn returns the names that a node binds.
func BoundIn(n ir.Node) Inside {
	inside := Inside{}
	w := ir.Walker{OnParam: func(p ir.Param) bool { inside[p.Name] = true; return false }}
	w.Node(n)
	return inside
}

// Varies reports whether a size of t is known only inside the kernel.
func (in Inside) Varies(t ir.Type) bool {
	return slices.ContainsFunc(t.Shape, func(size ir.Atom) bool { return in[size.Name] })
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

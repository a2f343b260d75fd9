package cost

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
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

// mostPrivateAccesses bounds those at indices that are not constants, where an update counts twice. Drivers take quadratic time on
// them, and they keep an array out of registers anyway.
const mostPrivateAccesses = 200

// CrowdsPrivate reports whether a thread's code updates and reads small arrays in so many
// places that they had better be in device memory.
func CrowdsPrivate(code ir.Node) bool {
	var updated map[ir.Name]bool
	accesses := 0
	varies := func(dim ir.DimIndex) bool { return dim.Start.IsVar() }
	return ir.Any(code, func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) { // partial
		case *ir.Update:
			if !FitsPrivate(stm.Results[0].Type) {
				break
			}
			if updated == nil {
				updated = map[ir.Name]bool{}
			}
			if updated[stm.Results[0].Name] = true; slices.ContainsFunc(e.Slice, varies) {
				accesses += 2
			}
		case *ir.Index:
			if updated[e.Array] && slices.ContainsFunc(e.Slice, varies) {
				accesses++
			}
		}
		return accesses > mostPrivateAccesses
	})
}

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

// HasFewTrips holds for a loop in which a copy in every trip adds only a small factor to one at its start.
func HasFewTrips(loop ir.Exp) bool {
	const few = 8
	e, isCounted := loop.(*ir.For)
	return isCounted && !e.Trips.IsVar() && e.Trips.Const.Bits <= few
}

// Affords reports whether a body visits as many points as a shape has whenever it runs,
// so that a copy of that shape adds only a constant factor.
func Affords(body *ir.Body, shape []ir.Atom) bool {
	if len(shape) == 0 {
		return true
	}
	return slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool {
		if e, isLoop := stm.Exp.(*ir.For); isLoop {
			return e.Trips == shape[0] && Affords(e.Body, shape[1:])
		} else if !ir.IsSOAC(stm.Exp) && ir.SpaceOf(stm.Exp) == nil {
			return false
		}
		p := ir.ParallelOf(stm.Exp)
		spanned := min(len(p.Space), len(shape))
		return slices.Equal(ir.Sizes(p.Space[:spanned]), shape[:spanned]) && Affords(p.Body, shape[spanned:])
	})
}

// AlwaysSpans reports whether every run of a body has a kernel, or makes an array, with all these
// sizes in any order. Unlike [Affords], it expects an inner loop to have trips, and does not count them.
func AlwaysSpans(body *ir.Body, sizes []ir.Atom) bool {
	isAsLarge := func(p ir.Param) bool { return covers(p.Type.Shape, sizes) }
	return effects.Always(body, func(stm *ir.Stm) bool {
		if _, _, inner := ir.LoopOf(stm.Exp); inner != nil {
			return AlwaysSpans(inner, sizes)
		}
		return covers(ir.Sizes(ir.SpaceOf(stm.Exp)), sizes) || effects.MakesArrays(stm) && slices.ContainsFunc(stm.Results, isAsLarge)
	})
}

// covers reports whether a shape has each of some sizes, as often as those do.
func covers(shape, sizes []ir.Atom) bool {
	shape = slices.Clone(shape)
	for _, size := range sizes {
		at := slices.Index(shape, size)
		if at < 0 {
			return false
		}
		shape = slices.Delete(shape, at, at+1)
	}
	return true
}

// IsShortStride reports whether neighbouring lanes whose elements are so far apart need no gather.
func IsShortStride(stride int64) bool { return max(stride, -stride) <= imp.ShortStride }

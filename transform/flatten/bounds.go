package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Bounds on widths only choose between versions that mean the same, so they may be
// guesses: a difference is taken to be at most its first operand, for instance.

// scalars is where the names of a function come from.
type scalars struct {
	of map[ir.Name]*ir.Stm
	// limits has what each index stays below.
	limits map[ir.Name]ir.Atom
}

func (f *flattener) definitions() *scalars {
	if f.scalars == nil {
		d := &scalars{of: map[ir.Name]*ir.Stm{}, limits: map[ir.Name]ir.Atom{}}
		w := ir.Walker{
			OnStm:  func(stm *ir.Stm) bool { d.of[stm.Results[0].Name] = stm; return true },
			OnAxis: func(axis ir.Axis) bool { d.limits[axis.Index.Name] = axis.Size; return false },
			OnFor:  func(e *ir.For) bool { d.limits[e.Index.Name] = e.Trips; return true },
		}
		w.Body(f.fun.Body)
		f.scalars = d
	}
	return f.scalars
}

// isShort reports whether a width is bounded by a constant that a thread can fold.
func (f *flattener) isShort(width ir.Atom) bool {
	bound, ok := f.bound(width, func(ir.Name) bool { return false }, boundDepth)
	n, constant := bound.Int()
	return ok && constant && n <= f.piece
}

const boundDepth = 6

// bound returns about the most that an integer can be, in terms of known i64 names.
func (f *flattener) bound(a ir.Atom, known func(ir.Name) bool, depth int) (ir.Poly, bool) {
	if n, constant := a.Int(); constant {
		return ir.PolyConst(n), max(n, -n) < 1<<20
	}
	d := f.definitions()
	if limit, isIndex := d.limits[a.Name]; isIndex && !known(a.Name) {
		return f.bound(limit, known, depth)
	}
	if known(a.Name) || depth == 0 || d.of[a.Name] == nil {
		return ir.PolyOf(a), known(a.Name) && f.b.TypeOf(a).Same(i64)
	}
	of := func(a ir.Atom) (ir.Poly, bool) { return f.bound(a, known, depth-1) }
	both := func(args []ir.Atom, combine func(ir.Poly, ir.Poly) ir.Poly) (ir.Poly, bool) {
		x, okX := of(args[0])
		y, okY := of(args[1])
		return combine(x, y), okX && okY
	}
	switch e := d.of[a.Name].Exp.(type) {
	case *ir.Convert:
		if f.b.TypeOf(e.Value).Elem == prim.Bool {
			return ir.PolyConst(1), true
		}
		return of(e.Value)
	case *ir.Identity:
		return of(e.Value)
	case *ir.Apply:
		switch e.Op {
		case prim.Add, prim.Max:
			return both(e.Args, ir.Poly.Add)
		case prim.Select:
			return both(e.Args[1:], ir.Poly.Add)
		case prim.Mul:
			return both(e.Args, ir.Poly.Mul)
		case prim.Sub, prim.Div, prim.Quot, prim.Shr, prim.Abs:
			return of(e.Args[0])
		case prim.Mod, prim.Rem:
			return of(e.Args[1])
		case prim.Min, prim.And:
			at := max(0, slices.IndexFunc(e.Args, func(arg ir.Atom) bool { return !arg.IsVar() }))
			if bound, ok := of(e.Args[at]); ok {
				return bound, true
			}
			return of(e.Args[1-at])
		default:
		}
	default:
	}
	return ir.Poly{}, false
}

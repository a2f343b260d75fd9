package lmad

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Scalars is what a function says about its integers, wherever they are in scope.
type Scalars struct {
	byName []scalar
	// nonNegative remembers the answers of NonNegative.
	nonNegative map[ir.Name]bool
}

type scalar struct {
	elem prim.Type
	// rank is above that of every name that was in scope at its binder.
	rank int32
	def  ir.Exp
	// limit is what it stays below, if it is an index.
	limit  ir.Atom
	isSize bool
}

// ScalarsOf analyses a function.
func ScalarsOf(fun *ir.Fun) *Scalars {
	s := &Scalars{byName: make([]scalar, fun.Names+1), nonNegative: map[ir.Name]bool{}}
	var rank int32
	w := ir.Walker{
		OnParam: func(p ir.Param) bool {
			rank++
			s.byName[p.Name].elem, s.byName[p.Name].rank = p.Type.Elem, rank
			return false
		},
		OnAxis: func(axis ir.Axis) bool {
			s.byName[axis.Index.Name].limit = axis.Size
			return true
		},
		OnFor: func(e *ir.For) bool {
			if e.Index.Type.Elem.IsSigned() {
				s.byName[e.Index.Name].limit = e.Trips
			}
			return true
		},
		OnStm: func(stm *ir.Stm) bool {
			if len(stm.Results) == 1 {
				s.byName[stm.Results[0].Name].def = stm.Exp
			}
			return true
		},
	}
	w.Fun(fun)
	for _, p := range fun.Params {
		for _, size := range p.Type.Shape {
			if size.Is(0) {
				break // any number may hide behind a zero
			}
			s.byName[max(size.Name, 0)].isSize = size.Name > 0
		}
	}
	return s
}

func (s *Scalars) of(name ir.Name) scalar {
	if name < 0 || int(name) >= len(s.byName) {
		return scalar{rank: int32(name)}
	}
	return s.byName[name]
}

// definition returns an i64 in terms of earlier variables, if it is a polynomial.
func (s *Scalars) definition(name ir.Name) (ir.Poly, bool) {
	v := s.of(name)
	if v.elem != prim.I64 {
		return ir.Poly{}, false
	}
	switch e := v.def.(type) {
	case *ir.Identity:
		return ir.PolyOf(e.Value), true
	case *ir.Convert:
		return ir.PolyOf(e.Value), s.of(e.Value.Name).elem.IsSigned()
	case *ir.Apply:
		switch e.Op {
		case prim.Add:
			return ir.PolyOf(e.Args[0]).Add(ir.PolyOf(e.Args[1])), true
		case prim.Sub:
			return ir.PolyOf(e.Args[0]).Sub(ir.PolyOf(e.Args[1])), true
		case prim.Mul:
			return ir.Product(e.Args...), true
		case prim.Neg:
			return ir.Product(e.Args[0], ir.Int(-1)), true
		default:
		}
	default:
	}
	return ir.Poly{}, false
}

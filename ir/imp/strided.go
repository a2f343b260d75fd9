package imp

import "github.com/futhgo/futhgo/ir/prim"

// ShortStride is the longest step between the lanes of an index at which a backend may
// move whole runs of memory, and so need no gather.
const ShortStride = 8

// StridedFrom returns the vector of integers of type t whose lane i holds first + i*step.
func StridedFrom(t prim.Type, first Expr, step int64) Expr {
	steps := &Apply{Op: prim.Mul, Type: t, Args: []Expr{&Ramp{Base: Int(t, 0), Ascending: true}, &Ramp{Base: Int(t, step)}}}
	return &Apply{Op: prim.Add, Type: t, Args: []Expr{&Ramp{Base: first}, steps}}
}

// Strided is the inverse of StridedFrom, for a step other than zero.
func Strided(e Expr) (first Expr, step int64, ok bool) {
	var ramps []*Ramp
	w := Walker{OnRamp: func(r *Ramp) bool { ramps = append(ramps, r); return false }}
	sum, isApply := e.(*Apply)
	if w.Expr(e); !isApply || len(ramps) != 3 {
		return nil, 0, false
	}
	if factor, isConstant := ramps[2].Base.(*Const); isConstant && sum.Type.IsInt() {
		first, step = ramps[0].Base, factor.Value.Int()
	}
	return first, step, step != 0 && Equal(e, StridedFrom(sum.Type, first, step))
}

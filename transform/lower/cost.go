package lower

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// lightStatements is the most statements in a body that is worth unrolling.
const lightStatements = 24

// costOf classifies the work of a kernel's body at one point.
func costOf(body *ir.Body) kernels.Cost {
	switch size := cost.SizeOf(body); {
	case !size.Effects.Only(effects.Straight | effects.Slices):
		return kernels.Unbounded
	case !size.Effects.Only(effects.Scalar|effects.Loads) || size.Dearest == prim.Library || size.Statements > lightStatements:
		return kernels.Bounded
	default:
		return kernels.Light
	}
}

// readsAcross reports whether fewer of a body's reads would be gathers if neighbouring
// lanes went along the last axis but one, than if they went along the last.
func (l *lowerer) readsAcross(space []ir.Axis, body *ir.Body) bool {
	last := len(space) - 1
	if last == 0 {
		return false
	}
	inside, defs := variance.BoundIn(&ir.SegMap{Space: space, Body: body}), uses.DefinitionsIn(body)
	values, homes, balance := variance.New(inside.Has, defs), map[ir.Name]*ir.Place{}, 0
	values.IgnoresEdges = true
	ir.EachParam(body, func(p ir.Param) { homes[p.Name] = p.Home })
	ir.Each(body, func(stm *ir.Stm) {
		if !effects.IsLoad(stm) {
			return
		}
		read := stm.Exp.(*ir.Index)
		home := homes[read.Array]
		if home == nil {
			home = l.array(read.Array).place
		}
		offset := home.Slice(read.Slice).Offset
		for axis, weight := range map[int]int{last: 1, last - 1: -1} {
			if step, known := values.StrideOfPoly(offset, space[axis].Index.Name); !known || !cost.IsShortStride(step) {
				balance += weight
			}
		}
	})
	return balance > 0
}

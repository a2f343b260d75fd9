package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
)

// minRowToShare is the length below which a constant row is left to a thread's own loop,
// which a driver unrolls.
const minRowToShare = 16

// needlessThresholds returns the names of the thresholds whose versions should not be taken
// unless tuning asks for them.
//
// Where the flat version of a nest is one segmented reduction or scan, that kernel already
// picks between a thread, a group and several groups for each segment, so an intra-group
// version cannot do better. Nor can an outer one if each point reads its own row: there is
// nothing to tile, and on a GPU the rows would have to be transposed first.
func needlessThresholds(fun *ir.Fun, guards cost.Guards) map[string]bool {
	needless := map[string]bool{}
	ir.EachOnHost(fun.Body, func(stm *ir.Stm) {
		if branch, ok := stm.Exp.(*ir.If); ok && guards.Threshold(branch) != nil {
			guard, op := guards.Threshold(branch), onlySegmentedOp(branch.Else, guards)
			if op.Body != nil && (guard.Version == ir.Intra || readsOwnRow(op.Space, op.Body)) {
				needless[guard.Name] = true
			}
		}
	})
	return needless
}

// onlySegmentedOp returns the reduction or scan that host code comes down
// to when it takes no version, if its other kernels have only a point for each segment.
func onlySegmentedOp(host *ir.Body, guards cost.Guards) (op ir.Parallel) {
	folds, deepest := 0, 0
	var visit func(host *ir.Body) (plain bool)
	visit = func(host *ir.Body) bool {
		return !slices.ContainsFunc(host.Stms, func(stm *ir.Stm) bool {
			switch e := stm.Exp.(type) { // partial
			case *ir.If:
				return guards.Threshold(e) == nil && !visit(e.Then) || !visit(e.Else)
			case *ir.SegReduce, *ir.SegScan:
				folds, op = folds+1, ir.ParallelOf(e)
			case *ir.SegMap:
				deepest = max(deepest, len(e.Space))
			case *ir.SegScatter, *ir.SegHist, *ir.For, *ir.While, *ir.Call, *ir.Manifest, *ir.Concat:
				return true
			}
			return false
		})
	}
	if !visit(host) || folds != 1 || deepest >= len(op.Space) {
		return ir.Parallel{}
	}
	return op
}

// readsOwnRow reports whether a body indexes some array by all the axes of its space, in order.
func readsOwnRow(space []ir.Axis, body *ir.Body) bool {
	if length, constant := space[len(space)-1].Size.Int(); constant && length < minRowToShare {
		return false
	}
	return ir.Any(body, func(stm *ir.Stm) bool {
		read, ok := stm.Exp.(*ir.Index)
		return ok && len(read.Slice) >= len(space) && ir.IsPoint(read.Slice[len(read.Slice)-len(space):], ir.Indices(space))
	})
}

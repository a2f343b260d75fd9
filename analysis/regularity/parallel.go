package regularity

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
)

// SequentialLimit is the largest constant amount of inner parallelism that is
// not worth a thread for each element.
const SequentialLimit = 16

// IsSmall reports whether a shape is constant, and within that limit.
func IsSmall(shape ...ir.Atom) bool {
	n, constant := cost.Elements(shape)
	return constant && n <= SequentialLimit
}

// IsParallel reports whether a statement itself has parallelism to offer a nest.
func IsParallel(b *ir.Builder, stm *ir.Stm) bool {
	if stm.HasAttr("sequential") || stm.HasAttr("sequential_outer") {
		return false
	}
	switch e := stm.Exp.(type) {
	case *ir.Sweep:
		return !IsSmall(e.Axis.Size) || slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return !IsSmall(p.Type.Shape...) })
	case *ir.Scatter:
		return !IsSmall(e.Axis.Size)
	case *ir.Manifest, *ir.Iota, *ir.Replicate, *ir.Concat:
		return !IsSmall(stm.Results[0].Type.Shape...)
	case *ir.ArrayLit:
		return !IsSmall(stm.Results[0].Type.Row().Shape...)
	case *ir.Update:
		return !IsSmall(b.TypeOf(e.Value).Shape...)
	case *ir.FlatUpdate:
		return !IsSmall(b.Lookup(e.Value).Type.Shape...)
	case *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Assert, *ir.Tunable, *ir.Identity, *ir.Opaque, *ir.Trace, *ir.Index, *ir.FlatIndex,
		*ir.Rearrange, *ir.Reshape, *ir.ArrayConst, *ir.Scratch, *ir.OpenAcc, *ir.Contribute, *ir.CloseAcc, *ir.Receipt, *ir.If, *ir.For,
		*ir.While, *ir.Call, *ir.Derivative, *ir.CustomAdjoint, *ir.Fold, *ir.SegMap, *ir.SegScatter, *ir.SegReduce, *ir.SegScan,
		*ir.SegHist, *ir.OneThread, *ir.OneGroup, *ir.Threshold, *ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed, *ir.Alloc, *ir.Obtainable,
		*ir.LayoutOf, *ir.Arena, *ir.Carve:
	}
	return false
}

// HoldsParallelism reports whether any statement in n does.
func HoldsParallelism(b *ir.Builder, n ir.Node, callees Callees) (found bool) {
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		call, calls := stm.Exp.(*ir.Call)
		found = found || IsParallel(b, stm) || calls && callees.IsParallel(call)
		return !found && !stm.HasAttr("sequential")
	}}
	w.Node(n)
	return found
}

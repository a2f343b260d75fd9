package tile

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/tiling"
)

// The other versions of a nest read a tile's shared operands again for every point. So an
// outer version that is tiled wins well before its points fill the device, and each counts for several.
const (
	productWorth = 16
	runWorth     = 8
)

// worthOf returns how many points of a plain kernel one of a tiled kernel counts for.
func worthOf(plan *tiling.Plan) int64 {
	if plan.IsProduct() {
		return productWorth
	}
	if reads, _ := plan.OwnReads(); plan.Staged(0) && !reads {
		return runWorth
	}
	return 1
}

// favourTiles scales the parallelism that a threshold is asked about, if it guards a tiled kernel.
func (t *tiler) favourTiles(stm *ir.Stm) (replaced bool) {
	e, ok := stm.Exp.(*ir.Threshold)
	if !ok || e.Version != ir.Outer || t.worth[stm.Results[0].Name] <= 1 {
		return false
	}
	t.b.Pos = stm.Pos
	scaled := *e
	scaled.Parallelism = t.b.Apply(prim.Mul, e.Parallelism, ir.Int(t.worth[stm.Results[0].Name]))
	t.b.Emit(stm.With(&scaled))
	return true
}

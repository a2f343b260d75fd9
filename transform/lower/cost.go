package lower

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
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

package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

func (l *lowerer) contribute(e *ir.Contribute) {
	l.b.If(kernels.InBounds(l.values(e.Indices), l.values(l.array(e.Dests[0]).shape)), func() {
		var elements []build.Element
		for i, dest := range e.Dests {
			switch to := l.array(dest).at(e.Indices...); {
			case e.Combine == nil:
				l.write(to, e.Values[i])
			case to.elem != prim.Unit:
				elements = append(elements, l.element(to))
			}
		}
		if len(elements) > 0 {
			kernels.Contribute(l.b, l.operator(e.Combine), elements, l.values(e.Values), &l.locks)
		}
	})
}

// onlyPassesReceipts reports whether a kernel has nothing to do at run time.
func onlyPassesReceipts(stm *ir.Stm, e *ir.SegMap) bool {
	return e.Group == nil && !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.Elem != prim.Unit }) &&
		effects.Only(e.Body, effects.Computes|effects.Loads|effects.Slices)
}

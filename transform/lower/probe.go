package lower

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
)

// Probes are for statements of the host, and for the bodies of its branches and loops.
type Probes map[ir.Node]Probe

// A Probe asks for an [imp.Mark] at each end of some code. The figures are worked out at its start.
type Probe struct {
	Number  int
	Figures []cost.Time
}

func (l *lowerer) probed(n ir.Node, lower func()) {
	probe, wanted := l.probes[n]
	if !wanted || l.b.OnDevice() {
		lower()
		return
	}
	start, f := &imp.Mark{Number: probe.Number}, formula{l, variance.BoundIn(n)}
	for _, figure := range probe.Figures {
		start.Figures = append(start.Figures, f.time(figure).Expr)
	}
	l.b.Emit(start)
	lower()
	l.b.Emit(&imp.Mark{Number: -1})
}

package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

func (l *lowerer) segHist(e *ir.SegHist) {
	targets := make([]kernels.Target, len(e.Targets))
	for i, t := range e.Targets {
		targets[i] = kernels.Target{Sizes: l.values(l.array(t.Dests[0]).shape), Bins: l.tuples(t.Dests), Op: l.operator(t.Combine)}
		targets[i].Op.Commutative = true
		targets[i].Fill, targets[i].Initial = l.pendingFill(t.Dests)
	}
	sizes, source := l.sizes(e.Space), l.source(e.Space, e.Body, nil)
	switch {
	case !l.isCooperative():
		kernels.Histogram(l.b, l.kernelName("hist"), sizes, targets, source)
	case len(e.Scratch) == 0:
		l.group.HistogramByAtomics(sizes, targets, source.Body)
	default:
		locks := l.array(e.Scratch[0])
		l.group.HistogramByLocks(sizes, targets, source.Body, l.view(locks), l.value(locks.shape[0]))
	}
}

// findDeferredFills finds the targets of the host's histograms that have just been replicated, as
// those of hist have. Filling them is left to the histogram, which may need no launch for it.
func (l *lowerer) findDeferredFills(stms []*ir.Stm) {
	for at, stm := range stms {
		if e, ok := stm.Exp.(*ir.SegHist); ok {
			fills := unreadFills(stms[:at])
			for _, t := range e.Targets {
				for _, dest := range t.Dests {
					l.deferredFills[dest] = fills[dest]
				}
			}
		}
	}
}

// unreadFills returns, by result, the replicates that no later one of stms can have read.
func unreadFills(stms []*ir.Stm) map[ir.Name]*ir.Replicate {
	fills, read := map[ir.Name]*ir.Replicate{}, map[ir.Name]bool{}
	for _, stm := range slices.Backward(stms) {
		switch e := stm.Exp.(type) { // partial
		case *ir.Replicate:
			if name := stm.Results[0].Name; !read[name] {
				fills[name] = e
			}
			read[e.Value.Name] = true
		case *ir.Alloc, *ir.Assert:
		default:
			if !effects.IsArithmetic(e) {
				return fills
			}
		}
	}
	return fills
}

// isFillDeferred reports whether an array is a replicated scalar that its histogram is to fill.
func (l *lowerer) isFillDeferred(array ir.Name) bool {
	return l.deferredFills[array] != nil && !l.isArray(l.deferredFills[array].Value)
}

// pendingFill returns the Fill and Initial of a kernels.Target whose arrays all have
// their fills deferred. If only some have, it fills them now.
func (l *lowerer) pendingFill(dests []ir.Name) (fill func(), initial []build.Value) {
	unfilled := list.Filter(dests, l.isFillDeferred)
	fill = func() {
		for _, dest := range unfilled {
			l.write(l.array(dest), l.deferredFills[dest].Value)
		}
	}
	if len(unfilled) < len(dests) {
		fill()
		return nil, nil
	}
	return fill, l.values(list.Map(unfilled, func(dest ir.Name) ir.Atom { return l.deferredFills[dest].Value }))
}

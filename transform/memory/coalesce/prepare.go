package coalesce

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// prepare finds the statements that must come before the source is begun, for its
// new place to exist and be known to hold it.
func (c *coalescer) prepare(m *move) reason {
	m.raised = map[*line]bool{}
	for _, view := range m.vars.Views {
		m.certs = append(m.certs, view.Certs...)
	}
	ready := c.raiseAll(m, ir.Free(m.place))
	for t := m.target; t != nil && ready; t = t.outer {
		// A target in a body around this one was ready before that was entered.
		if t != m.target && m.binders[t.dest] == nil {
			break
		}
		ready = c.raiseAll(m, t.certs) && c.raiseChecksOfAll(m, t.arrays)
	}
	if !ready {
		return notReady
	}
	return ""
}

func (c *coalescer) raiseAll(m *move, names []ir.Name) bool {
	for _, name := range names {
		l := m.binders[name]
		if l == nil || l.index < m.first.index || m.raised[l] {
			continue
		}
		if m.raised[l] = true; l.index >= m.last.index || !isScalarWork(l.stm) || !c.raiseAll(m, ir.Free(l.stm)) {
			return false
		}
	}
	return true
}

// isScalarWork reports whether a statement is cheap, and writes no memory.
func isScalarWork(stm *ir.Stm) bool {
	return !ir.Any(stm, func(stm *ir.Stm) bool {
		onlyChecks := ir.Is[*ir.OneThread](stm) && !ir.HasArray(stm.Results)
		return !ir.Is[*ir.Alloc](stm) && !onlyChecks && !effects.Of(stm).Only(effects.Straight|effects.Hides)
	})
}

// raiseChecks raises the checks on an array that may come later: those of the views
// that give it its place, and those that keep its sizes from being negative. In
// "xs ++ iota m", a negative m would leave no room for xs.
func (c *coalescer) raiseChecks(m *move, array ir.Name) bool {
	own := c.b.Lookup(m.source).Type.Shape
	isDoubtful := func(size ir.Atom) bool { return !slices.Contains(own, size) && !c.ranges().NonNegativeSize(size) }
	for array != 0 {
		l := m.binders[array]
		if l == nil || l.index < m.first.index || m.vars.Has(array) {
			return true
		}
		p := c.b.Lookup(array)
		i := ir.Position(l.stm.Results, array)
		doubtful := slices.ContainsFunc(p.Type.Shape, isDoubtful)
		switch e := l.stm.Exp.(type) { // partial
		case *ir.If, *ir.OneThread, *ir.OneGroup, *ir.While, *ir.Call:
			// The checks may be inside.
			return !doubtful && (p.Home.Block != m.place.Block || c.within[array] != nil)
		case *ir.For:
			if array = e.Init[i].Name; doubtful && !c.b.Lookup(array).Type.Same(p.Type) {
				return false
			}
		case *ir.Manifest:
			if array = e.Array; !doubtful {
				return true
			}
		case *ir.Concat:
			return !doubtful || c.raiseChecksOfAll(m, e.Arrays)
		case *ir.Update, *ir.FlatUpdate:
			array = ir.SourceOf(l.stm.Exp, i)
		default:
			if array = ir.SourceOf(l.stm.Exp, i); (doubtful || array != 0) && !c.raiseAll(m, l.stm.Certs) {
				return false
			}
		}
	}
	return true
}

func (c *coalescer) raiseChecksOfAll(m *move, arrays []ir.Name) bool {
	return list.All(arrays, func(array ir.Name) bool { return c.raiseChecks(m, array) })
}

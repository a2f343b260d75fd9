package coalesce

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// checkLayout keeps the layouts that were chosen on purpose, and refuses a target
// that cannot hold all of its elements at once.
func (c *coalescer) checkLayout(m *move) reason {
	root := c.b.Lookup(m.vars.Vars[0].Name)
	old, moved := root.Home.Strides, m.places[root.Name].Strides
	isOne, isZero := ir.PolyConst(1).Same, ir.PolyConst(0).Same
	// The dimension along which the root is contiguous stays so.
	keepsInnermost := m.isOfBranch()
	for d := range old {
		keepsInnermost = keepsInnermost || isOne(old[d]) && isOne(moved[d]) && !root.Type.Shape[d].Is(1)
	}
	switch e, _ := m.stm.Exp.(*ir.Manifest); {
	case e != nil && e.Order != nil && !keepsInnermost:
		return layoutAsked
	case !keepsInnermost && !slices.EqualFunc(old, ir.RowMajor(0, root.Type.Shape).Strides, ir.Poly.Same):
		return betterLayout
	case slices.ContainsFunc(m.place.Strides, isZero),
		(ir.Is[*ir.FlatUpdate](m.stm) || c.blocks().flat) && !lmad.Injective(c.ranges(), lmad.Of(m.place, c.b.Lookup(m.source).Type.Shape), m.facts):
		return mayRepeat
	default:
		return ""
	}
}

// checkSpace lets an array move to slower memory only if it is just written there.
// Private memory takes only what is private already, since it is one thread's.
func (c *coalescer) checkSpace(m *move) reason {
	from, to := c.b.Lookup(c.home(m.source).Block).Type.Space, c.b.Lookup(m.place.Block).Type.Space
	switch {
	case to == ir.Private && from != ir.Private:
		return privateTarget
	case from == to || from == ir.Device:
		return ""
	}
	read := false
	for _, stm := range m.statements(m.first.index, m.last.index) {
		c.accesses(stm, func(a access) { read = read || a.reads && m.vars.Has(a.array) })
	}
	if read {
		return fasterMemory
	}
	return ""
}

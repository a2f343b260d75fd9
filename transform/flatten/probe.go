package flatten

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// probe emits code that finds the largest and the sum of the irregular widths in a
// nest, from only those of its statements that are cheap.
type probe struct {
	*flattener
	wide map[*ir.Stm]bool
	// hidden are the names that it does not compute.
	hidden map[ir.Name]bool
	widths []ir.Atom
	// blind is set if a width is among those.
	blind bool
}

func (p *probe) sees(names []ir.Name) bool {
	return !slices.ContainsFunc(names, func(name ir.Name) bool { return p.hidden[name] })
}

func (p *probe) hide(n ir.Node) { maps.Copy(p.hidden, variance.BoundIn(n)) }

func (p *probe) holdsWide(n ir.Node) bool {
	return ir.Any(n, func(stm *ir.Stm) bool { return p.wide[stm] })
}

func nothingMeasured() []ir.Atom { return []ir.Atom{ir.Int(0), ir.Int(0)} }

func (p *probe) add(sofar, more []ir.Atom) []ir.Atom {
	return []ir.Atom{p.b.Apply(prim.Max, sofar[0], more[0]), p.b.Apply(prim.Add, sofar[1], more[1])}
}

// own adds the width of a wide statement.
func (p *probe) own(measured []ir.Atom, stm *ir.Stm) []ir.Atom {
	if !p.wide[stm] {
		return measured
	}
	if !ir.IsSOAC(stm.Exp) {
		p.blind = true
		return measured
	}
	axis, _ := ir.AxisAndBody(stm.Exp)
	p.blind, p.widths = p.blind || p.hidden[axis.Size.Name], append(p.widths, axis.Size)
	return p.add(measured, []ir.Atom{axis.Size, axis.Size})
}

func (p *probe) body(body *ir.Body) []ir.Atom {
	measured := nothingMeasured()
	for _, stm := range body.Stms {
		switch {
		case p.isStraight(stm) && p.sees(ir.Free(stm)):
			p.b.Emit(stm)
		case p.holdsWide(stm):
			measured = p.add(measured, p.compound(stm))
			fallthrough
		default:
			p.hide(stm)
		}
	}
	return measured
}

func (p *probe) compound(stm *ir.Stm) (measured []ir.Atom) {
	if p.sees(stm.Certs) {
		p.at(stm, func() {
			if e, ok := stm.Exp.(*ir.If); ok && !p.hidden[e.Cond.Name] {
				measured = p.b.If(e.Cond, func() []ir.Atom { return p.body(e.Then) }, func() []ir.Atom { return p.body(e.Else) })
			} else if ir.IsSOAC(stm.Exp) {
				measured = p.own(p.construct(stm), stm)
			}
		})
	}
	if measured == nil {
		// Only widths that are computed before it can be seen.
		p.hide(stm)
		measured = nothingMeasured()
		ir.Each(stm, func(inner *ir.Stm) { measured = p.own(measured, inner) })
	}
	return measured
}

// construct measures the widths inside a construct. Of one that is itself wide, as
// many elements as a thread would take are enough.
func (p *probe) construct(stm *ir.Stm) []ir.Atom {
	b := p.b
	axis, body := ir.AxisAndBody(stm.Exp)
	if !p.holdsWide(body) {
		return nothingMeasured()
	}
	if p.blind = p.blind || p.hidden[axis.Size.Name]; p.wide[stm] {
		axis.Size = b.Apply(prim.Min, axis.Size, ir.Int(p.piece))
	}
	return b.LetAll(b.Like(nothingMeasured()), &ir.Sweep{
		Reduces: slices.Concat(p.operator(prim.Max, ir.Int(0)), p.operator(prim.Add, ir.Int(0))),
		Axis:    axis, Body: b.Body(func() []ir.Atom { return p.body(body) }),
	})
}

// isStraight reports whether a statement only computes, reads, checks and branches on scalars.
func (f *flattener) isStraight(stm *ir.Stm) bool {
	return !ir.Any(stm, func(inner *ir.Stm) bool {
		return !effects.Of(inner).Only(effects.Straight) && (!effects.IsView(inner) || effects.MayAllocate(f.b, inner))
	})
}

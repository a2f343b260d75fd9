package fuse

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// rebuild returns the body with one statement for each group.
func (p *plan) rebuild(body *ir.Body) *ir.Body {
	stms := make([]*ir.Stm, 0, len(body.Stms)-p.joins)
	for position, stm := range body.Stms {
		switch g := p.groups[position]; {
		case g == nil || g.into == nil && len(g.members) == 1:
			stms = append(stms, stm)
		case g.into == nil:
			stms = append(stms, p.build(g, body, position))
		}
	}
	return &ir.Body{Stms: stms, Results: body.Results}
}

// outputs are results of one kind, and the values that the body yields for them.
type outputs struct {
	results []ir.Param
	values  []ir.Atom
}

func (o *outputs) add(results []ir.Param, values []ir.Atom) {
	o.results, o.values = append(o.results, results...), append(o.values, values...)
}

// build makes the statement of a group: the members' bodies in order, over the
// axis of the last.
func (p *plan) build(g *group, outer *ir.Body, position int) *ir.Stm {
	axis, _ := ir.AxisAndBody(g.last.Exp)
	sweep := &ir.Sweep{Axis: axis, Body: new(ir.Body)}
	joint := &ir.Stm{Certs: g.certs, Exp: sweep, Attrs: g.attrs, Pos: g.last.Pos}
	rows := map[ir.Name]ir.Atom{}
	var scanned, reduced, mapped outputs
	var targets []ir.Target
	slices.Sort(g.members)
	for _, at := range g.members {
		member := outer.Stms[at]
		body := readingRows(member, axis.Index.Name, rows)
		joint.Certs = append(joint.Certs, member.Certs...)
		sweep.Body.Stms = append(sweep.Body.Stms, body.Stms...)
		switch e := member.Exp.(type) { // partial
		case *ir.Scatter:
			targets = append(targets, e.Targets...)
			joint.Exp = &ir.Scatter{Targets: targets, Axis: axis, Body: sweep.Body}
			mapped.add(member.Results, body.Results)
		case *ir.Sweep:
			scans, folds := ir.OperandCount(e.Scans), e.Folded()
			sweep.Scans, sweep.Reduces = append(sweep.Scans, e.Scans...), append(sweep.Reduces, e.Reduces...)
			scanned.add(member.Results[:scans], body.Results[:scans])
			reduced.add(member.Results[scans:folds], body.Results[scans:folds])
			for k := folds; k < len(member.Results); k++ {
				rows[member.Results[k].Name] = body.Results[k]
				if p.lastUse[member.Results[k].Name] > position {
					mapped.add(member.Results[k:k+1], body.Results[k:k+1])
				}
			}
		}
	}
	joint.Certs = list.SortedSet(joint.Certs)
	joint.Results = slices.Concat(scanned.results, reduced.results, mapped.results)
	sweep.Body.Results = slices.Concat(scanned.values, reduced.values, mapped.values)
	return joint
}

// readingRows returns a member's body over another index, with the values in rows
// in place of the arrays that would have been made of them.
func readingRows(member *ir.Stm, index ir.Name, rows map[ir.Name]ir.Atom) *ir.Body {
	axis, body := ir.AxisAndBody(member.Exp)
	m := ir.Substituter(map[ir.Name]ir.Atom{axis.Index.Name: ir.Var(index)})
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		stm = m.InStm(stm)
		row, fused := rows[readsAt(stm, index)]
		if !fused {
			return stm
		}
		if rest := stm.Exp.(*ir.Index).Slice[1:]; len(rest) > 0 {
			return stm.With(&ir.Index{Array: row.Name, Slice: rest})
		}
		return stm.With(&ir.Identity{Value: row})
	}
	return m.Body(body)
}

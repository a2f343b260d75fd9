package fuse

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

type direction uint8

const (
	intoConsumers direction = iota
	sideBySide
)

// maxSideBySide bounds the results of sweeps that are joined only to share their
// reads, since each takes registers and, in a reduction, shared memory.
const maxSideBySide = 16

// group is statements that will become one, at the position of the last.
type group struct {
	// into is the group that has taken this one over.
	into *group
	// limit is the first position to which it cannot sink.
	limit int
	// members are positions, in no order.
	members []int
	last    *ir.Stm
	attrs   []string
	width   ir.Atom
	// certs show that members of another width have the rows that are read.
	certs []ir.Name
	// lastUse is the latest position that uses a result.
	lastUse, results int

	scans, reduces, scatters, combines, ordered, nested bool
}

func (g *group) current() *group {
	for g.into != nil {
		if g.into.into != nil {
			g.into = g.into.into
		}
		g = g.into
	}
	return g
}

// close keeps a group where it is.
func (g *group) close() { g.limit = 0 }

func (g *group) onlyMaps() bool { return !g.scans && !g.reduces }

func (g *group) absorb(p *group) {
	p.into = g
	if len(p.members) > len(g.members) {
		g.members, p.members = p.members, g.members
	}
	g.members, g.certs = append(g.members, p.members...), append(p.certs, g.certs...)
	if g.attrs == nil {
		g.attrs = p.attrs
	}
	g.limit = min(g.limit, p.limit)
	g.lastUse, g.results = max(g.lastUse, p.lastUse), g.results+p.results
	g.scans, g.reduces = g.scans || p.scans, g.reduces || p.reduces
	g.ordered, g.nested = g.ordered || p.ordered, g.nested || p.nested
}

// plan divides the sweeps and scatters of a body into groups.
type plan struct {
	free       func(*ir.Stm) []ir.Name
	lastUse    map[ir.Name]int
	overwrites uses.Overwrites
	products   map[ir.Name]*product
	// groups has the group that each position started, if any.
	groups []*group
	joins  int
}

func (f *fuser) plan(body *ir.Body, direction direction) *plan {
	p := &plan{
		free: f.freeIn, lastUse: uses.LastGiven(body, f.freeIn), overwrites: uses.OverwritesIn(body, f.classes(), f.funs),
		products: map[ir.Name]*product{}, groups: make([]*group, len(body.Stms)),
	}
	lastReader, lastReduction := map[ir.Name]*group{}, map[ir.Atom]*group{}
	for position, stm := range body.Stms {
		s := p.summarise(stm, position)
		for _, name := range s.others {
			p.makerOf(name).close()
		}
		for _, name := range s.inputs {
			if made := p.products[name]; made != nil && (!made.mapped || direction == sideBySide) {
				p.makerOf(name).close()
			}
		}
		g := p.start(stm, position, s)
		if g == nil {
			continue
		}
		for _, name := range s.inputs {
			if direction == sideBySide {
				p.joinNeighbour(g, lastReader[name], position)
				lastReader[name] = g
			} else if p.products[name] != nil {
				p.joinProducer(g, p.makerOf(name), position)
			}
		}
		// Reductions have no arrays to keep alive, so they are joined just to save launches.
		if direction == sideBySide && ir.IsReduction(stm) {
			p.joinNeighbour(g, lastReduction[g.width], position)
			lastReduction[g.width] = g
		}
	}
	return p
}

func (p *plan) makerOf(name ir.Name) *group { return p.groups[p.products[name].maker].current() }

func (p *plan) start(stm *ir.Stm, position int, s summary) *group {
	axis, body := ir.AxisAndBody(stm.Exp)
	if body == nil {
		return nil
	}
	limit := p.overwrites.FirstAfter(position, p.free(stm)...)
	g := &group{members: []int{position}, limit: limit, last: stm, attrs: stm.Attrs, width: axis.Size, results: len(stm.Results), nested: s.nested}
	p.groups[position] = g
	sweep, ok := stm.Exp.(*ir.Sweep)
	if !ok {
		g.scatters = true
		g.combines = slices.ContainsFunc(stm.Exp.(*ir.Scatter).Targets, func(t ir.Target) bool { return t.Combine != nil })
		return g
	}
	g.scans, g.reduces = len(sweep.Scans) > 0, len(sweep.Reduces) > 0
	g.ordered = slices.ContainsFunc(sweep.Reduces, func(op *ir.Operator) bool { return !op.Commutative })
	for _, result := range stm.Results {
		g.lastUse = max(g.lastUse, p.lastUse[result.Name])
	}
	return g
}

func (p *plan) join(g, other *group) {
	g.absorb(other)
	p.joins++
}

// joinProducer sinks a producer into the consumer at position, or else closes it.
func (p *plan) joinProducer(g, producer *group, position int) {
	if producer == g || producer.limit <= position {
		return
	}
	vanishes := producer.onlyMaps() && producer.lastUse <= position
	switch {
	case !mayJoin(producer.attrs, g.attrs),
		g.scatters && !vanishes,
		g.scans && producer.reduces, g.reduces && producer.scans,
		g.nested && !producer.onlyMaps(),
		producer.width != g.width && (!vanishes || !p.alwaysReads(g, producer)):
		producer.close()
	default:
		p.join(g, producer)
	}
}

// mayJoin reports whether a producer and a consumer with these attributes can be one. A ban
// on a version is about the shape of the work, and so extends to a neighbour that has no attribute.
func mayJoin(a, b []string) bool {
	bansVersion := func(attr string) bool { return strings.Contains(attr, "flattening(no_") }
	return slices.Equal(a, b) || min(len(a), len(b)) == 0 && list.All(slices.Concat(a, b), bansVersion)
}

// alwaysReads reports whether the consumer reads a row of the producer at every
// index, under no checks but those made before it starts. Then the producer is at
// least as wide, even if its width has another name, as after a size coercion.
func (p *plan) alwaysReads(g, producer *group) bool {
	axis, body := ir.AxisAndBody(g.last.Exp)
	inside := variance.BoundIn(body)
	for _, stm := range body.Stms {
		if array := readsAt(stm, axis.Index.Name); p.products[array] != nil && p.makerOf(array) == producer &&
			!slices.ContainsFunc(stm.Certs, inside.Has) {
			g.certs = append(g.certs, stm.Certs...)
			return true
		}
	}
	return false
}

// joinNeighbour joins sweeps with an input in common, if one kind of kernel suits
// them both.
func (p *plan) joinNeighbour(g, neighbour *group, position int) {
	if neighbour == nil {
		return
	}
	n := neighbour.current()
	if n != g && position < n.limit && n.width == g.width && slices.Equal(n.attrs, g.attrs) &&
		!n.nested && !g.nested && n.scans == g.scans && n.ordered == g.ordered &&
		n.scatters == g.scatters && n.combines == g.combines && n.results+g.results <= maxSideBySide {
		p.join(g, n)
	}
}

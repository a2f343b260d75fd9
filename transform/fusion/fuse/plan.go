package fuse

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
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
	// closed is set once it can sink no further.
	closed bool
	// members are positions, in no order.
	members []int
	last    *ir.Stm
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

func (g *group) onlyMaps() bool { return !g.scans && !g.reduces }

func (g *group) absorb(p *group) {
	p.into = g
	if len(p.members) > len(g.members) {
		g.members, p.members = p.members, g.members
	}
	g.members, g.certs = append(g.members, p.members...), append(p.certs, g.certs...)
	g.lastUse, g.results = max(g.lastUse, p.lastUse), g.results+p.results
	g.scans, g.reduces = g.scans || p.scans, g.reduces || p.reduces
	g.ordered, g.nested = g.ordered || p.ordered, g.nested || p.nested
}

// plan divides the sweeps and scatters of a body into groups.
type plan struct {
	products map[ir.Name]*product
	// groups has the group that each position started, if any.
	groups []*group
	joins  int
}

func (f *fuser) plan(body *ir.Body, direction direction) *plan {
	summaries, products := f.summarise(body)
	p := &plan{products: products, groups: make([]*group, len(body.Stms))}
	readers := map[ir.Name][]*group{}
	lastReader, lastReduction := map[ir.Name]*group{}, map[ir.Atom]*group{}
	for position, stm := range body.Stms {
		s := &summaries[position]
		for _, class := range s.consumes {
			for _, reader := range readers[class] {
				reader.current().closed = true
			}
			delete(readers, class)
		}
		for _, name := range s.others {
			p.makerOf(name).closed = true
		}
		for _, name := range s.inputs {
			if made := products[name]; made != nil && (!made.mapped || direction == sideBySide) {
				p.makerOf(name).closed = true
			}
		}
		g := p.start(stm, position, s)
		if g == nil {
			continue
		}
		for _, name := range s.inputs {
			if direction == sideBySide {
				p.joinNeighbour(g, lastReader[name])
				lastReader[name] = g
			} else if products[name] != nil {
				p.joinProducer(g, p.makerOf(name), position)
			}
		}
		// Reductions have no arrays to keep alive, so they are joined just to save launches.
		if direction == sideBySide && onlyReduces(stm) {
			p.joinNeighbour(g, lastReduction[g.width])
			lastReduction[g.width] = g
		}
		for _, class := range s.reads {
			readers[class] = append(readers[class], g)
		}
	}
	return p
}

func onlyReduces(stm *ir.Stm) bool {
	sweep, ok := stm.Exp.(*ir.Sweep)
	return ok && ir.OperandCount(sweep.Reduces) == len(stm.Results)
}

func (p *plan) makerOf(name ir.Name) *group { return p.groups[p.products[name].maker].current() }

func (p *plan) start(stm *ir.Stm, position int, s *summary) *group {
	axis, _, ok := axisAndBody(stm)
	if !ok {
		return nil
	}
	g := &group{members: []int{position}, last: stm, width: axis.Size, results: len(stm.Results), nested: s.nested}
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
		g.lastUse = max(g.lastUse, p.products[result.Name].lastUse)
	}
	return g
}

func (p *plan) join(g, other *group) {
	g.absorb(other)
	p.joins++
}

// joinProducer sinks a producer into the consumer at position, or else closes it.
func (p *plan) joinProducer(g, producer *group, position int) {
	if producer == g || producer.closed {
		return
	}
	vanishes := producer.onlyMaps() && producer.lastUse <= position
	switch {
	case !slices.Equal(producer.last.Attrs, g.last.Attrs),
		g.scatters && !vanishes,
		g.scans && producer.reduces, g.reduces && producer.scans,
		g.nested && !producer.onlyMaps(),
		producer.width != g.width && (!vanishes || !p.alwaysReads(g, producer)):
		producer.closed = true
	default:
		p.join(g, producer)
	}
}

// alwaysReads reports whether the consumer reads a row of the producer at every
// index, under no checks but those made before it starts. Then the producer is at
// least as wide, even if its width has another name, as after a size coercion.
func (p *plan) alwaysReads(g, producer *group) bool {
	axis, body, _ := axisAndBody(g.last)
	inner := map[ir.Name]bool{}
	for _, stm := range body.Stms {
		if array := readsAt(stm, axis.Index.Name); p.products[array] != nil && p.makerOf(array) == producer &&
			!slices.ContainsFunc(stm.Certs, func(cert ir.Name) bool { return inner[cert] }) {
			g.certs = append(g.certs, stm.Certs...)
			return true
		}
		for _, result := range stm.Results {
			inner[result.Name] = true
		}
	}
	return false
}

// joinNeighbour joins sweeps with an input in common, if one kind of kernel suits
// them both.
func (p *plan) joinNeighbour(g, neighbour *group) {
	if neighbour == nil {
		return
	}
	n := neighbour.current()
	if n != g && !n.closed && n.width == g.width && slices.Equal(n.last.Attrs, g.last.Attrs) &&
		!n.nested && !g.nested && n.scans == g.scans && n.ordered == g.ordered &&
		n.scatters == g.scatters && n.combines == g.combines && n.results+g.results <= maxSideBySide {
		p.join(g, n)
	}
}

package check

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (c *typer) wellPlaced(p *ir.Param) {
	switch needed := c.stage == ir.Mem && p.Type.IsArray(); {
	case p.Home == nil && needed:
		c.failf("the array %s has no place", nameOf(p))
	case p.Home == nil:
		return
	case !needed:
		c.failf("%s cannot have a place", nameOf(p))
	}
	if block := c.lookup(p.Home.Block); !block.Type.IsBlock() || block.Type.Elem != p.Type.Elem {
		c.failf("%s is placed in %s, which is not a block of %v", nameOf(p), nameOf(block), p.Type.Elem)
	}
	if len(p.Home.Strides) != p.Type.Rank() {
		c.failf("%s has %d dimensions but %d strides", nameOf(p), p.Type.Rank(), len(p.Home.Strides))
	}
	if c.inRegisters(p) && (len(p.Home.Offset.Terms) > 0 || len(p.Home.Strides[0].Terms) > 0) {
		c.failf("%s is private to each point, so its offset and first stride must be zero", nameOf(p))
	}
	c.poly(p.Home.Offset)
	for _, stride := range p.Home.Strides {
		c.poly(stride)
	}
}

// inRegisters reports whether a group as a whole names an array in private memory.
func (c *typer) inRegisters(array *ir.Param) bool {
	return c.atGroupLevel() && array.Home != nil && c.lookup(array.Home.Block).Type.Space == ir.Private
}

func (c *typer) poly(p ir.Poly) {
	for _, term := range p.Terms {
		for _, factor := range term.Factors {
			c.want("a factor", factor, prim.I64)
		}
	}
}

// placedAt leaves a missing place for wellPlaced to report.
func (c *typer) placedAt(p *ir.Param, place *ir.Place) {
	if p.Home != nil && place != nil && !p.Home.Same(place) && !c.resolved(p.Home).Same(c.resolved(place)) {
		c.failf("%s is placed at %s, but must be at %s", nameOf(p), ir.Print(p.Home), ir.Print(place))
	}
}

func (c *typer) layoutOf(e *ir.LayoutOf) {
	array := c.array(e.Array)
	if e.Dim < -1 || e.Dim >= array.Type.Rank() {
		c.failf("the array has no dimension %d", e.Dim)
	}
	c.yieldsScalar(prim.I64)
	c.layouts[c.result().Name] = c.resolved(array.Home).Part(e.Dim)
}

// resolved returns a place that names no result of a LayoutOf.
func (c *typer) resolved(place *ir.Place) *ir.Place {
	m := ir.Mapper{OnPoly: func(p ir.Poly) ir.Poly { return p.Expand(c.layouts) }}
	return m.Place(place)
}

func (c *typer) alloc(e *ir.Alloc) {
	c.poly(e.Count)
	t := c.result().Type
	_, constant := e.Count.Int()
	switch _, alone := c.kernel.(*ir.OneThread); {
	case !t.IsBlock():
		c.failf("the result must be a block")
	case alone:
		c.failf("a kernel of one thread allocates")
	case t.Space == ir.Private && !constant:
		c.failf("the size of a private block is not a constant")
	case t.Space == ir.Shared && !ir.IsGroupKernel(c.kernel):
		c.failf("only a group can allocate shared memory")
	case t.Space != ir.Private && c.inCombiningKernel():
		c.failf("a kernel with an operator allocates %v memory", t.Space)
	}
}

// scratch checks the vectors that a group lends to a reduction or a histogram.
func (c *typer) scratch(kernel ir.Exp) {
	var vectors []ir.Name
	switch e := kernel.(type) { // partial
	case *ir.SegReduce:
		if vectors = e.Scratch; c.stage == ir.Mem && c.atGroupLevel() {
			c.count("vectors of scratch", len(vectors), ir.OperandCount(e.Ops))
		}
	case *ir.SegHist:
		vectors = e.Scratch
	}
	for _, name := range vectors {
		if vector := c.array(name); vector.Type.Rank() != 1 || c.inRegisters(vector) {
			c.failf("the scratch %s is not a vector that all threads see", nameOf(vector))
		}
	}
}

func (c *typer) arena(e *ir.Arena) {
	c.onHost()
	c.count("results", len(c.stm.Results), ir.FirstOffset+len(e.Parts))
	for i := range c.stm.Results {
		c.expect(&c.stm.Results[i], ir.Scalar(prim.I64))
	}
	for _, part := range e.Parts {
		c.poly(part.Count)
	}
	for _, moment := range e.Live {
		for i, part := range moment.Parts {
			if part < 0 || part >= len(e.Parts) || i > 0 && part <= moment.Parts[i-1] {
				c.failf("%v is not a sorted set of the arena's %d parts", moment.Parts, len(e.Parts))
			}
		}
	}
}

func (c *typer) room(room *ir.Room) {
	for _, bytes := range []ir.Atom{room.Bytes, room.Unmerged, room.Floor} {
		c.want("a number of bytes", bytes, prim.I64)
	}
}

func (c *typer) carve(e *ir.Carve) {
	if group := ir.GroupOf(c.kernel); group == nil || group.Room == nil {
		c.failf("only a group with an arena can carve a block")
	}
	c.want("an offset", e.Offset, prim.I64)
	c.poly(e.Count)
	c.expect(c.result(), ir.BlockOf(c.result().Type.Elem, ir.Shared))
}

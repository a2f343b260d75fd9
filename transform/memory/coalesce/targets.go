package coalesce

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// target is one array's copy to a place.
type target struct {
	source ir.Name
	place  *ir.Place
	// stm makes the copy, into dest. Its parts do not overlap each other.
	stm  *ir.Stm
	dest ir.Name
	part int
	// what names the copy for the user.
	what string
	// The place is valid once the certificates are there, and the sizes of the
	// arrays have been checked. Then each of the facts is at least zero.
	certs, arrays []ir.Name
	facts         []ir.Poly
	// outer is the target that dest has itself been moved into.
	outer *target
}

func (t *target) chain() (length int) {
	for ; t != nil; t = t.outer {
		length++
	}
	return length
}

func (c *coalescer) copiesArray(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) { // partial
	case *ir.Manifest, *ir.Concat, *ir.FlatUpdate:
		return true
	case *ir.Update:
		return c.isArray(e.Value)
	case *ir.ArrayLit:
		return stm.Results[0].Type.Rank() > 1
	}
	return false
}

// copiesOf lists the copies that a statement makes.
func (c *coalescer) copiesOf(stm *ir.Stm) (targets []*target) {
	dest := c.b.Lookup(stm.Results[0].Name)
	facts := c.factsOf(dest.Name, nil)
	add := func(what string, source ir.Name, place *ir.Place, arrays ...ir.Name) *target {
		t := &target{
			source: source, place: place, stm: stm, dest: dest.Name, part: len(targets), what: what,
			certs: slices.Clip(stm.Certs), arrays: arrays, facts: facts, outer: c.within[dest.Name],
		}
		targets = append(targets, t)
		return t
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Manifest:
		add("the new array", e.Array, dest.Home)
	case *ir.Update:
		add("the slice that it updates", e.Value.Name, dest.Home.Slice(e.Slice), e.Array).facts = c.factsOf(e.Array, e.Slice)
	case *ir.FlatUpdate:
		add("the slice that it updates", e.Value, dest.Home.FlatSlice(e.Offset, e.Strides), e.Array)
	case *ir.ArrayLit:
		for i, row := range e.Rows {
			add("its row of the array literal", row.Name, dest.Home.Slice([]ir.DimIndex{ir.At(ir.Int(int64(i)))}))
		}
	case *ir.Concat:
		offset := dest.Home.Offset
		for _, part := range e.Arrays {
			add("its part of the concatenation", part, &ir.Place{Block: dest.Home.Block, Offset: offset, Strides: dest.Home.Strides}, e.Arrays...)
			offset = offset.Add(ir.PolyOf(c.b.Lookup(part).Type.Shape[0]).Mul(dest.Home.Strides[0]))
		}
	}
	return targets
}

// rowsOf lists the copies of what a kernel's body yields, to its rows of the results.
func (c *coalescer) rowsOf(kernel *ir.Stm, body *ir.Body) (targets []*target) {
	point := ir.Points(ir.Indices(ir.SpaceOf(kernel.Exp)))
	for i, value := range body.Results {
		if dest := kernel.Results[i].Name; c.isArray(value) {
			facts := c.factsOf(dest, nil)
			targets = append(targets, &target{
				source: value.Name, place: c.home(dest).Slice(point), stm: kernel, dest: dest, part: i,
				what: "its row of the result", facts: facts, outer: c.within[dest],
			})
		}
	}
	return targets
}

// factsOf returns what is at least zero if a slice of an array has elements.
func (c *coalescer) factsOf(array ir.Name, slice []ir.DimIndex) []ir.Poly {
	facts := lmad.InBounds(c.b.Lookup(array).Type.Shape, slice)
	if t := c.within[array]; t != nil {
		facts = append(facts, t.facts[:min(len(t.facts), maxInheritedFacts)]...)
	}
	for stm, n := c.blocks().views[array], 0; stm != nil && n < maxViewChain; stm, n = c.blocks().views[array], n+1 {
		array = ir.SourceOf(stm.Exp, 0)
		if e, ok := stm.Exp.(*ir.Index); ok {
			facts = append(facts, lmad.InBounds(c.b.Lookup(array).Type.Shape, e.Slice)...)
		}
	}
	return facts
}

// The limits on how far factsOf looks.
const (
	maxInheritedFacts = 32
	maxViewChain      = 8
)

// isBeside reports whether two targets lie in different parts of one copy.
func isBeside(t, u *target) bool {
	for ; t != nil; t = t.outer {
		for v := u; v != nil; v = v.outer {
			if v.stm == t.stm {
				return v.part != t.part
			}
		}
	}
	return false
}

func (c *coalescer) hasElements(t *target) bool { return c.b.Lookup(t.source).Type.Elem != prim.Unit }

package differentiate

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// cursor is a place in a full journal.
type cursor struct {
	*journal
	stacks
	// at has the index of each loop around the place.
	at map[ir.Name]ir.Atom
}

// popOperands returns a link's operands by their names, and the trips if it is a loop.
func (c *cursor) popOperands(l link) (values map[ir.Name]ir.Atom, trips ir.Atom) {
	if ir.Is[*ir.While](l.stm) {
		return nil, c.pop(&c.places)
	}
	known := c.arithmeticIn(c.exact, c.inside.Has, 0)
	maps.Copy(known.computed, c.at)
	for _, operand := range slices.Backward(c.pushed(l)) {
		known.computed[operand.Name] = c.Convert(c.TypeOf(operand).Elem, c.pop(&c.places))
	}
	for _, operand := range c.operands(l) {
		known.atZero(operand)
	}
	if e, ok := l.stm.Exp.(*ir.For); ok {
		trips = c.Apply(prim.Max, c.Convert(prim.I64, known.atZero(e.Trips)), ir.Int(0))
	}
	return known.computed, trips
}

// inTrip returns the cursor for an iteration of a loop, whose records end at these tops.
func (c cursor) inTrip(l link, trip ir.Atom, tops []ir.Atom) cursor {
	c.stacks = c.withTops(tops)
	if e, ok := l.stm.Exp.(*ir.For); ok {
		outer := c.at
		c.at = map[ir.Name]ir.Atom{e.Index.Name: c.Convert(e.Index.Type.Elem, trip)}
		maps.Copy(c.at, outer)
	}
	return c
}

// rewind consumes the array that a chain ended in, and returns it as it was at the start.
// It also returns how to undo each link again.
func (c *cursor) rewind(links chain, array ir.Atom) (_ ir.Atom, undos []undo) {
	shape := c.TypeOf(array).Shape
	for _, l := range links {
		undos = append(undos, undo{entry: l, after: *c})
		array = c.undo(l, array)
	}
	return c.Alias(c.Reshape(array, shape)), undos
}

// undo is rewind for one link.
func (c *cursor) undo(l link, array ir.Atom) ir.Atom {
	t := c.TypeOf(array)
	values, trips := c.popOperands(l)
	// within rewinds a chain of the link, and yields the array and the tops.
	within := func(inner cursor, links chain, array ir.Atom) []ir.Atom {
		array, _ = inner.rewind(links, array)
		return append([]ir.Atom{array}, inner.tops()...)
	}
	var results []ir.Atom
	switch e := l.stm.Exp.(type) { // partial
	case *ir.Update:
		slice := ir.Substitute(&ir.Index{Slice: e.Slice}, values).Slice
		return c.Update(array, slice, c.pop(&c.contents, ir.SliceType(t, slice).Shape...))
	case *ir.FlatUpdate:
		old := c.pop(&c.contents, ir.Substitute(c.Lookup(e.Value).Type, values).Shape...)
		return c.Let("", t, ir.Substitute(&ir.FlatUpdate{Array: array.Name, Offset: e.Offset, Strides: e.Strides, Value: old.Name}, values))
	case *ir.Scatter:
		rank := writeOf(l).Rank
		count, _ := c.touched(ir.Substitute(e.Axis.Size, values), t.Shape[:rank])
		operands := list.Map(t.Shape[:rank], func(ir.Atom) ir.Atom { return c.pop(&c.places, count) })
		operands = append(operands, c.pop(&c.contents, append([]ir.Atom{count}, t.Shape[rank:]...)...))
		return c.Scatter([]ir.Atom{array}, rank, nil, count, c.rowsOf(operands))[0]
	case *ir.Reshape, *ir.Rearrange, *ir.Identity:
		return c.unviewed(l, array, ir.Substitute(c.Lookup(l.consumed).Type, values).Shape)
	case *ir.If:
		arm := func(k int) func() []ir.Atom { return func() []ir.Atom { return within(*c, l.chains[k], array) } }
		results = c.If(ir.Substitute(e.Cond, values), arm(0), arm(1))
	default:
		if c.repeating[l.result()] {
			trips = c.Apply(prim.Min, trips, ir.Int(1))
		}
		axis := c.Axis(trips)
		results = c.Loop(axis, append([]ir.Atom{array}, c.tops()...), func(state []ir.Atom) []ir.Atom {
			return within(c.inTrip(l, c.mirrored(axis.Index.Atom(), trips), state[1:]), l.chains[0], state[0])
		})
	}
	c.stacks = c.withTops(results[1:])
	return results[0]
}

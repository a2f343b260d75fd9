package steps

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// A reshape may copy, and hides that an array stays in place. So in a kernel's copy of
//
//	loop grid ... do unflatten (scatter (flatten grid) is vs)
//
// the scatter writes to the grid itself, and both reshapes go.

// reshape returns the array itself where a reshape undoes another.
func (c *copier) reshape(stm *ir.Stm, e *ir.Reshape) *ir.Stm {
	if earlier := c.reshapes[e.Array]; earlier != nil {
		if array := ir.Var(ir.SourceOf(earlier.Exp, 0)); c.b.TypeOf(array).Same(stm.Results[0].Type) {
			c.leftDeadCode = true
			return stm.With(&ir.Identity{Value: array}).After(earlier.Certs)
		}
	}
	c.reshapes.Add(stm)
	return stm
}

// writeUnflattened emits a write of elements to a flattened array as one to that array, and
// reports whether stm is such.
func (c *copier) writeUnflattened(stm *ir.Stm) bool {
	b, flattening := c.b, c.reshapes[ir.SourceOf(stm.Exp, 0)]
	if len(stm.Results) > 1 || flattening == nil || stm.Results[0].Type.Rank() != 1 {
		return false
	}
	defer b.Under(stm.Pos, nil)()
	grid := b.Lookup(ir.SourceOf(flattening.Exp, 0))
	e := c.writeTo(grid, stm.Exp)
	if e == nil {
		return false
	}
	written := b.Param(grid.Hint, grid.Type)
	b.Emit(stm.Binding([]ir.Param{written}, e).After(flattening.Certs))
	c.leftDeadCode = true
	c.statement(&ir.Stm{Exp: &ir.Reshape{Array: written.Name}, Results: stm.Results, Pos: stm.Pos})
	return true
}

// writeTo returns an update, scatter or histogram as one of grid, or nil if it writes more than
// an element at a position.
func (c *copier) writeTo(grid ir.Param, flat ir.Exp) ir.Exp {
	b := c.b
	if e, ok := flat.(*ir.Update); ok {
		if b.TypeOf(e.Value).IsArray() {
			return nil
		}
		return &ir.Update{Array: grid.Name, Slice: ir.Points(b.Unravel(e.Slice[0].Start, grid.Type.Shape)), Value: e.Value}
	}
	p := ir.ParallelOf(flat)
	target := p.Targets[0]
	if target.Current != nil || target.More > 0 || target.Rank != 1 {
		return nil
	}
	targets := []ir.Target{{Dests: []ir.Name{grid.Name}, Rank: grid.Type.Rank(), Combine: target.Combine}}
	body := b.Body(func() []ir.Atom {
		yielded := b.Splice(p.Body)
		return slices.Concat(b.Unravel(yielded[0], grid.Type.Shape), yielded[1:])
	})
	if target.Combine != nil {
		return &ir.SegHist{Targets: targets, Space: p.Space, Body: body}
	}
	return &ir.SegScatter{Targets: targets, Space: p.Space, Body: body}
}

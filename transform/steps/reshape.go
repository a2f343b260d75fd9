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

// scatterUnflattened emits a scatter or histogram into a flattened array as one into that array,
// and reports whether stm is such.
func (c *copier) scatterUnflattened(stm *ir.Stm) bool {
	b, p := c.b, ir.ParallelOf(stm.Exp)
	target := p.Targets[0]
	flattening := c.reshapes[target.Dests[0]]
	if len(stm.Results) > 1 || flattening == nil || target.Current != nil || target.Rank != 1 || stm.Results[0].Type.Rank() != 1 {
		return false
	}
	defer b.Under(stm.Pos, nil)()
	grid := b.Lookup(ir.SourceOf(flattening.Exp, 0))
	targets := []ir.Target{{Dests: []ir.Name{grid.Name}, Rank: grid.Type.Rank(), Combine: target.Combine}}
	body := b.Body(func() []ir.Atom {
		yielded := b.Splice(p.Body)
		return slices.Concat(b.Unravel(yielded[0], grid.Type.Shape), yielded[1:])
	})
	var e ir.Exp = &ir.SegScatter{Targets: targets, Space: p.Space, Body: body}
	if target.Combine != nil {
		e = &ir.SegHist{Targets: targets, Space: p.Space, Body: body}
	}
	written := b.Param(grid.Hint, grid.Type)
	b.Emit(stm.Binding([]ir.Param{written}, e).After(flattening.Certs))
	c.leftDeadCode = true
	c.statement(&ir.Stm{Exp: &ir.Reshape{Array: written.Name}, Results: stm.Results, Pos: stm.Pos})
	return true
}

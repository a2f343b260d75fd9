package differentiate

import (
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Reverse mode takes arrays out of the scopes that make them, as terms and tapes. But a
// scope checks its sizes only if it runs, so those from outside are first clamped there:
//
//	k = n - 1;  sweep i < n { assert 0 <= k; ys: [k] = ... }
//
// becomes
//
//	k = n - 1;  l = max k 0;  sweep i < n { assert 0 <= k; ys: [l] = ... }
type clamper struct {
	emitter
	existing cost.Existing
	// depth counts the bodies around each binder. Parameters and globals have none.
	depth map[ir.Name]int
	// due has, for each open body, the clamps to emit ahead of its current statement.
	due [][]*ir.Stm
}

func (p *program) withClampedSizes(fun *ir.Fun) *ir.Fun {
	c := &clamper{emitter: emitter{ir.BuilderFor(fun, p.globals)}, depth: map[ir.Name]int{}}
	c.existing.Add(fun.Params...)
	for _, global := range globals.Nearby(fun, p.globals) {
		c.existing.Add(p.globals[global])
	}
	return c.Finish(fun, c.body(fun.Body))
}

func (c *clamper) body(body *ir.Body) *ir.Body {
	defer c.existing.Enter()()
	depth, clamped := len(c.due), map[ir.Name]ir.Atom{}
	c.due = append(c.due, nil)
	defer func() { c.due = c.due[:depth] }()
	inner := ir.Mapper{OnBody: c.body, OnParam: func(p ir.Param) ir.Param {
		c.depth[p.Name] = depth + 1
		c.existing.Add(p)
		return p
	}}
	body = c.Rebuild(body, func(stm *ir.Stm) {
		sizes := ir.Sizes(ir.ParallelOf(stm.Exp).Space)
		for _, result := range stm.Results {
			c.depth[result.Name], sizes = depth, append(sizes, result.Type.Shape...)
		}
		for _, size := range sizes {
			if at := c.depth[size.Name]; size.IsVar() && at < depth && !c.existing.IsNatural(size) && !present(clamped[size.Name]) {
				c.due[at] = append(c.due[at], c.Collect(func() { clamped[size.Name] = c.Apply(prim.Max, size, ir.Int(0)) })...)
				c.existing.Add(ir.Param{Type: ir.ArrayOf(ir.Scalar(prim.Unit), clamped[size.Name])})
			}
		}
		if len(clamped) > 0 && !effects.IsArithmetic(stm.Exp) {
			stm = ir.Substitute(stm, clamped)
		}
		c.existing.Add(stm.Results...)
		stm = stm.With(inner.Exp(stm.Exp))
		c.Emit(append(c.due[depth], stm)...)
		c.due[depth] = nil
	})
	body.Results = ir.Substituter(clamped).AtomList(body.Results)
	return body
}

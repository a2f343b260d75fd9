package reserve

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// Pass guards the conditional allocations of threads.
var Pass = transform.Pass{Name: "reserve", From: ir.Mem, To: ir.Mem, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	return ctx.AllKernels(prog, takesDeviceMemory, func(b *ir.Builder, kernel *ir.Stm) { b.Emit(guardKernel(b, kernel)) })
}

// takesDeviceMemory is false for a block of units, which is empty.
func takesDeviceMemory(stm *ir.Stm) bool {
	return ir.AllocatesIn(stm, ir.Device) && stm.Results[0].Type.Elem != prim.Unit
}

const refusal = source.OutOfMemory + ": an array of one thread is beyond the device's limit for one"

// guarder works on one kernel, and emits the host's code ahead of it.
type guarder struct {
	b        *ir.Builder
	inside   variance.Inside
	existing cost.Existing
	// lanes counts the threads of a worker.
	lanes ir.Atom
	// granted has the counts that the host has computed, so that equal ones stay equal.
	granted []grant
}

type grant struct {
	reach
	wanted            ir.Obtainable
	obtainable, count ir.Atom
	// passed certifies the host's own check, if it can tell whether the block is used.
	passed ir.Atom
}

// reach says when threads get to a body: if the positive sizes are, and the conditions hold
// and the negated ones do not. If it is divergent, it also depends on what only they know.
type reach struct {
	positive, conditions, negated []ir.Atom
	divergent                     bool
}

func (r reach) same(s reach) bool {
	return r.divergent == s.divergent && slices.Equal(r.positive, s.positive) && slices.Equal(r.conditions, s.conditions) && slices.Equal(r.negated, s.negated)
}

func guardKernel(b *ir.Builder, kernel *ir.Stm) *ir.Stm {
	g := &guarder{b: b, inside: variance.BoundIn(kernel.Exp), lanes: ir.Int(1)}
	if group := ir.GroupOf(kernel.Exp); group != nil {
		g.lanes = group.Size
	}
	g.existing.Add(kernel.Results...)
	for _, name := range ir.Free(kernel) {
		g.existing.Add(b.Lookup(name))
	}
	return g.statement(kernel, reach{}, true)
}

// statement guards the allocations in the bodies of stm. Those of the kernel itself are certain.
func (g *guarder) statement(stm *ir.Stm, outer reach, isKernel bool) *ir.Stm {
	m := ir.Mapper{OnBody: func(body *ir.Body) *ir.Body {
		r := outer
		require := func(list *[]ir.Atom, a ir.Atom, wanted bool) {
			if g.inside[a.Name] {
				r.divergent = true
			} else if a.IsVar() || (a.Const.Int() > 0) != wanted {
				*list = append(slices.Clip(*list), a)
			}
		}
		switch e := stm.Exp.(type) { // partial
		case *ir.If:
			if body == e.Then {
				require(&r.conditions, e.Cond, true)
			} else {
				require(&r.negated, e.Cond, false)
			}
		case *ir.For:
			require(&r.positive, e.Trips, true)
		case *ir.While:
			require(&r.conditions, e.Init[e.Cond], true)
		default:
			for _, axis := range ir.SpaceOf(e) {
				require(&r.positive, axis.Size, true)
			}
		}
		return g.body(body, r, isKernel)
	}}
	return m.Stm(stm)
}

func (g *guarder) body(body *ir.Body, r reach, certain bool) *ir.Body {
	defer g.existing.Enter()()
	guarded := &ir.Body{Results: body.Results}
	for _, stm := range body.Stms {
		if !takesDeviceMemory(stm) {
			guarded.Stms = append(guarded.Stms, g.statement(stm, r, false))
			continue
		}
		count := stm.Exp.(*ir.Alloc).Count
		t := ir.Type{Elem: stm.Results[0].Type.Elem, Shape: cost.ShapeOf(count)}
		isPositive := func(size ir.Atom) bool { return slices.Contains(r.positive, size) }
		if certain {
			g.existing.Add(ir.Param{Type: t})
		} else if len(count.Terms) > 1 || !g.existing.Covers(t.Shape, isPositive) {
			given := g.grant(r, t.Elem, count)
			if r.divergent {
				passed := g.b.Param("", ir.Scalar(prim.Unit))
				check := &ir.Stm{Exp: &ir.Assert{Cond: given.obtainable, Message: refusal}, Results: []ir.Param{passed}, Pos: stm.Pos}
				guarded.Stms, given.passed = append(guarded.Stms, check), passed.Atom()
			}
			stm = stm.With(&ir.Alloc{Count: ir.PolyOf(given.count)}).After([]ir.Name{given.passed.Name})
		}
		guarded.Stms = append(guarded.Stms, stm)
	}
	return guarded
}

// grant emits the count that the host allocates in place of the wanted one.
func (g *guarder) grant(r reach, elem prim.Type, count ir.Poly) grant {
	b, wanted := g.b, ir.Obtainable{Elem: elem, Count: count.Mul(ir.PolyOf(g.lanes))}
	if at := slices.IndexFunc(g.granted, func(given grant) bool { return given.same(r) && ir.Equal(&given.wanted, &wanted) }); at >= 0 {
		return g.granted[at]
	}
	reached := ir.Bool(true)
	for _, size := range r.positive {
		reached = b.Apply(prim.And, reached, b.Apply(prim.Lt, ir.Const(prim.Value{Type: b.TypeOf(size).Elem}), size))
	}
	for _, cond := range r.conditions {
		reached = b.Apply(prim.And, reached, cond)
	}
	for _, cond := range r.negated {
		reached = b.Apply(prim.And, reached, b.Apply(prim.Not, cond))
	}
	given := grant{reach: r, wanted: wanted, obtainable: b.Let("", ir.Scalar(prim.Bool), &wanted)}
	given.count = b.Apply(prim.Select, b.Apply(prim.And, reached, given.obtainable), b.Poly(count), ir.Int(0))
	if !r.divergent {
		given.passed = b.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: b.Apply(prim.Or, b.Apply(prim.Not, reached), given.obtainable), Message: refusal})
	}
	g.granted = append(g.granted, given)
	return given
}

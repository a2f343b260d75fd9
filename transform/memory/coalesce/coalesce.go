package coalesce

import (
	"maps"
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass removes copies, and the allocations that it leaves unused.
var Pass = transform.Pass{Name: "coalesce", From: ir.Mem, To: ir.Mem, Optional: true, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		whole := analysesOf(fun, globals)
		host := &coalescer{analyses: whole, b: ir.BuilderFor(fun, globals), within: map[ir.Name]*target{}, ctx: ctx}
		fun = host.b.Finish(fun, host.coalesced(fun.Body))
		return ctx.EachKernel(ir.HostBuilderFor(fun, globals), fun, func(b *ir.Builder, kernel *ir.Stm) {
			c := &coalescer{analyses: whole, b: b, within: maps.Clone(host.within), ctx: ctx, inKernel: true}
			b.Emit(c.coalesced(&ir.Body{Stms: []*ir.Stm{kernel}, Results: ir.Atoms(kernel.Results)}).Stms...)
		}), nil
	})
}

// coalescer works on the host code of a function, and then another on each kernel. The builder
// has the place that each array has by now, and the binders are brought up to date only at the end.
type coalescer struct {
	analyses
	ctx      *transform.Context
	b        *ir.Builder
	inKernel bool
	// within gives the target that each moved array has gone into.
	within map[ir.Name]*target
	prover *ranges.Facts
	notes  []transform.Note
}

// analyses are of a whole function as it was, and are made at the first need.
type analyses struct {
	facts  func() *ranges.Facts
	blocks func() *blocks
}

func analysesOf(fun *ir.Fun, globals map[ir.Name]ir.Param) analyses {
	return analyses{
		sync.OnceValue(func() *ranges.Facts { return ranges.Of(fun, globals) }),
		sync.OnceValue(func() *blocks { return blocksOf(fun, globals) }),
	}
}

func (c *coalescer) ranges() *ranges.Facts {
	if c.prover == nil {
		c.prover = c.facts().Fork()
	}
	return c.prover
}

func (c *coalescer) coalesced(code *ir.Body) *ir.Body {
	movedBefore := len(c.within)
	body := c.body(code, nil)
	for _, note := range slices.Backward(c.notes) {
		c.ctx.Note(note)
	}
	if len(c.within) == movedBefore {
		return code
	}
	placing := ir.Mapper{OnParam: func(p ir.Param) ir.Param {
		if c.within[p.Name] != nil {
			p.Home = c.home(p.Name)
		}
		return p
	}}
	// The passes that follow must not make room for the blocks that are now unused.
	return simplify.WithoutDeadCode(placing.Body(body))
}

func skipParam(ir.Param) bool { return false }

// body removes the copies of a body, and then of those inside it. The kernel is the
// SegMap whose body it is, if there is one.
func (c *coalescer) body(body *ir.Body, kernel *ir.Stm) *ir.Body {
	stms := body.Stms
	if slices.ContainsFunc(stms, c.copiesArray) || kernel != nil && slices.ContainsFunc(body.Results, c.isArray) {
		s := c.scopeOf(body)
		if kernel != nil {
			c.tryAll(s, s.end, c.rowsOf(kernel, body))
		}
		for i := len(s.lines) - 1; i >= 0; i-- {
			if at := s.lines[i]; c.copiesArray(at.stm) {
				c.tryAll(s, at, c.copiesOf(at.stm))
			}
		}
		stms = s.statements(0, len(s.lines))
	}
	result := &ir.Body{Stms: make([]*ir.Stm, len(stms)), Results: body.Results}
	var owner *ir.Stm
	inner := ir.Mapper{
		OnParam: func(p ir.Param) ir.Param { return p },
		OnBody: func(body *ir.Body) *ir.Body {
			if _, isMap := owner.Exp.(*ir.SegMap); isMap {
				return c.body(body, owner)
			}
			return c.body(body, nil)
		},
	}
	for i, stm := range slices.Backward(stms) {
		if result.Stms[i], owner = stm, stm; c.inKernel || !ir.IsKernel(stm.Exp) {
			result.Stms[i] = inner.Stm(stm)
		}
	}
	return result
}

func (c *coalescer) isArray(a ir.Atom) bool { return c.b.TypeOf(a).IsArray() }

func (c *coalescer) home(array ir.Name) *ir.Place { return c.b.Lookup(array).Home }

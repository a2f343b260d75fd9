package coalesce

import (
	"slices"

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
		c := &coalescer{fun: fun, globals: globals, b: ir.BuilderFor(fun, globals), within: map[ir.Name]*target{}, explaining: ctx.Explaining()}
		fun = c.function()
		for _, note := range slices.Backward(c.notes) {
			ctx.Note(note)
		}
		return fun, nil
	})
}

// coalescer works on one function. The builder has the place that each array has by
// now, and the binders in the statements are brought up to date only at the end.
type coalescer struct {
	fun     *ir.Fun
	globals map[ir.Name]ir.Param
	b       *ir.Builder
	// within gives the target that each moved array has gone into.
	within map[ir.Name]*target
	// These are made when the first copy is looked at.
	ranges *ranges.Facts
	blocks *blocks
	views  map[ir.Name]*ir.Stm

	explaining bool
	notes      []transform.Note
}

func (c *coalescer) function() *ir.Fun {
	body := c.body(c.fun.Body, nil)
	if len(c.within) == 0 {
		return c.fun
	}
	placing := ir.Mapper{OnParam: func(p ir.Param) ir.Param {
		if c.within[p.Name] != nil {
			p.Home = c.home(p.Name)
		}
		return p
	}}
	// The passes that follow must not make room for the blocks that are now unused.
	return simplify.WithoutDeadCode(c.b.Finish(c.fun, placing.Body(body)))
}

func (c *coalescer) analyse() {
	if c.ranges != nil {
		return
	}
	c.ranges, c.blocks, c.views = ranges.Of(c.fun, c.globals), blocksOf(c.fun, c.b), map[ir.Name]*ir.Stm{}
	w := ir.Walker{OnParam: skipParam, OnStm: func(stm *ir.Stm) bool {
		if len(stm.Results) == 1 && stm.Results[0].Type.IsArray() && c.source(stm, 0) != 0 {
			c.views[stm.Results[0].Name] = stm
		}
		return true
	}}
	w.Body(c.fun.Body)
}

func skipParam(ir.Param) bool { return false }

// source returns the array that result i of a statement views or takes over, if any.
func (c *coalescer) source(stm *ir.Stm, i int) ir.Name {
	if _, isCall := stm.Exp.(*ir.Call); isCall {
		return 0
	}
	switch aliasing := ir.AliasingOf(stm.Exp, nil); {
	case len(aliasing.Operands) > 0:
		return aliasing.Operands[0]
	case len(aliasing.Consumed) > 0:
		return aliasing.Consumed[i]
	default:
		return 0
	}
}

// body removes the copies of a body, and then of those inside it. The kernel is the
// SegMap whose body it is, if there is one.
func (c *coalescer) body(body *ir.Body, kernel *ir.Stm) *ir.Body {
	stms := body.Stms
	if slices.ContainsFunc(stms, c.copiesArray) || kernel != nil && slices.ContainsFunc(body.Results, c.isArray) {
		c.analyse()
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
		owner = stm
		result.Stms[i] = inner.Stm(stm)
	}
	return result
}

func (c *coalescer) isArray(a ir.Atom) bool { return c.b.TypeOf(a).IsArray() }

func (c *coalescer) home(array ir.Name) *ir.Place { return c.b.Lookup(array).Home }

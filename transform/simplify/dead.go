package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// site is where a name comes from, and how much it is needed.
type site struct {
	// The name is result index of stm, which is in body. If inner is set, it is
	// instead the loop state, operator parameter or destination that leads to that result.
	stm   *ir.Stm
	body  *ir.Body
	index int32
	inner bool
	// opened is set on a statement's first result, once any is needed.
	opened bool
	uses   int32
}

// collector removes dead code. It marks what the function's results need, name by
// name, so state that only feeds itself is dead however deep the loops nest.
type collector struct {
	*function
	sites   ir.Table[site]
	pending []ir.Name
	// needs marks all that it meets, and launch all that a parallel construct uses
	// for the sake of no single result.
	needs, launch ir.Walker
	locator       ir.Walker
	bodies        ir.Mapper
	// trimmer, if set, lets it drop single results and arguments of calls.
	trimmer *trimmer
	// inputs are the needed names that no statement binds.
	inputs []ir.Name
	// See fork.go. The waiting statements are large ones of which some result is needed.
	large   map[*ir.Stm]*collected
	waiting []*ir.Stm
}

func newCollector(f *function) *collector {
	c := &collector{function: f}
	c.needs = ir.Walker{OnUse: c.need}
	c.launch = ir.Walker{
		OnUse:      c.need,
		OnBody:     func(*ir.Body) bool { return false },
		OnOperator: func(*ir.Operator) bool { return false },
		OnTarget:   func(ir.Target) bool { return false },
		OnPrefix:   func(scan *ir.Prefix) bool { c.needs.Prefix(scan); return false },
	}
	c.locator = ir.Walker{OnBody: func(body *ir.Body) bool { c.locate(body); return false }}
	c.bodies = ir.Mapper{OnBody: c.sweep}
	return c
}

func (c *collector) run() *ir.Body {
	if c.ctx != nil {
		c.collectLarge()
	}
	c.mark(c.Body.Results...)
	return c.sweep(c.Body)
}

// mark counts the uses of all that these values need.
func (c *collector) mark(values ...ir.Atom) {
	c.sites.Clear()
	c.inputs = nil
	c.locate(c.Body)
	c.needs.AtomList(values)
	for len(c.pending)+len(c.waiting) > 0 {
		if len(c.pending) == 0 {
			c.settleLast()
			continue
		}
		at := c.sites.At(c.pending[len(c.pending)-1])
		c.pending = c.pending[:len(c.pending)-1]
		if at.inner {
			c.need(at.stm.Results[at.index].Name)
		} else {
			c.needResult(at.stm, int(at.index))
		}
	}
}

func (c *collector) locate(body *ir.Body) {
	for _, stm := range body.Stms {
		for i := range stm.Results {
			*c.sites.At(stm.Results[i].Name) = site{stm: stm, body: body, index: int32(i)}
		}
		if ir.Is[*ir.Contribute](stm) {
			c.locator.Exp(stm.Exp)
		} else if effects.HasBodies(stm.Exp) && c.large[stm] == nil {
			c.locateWithin(stm)
		}
	}
}

func (c *collector) locateWithin(stm *ir.Stm) {
	_, state, _ := ir.LoopOf(stm.Exp)
	p := ir.ParallelOf(stm.Exp)
	for i := range stm.Results {
		inner := site{stm: stm, index: int32(i), inner: true}
		if state != nil {
			*c.sites.At(state[i].Name) = inner
		} else if own := p.Component(i); own.Op != nil {
			*c.sites.At(own.Op.Left[own.Index].Name), *c.sites.At(own.Op.Right[own.Index].Name) = inner, inner
		} else if own.Current != 0 {
			*c.sites.At(own.Current) = inner
		}
	}
	c.locator.Exp(stm.Exp)
}

func (c *collector) need(name ir.Name) {
	if name <= 0 {
		return
	}
	at := c.sites.At(name)
	if at.uses++; at.uses == 1 && at.stm != nil {
		c.pending = append(c.pending, name)
	} else if at.uses == 1 {
		c.inputs = append(c.inputs, name)
	}
}

func (c *collector) needResult(stm *ir.Stm, i int) {
	first := c.sites.At(stm.Results[0].Name)
	isFirst := !first.opened
	if first.opened = true; effects.HasBodies(stm.Exp) && c.large[stm] != nil {
		if isFirst {
			c.waiting = append(c.waiting, stm)
		}
		return
	}
	if isFirst {
		c.needOperands(stm)
	}
	c.needDescription(&stm.Results[i])
	if call, ok := stm.Exp.(*ir.Call); ok && c.trimmer != nil {
		c.needs.AtomList(ir.Kept(call.Args, c.trimmer.needs[call.Fun][i]))
	}
	if !effects.HasBodies(stm.Exp) {
		return
	}
	if e, ok := stm.Exp.(*ir.If); ok {
		c.need(e.Then.Results[i].Name)
		c.need(e.Else.Results[i].Name)
	} else if init, state, body := ir.LoopOf(stm.Exp); body != nil {
		c.need(init[i].Name)
		c.need(body.Results[i].Name)
		c.needDescription(&state[i])
	} else {
		c.needComponent(ir.ParallelOf(stm.Exp).Component(i))
	}
}

// needDescription marks the sizes and the place of an array.
func (c *collector) needDescription(p *ir.Param) {
	if p.Type.IsArray() {
		c.needs.Param(*p)
	}
}

// needOperands marks what a statement needs whichever of its results are.
func (c *collector) needOperands(stm *ir.Stm) {
	c.needs.UseList(stm.Certs)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		c.need(e.Cond.Name)
	case *ir.For:
		c.need(e.Trips.Name)
	case *ir.While:
		c.need(stm.Results[e.Cond].Name)
	case *ir.Call:
		if c.trimmer == nil {
			c.needs.Call(e)
			// It yields all its results, and their types must be well scoped.
			c.needs.ParamList(stm.Results)
		}
	case *ir.Contribute:
		c.launch.Contribute(e)
		if op := e.Combine; op != nil {
			for i := range op.Left {
				c.needComponent(ir.Component{Op: op, Index: i})
			}
		}
	default:
		if effects.HasBodies(e) {
			c.launch.Exp(e)
		} else {
			c.needs.Exp(e)
		}
	}
}

func (c *collector) needComponent(own ir.Component) {
	c.needs.AtomList(own.Yields)
	c.need(own.Dest)
	if op, i := own.Op, own.Index; op != nil {
		c.need(op.Neutral[i].Name)
		c.need(op.Body.Results[i].Name)
		c.needDescription(&op.Left[i])
	}
}

func (c *collector) sweep(body *ir.Body) *ir.Body {
	start := len(c.out)
	for _, stm := range body.Stms {
		if len(stm.Results) == 0 || !c.sites.At(stm.Results[0].Name).opened {
			continue
		}
		if effects.HasBodies(stm.Exp) && c.large[stm] != nil {
			stm = c.large[stm].stm
		} else if effects.HasBodies(stm.Exp) {
			stm = c.dropDeadResults(stm)
			stm = withExp(stm, c.bodies.Exp(stm.Exp))
		} else if ir.Is[*ir.Contribute](stm) {
			stm = withExp(stm, c.bodies.Exp(stm.Exp))
		} else if call, ok := stm.Exp.(*ir.Call); ok && c.trimmer != nil {
			stm = c.trimmer.call(stm, call, c.used(stm.Results))
		} else if e, ok := stm.Exp.(*ir.Manifest); ok && c.isOnlyUseOfFresh(e, stm) {
			stm = withExp(stm, &ir.Identity{Value: ir.Var(e.Array)})
		}
		c.out = append(c.out, stm)
	}
	return c.closeBody(body, start, body.Results)
}

func (c *collector) used(params []ir.Param) []bool {
	return list.Map(params, func(p ir.Param) bool { return c.sites.At(p.Name).uses > 0 })
}

func (c *collector) dropDeadResults(stm *ir.Stm) *ir.Stm {
	if !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return c.sites.At(p.Name).uses == 0 }) {
		return stm
	}
	return stm.Keeping(c.used(stm.Results))
}

// isOnlyUseOfFresh reports whether a copy can take over its source, even if it is
// then consumed: the source is made in the same body, and for nothing else.
func (c *collector) isOnlyUseOfFresh(e *ir.Manifest, stm *ir.Stm) bool {
	if c.placed || e.Order != nil || e.Array < 0 {
		return false
	}
	from := c.sites.At(e.Array)
	if from.uses != 1 || from.body != c.sites.At(stm.Results[0].Name).body {
		return false
	}
	if ordered, ok := from.stm.Exp.(*ir.Manifest); ok && ordered.Order != nil {
		return false
	}
	return ir.AliasingOf(from.stm.Exp, c.funs).Results == ir.Fresh
}

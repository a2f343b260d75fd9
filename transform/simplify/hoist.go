package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// placement is what the hoister knows of a name.
type placement struct {
	param *ir.Param
	// depth counts the bodies around its binder, where that is now.
	depth int32
	// candidate is one more than the position, in hoister.candidates, of the
	// statement that binds it, while its body is being decided.
	candidate int32
	// isSize is set if it is a size of an array, an axis or a loop.
	isSize bool
	// inLarge is set if it is the first result of a statement beyond maxFromArm.
	inLarge bool
	// varies is set if it may differ between the runs of a loop, a parallel body or the function.
	varies bool
	// counted counts the enclosing loops and axes that count up to it.
	counted int32
	// limit is what it stays below, if it is an index.
	limit ir.Atom
}

// nest is a kind of body, which decides what is worth moving out of it.
type nest uint8

const (
	inArm nest = iota
	inLoop
	inSweep
	inKernel
)

// owner describes the statement whose bodies are being left.
type owner struct {
	nest nest
	stm  *ir.Stm
	// The body runs if the sizes of the space are all positive and cond is as wanted.
	space  []ir.Axis
	cond   ir.Atom
	wanted bool
	// runs says so as one bool, once a guard has needed it.
	runs ir.Atom
}

// candidate is a statement that does not depend on where in its body it is.
type candidate struct {
	stm *ir.Stm
	// inputs are the earlier candidates that it needs.
	inputs []int32
	// guarded is set if it may run only where the body would.
	guarded bool
	// together is set if it makes a guarded array, or needs a statement that does.
	together bool
	// free is set if it costs next to nothing outside, and so do its inputs.
	free, wanted bool
	// held is set if it, or one of its inputs, had better run only where the body does.
	held bool
}

// hoister moves invariant statements out of bodies, innermost first, so one walk
// takes a statement as far as it can go. What it moves is the statements that are
// worth it (see worthMoving), and all that those need.
type hoister struct {
	*function
	names ir.Table[placement]
	depth int32
	// visited counts statements, which measures those with bodies.
	visited int
	// repeated and parallel count the enclosing bodies that run many times, and
	// those that run in parallel.
	repeated, parallel int
	existing           cost.Existing
	// inGroup is set for the code that the threads of a workgroup run together.
	inGroup bool

	bodies ir.Mapper
	owner  *owner

	candidates []candidate
	inputs     []int32
	variant    bool
	findInputs ir.Walker
}

func newHoister(f *function) *hoister {
	h := &hoister{function: f}
	h.bodies = ir.Mapper{OnOperator: h.operator, OnBody: h.parallelBody}
	h.findInputs = ir.Walker{OnUse: h.noteInput, OnStm: func(*ir.Stm) bool { return !h.variant }}
	for _, global := range globals.Nearby(&f.Fun, f.globals) {
		h.existing.Add(f.globals[global])
	}
	return h
}

func (h *hoister) run() *ir.Body {
	h.names.Clear()
	defer h.existing.Enter()()
	h.bind(h.Params)
	for _, stm := range h.Body.Stms {
		h.stm(stm)
	}
	return h.closeBody(h.Body, 0, h.Body.Results)
}

// at returns the entry of a local. Constants and globals share entry zero, from
// which nothing is concluded.
func (h *hoister) at(name ir.Name) *placement { return h.names.At(max(name, 0)) }

func (h *hoister) bind(params []ir.Param) {
	for i := range params {
		p := &params[i]
		entry := h.at(p.Name)
		entry.param, entry.depth, entry.candidate, entry.varies = p, h.depth, 0, h.repeated > 0 || h.isCalled
		for _, size := range p.Type.Shape {
			h.at(size.Name).isSize = true
		}
	}
	h.existing.Add(params...)
}

// maxFromArm bounds the statements that may leave an arm as one. Looking into larger
// ones would take quadratic time on a chain of "else if".
const maxFromArm = 40

func (h *hoister) stm(stm *ir.Stm) {
	h.visited++
	if before := h.visited; effects.HasBodies(stm.Exp) {
		stm = withExp(stm, h.compound(stm))
		h.at(stm.Results[0].Name).inLarge = h.visited-before > maxFromArm
	}
	h.place(stm)
}

func (h *hoister) place(stm *ir.Stm) {
	h.bind(stm.Results)
	if e, ok := stm.Exp.(*ir.Apply); ok && (h.repeated > 0 || h.isCalled) { // it may yet be hoisted
		h.at(stm.Results[0].Name).varies = slices.ContainsFunc(e.Args, h.varies)
	}
	h.out = append(h.out, stm)
}

func (h *hoister) compound(stm *ir.Stm) ir.Exp {
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		then := h.body(e.Then, &owner{nest: inArm, stm: stm, cond: e.Cond, wanted: true})
		otherwise := h.body(e.Else, &owner{nest: inArm, stm: stm, cond: e.Cond})
		if then != e.Then || otherwise != e.Else {
			return &ir.If{Cond: e.Cond, Then: then, Else: otherwise}
		}
	case *ir.For:
		o := &owner{nest: inLoop, stm: stm, space: ir.AxesOf(e), cond: ir.Bool(true), wanted: true}
		return withBody(e, h.body(e.Body, o, e.State))
	case *ir.While:
		o := &owner{nest: inLoop, stm: stm, cond: e.Init[e.Cond], wanted: true}
		return withBody(e, h.body(e.Body, o, e.State))
	default:
		return h.parallelConstruct(stm)
	}
	return stm.Exp
}

func (h *hoister) parallelConstruct(stm *ir.Stm) ir.Exp {
	outer, inGroup := h.owner, h.inGroup
	h.inGroup = ir.HasGroupBody(stm.Exp)
	h.owner = &owner{nest: inKernel, stm: stm, space: ir.AxesOf(stm.Exp), cond: ir.Bool(true), wanted: true}
	if !ir.IsKernel(stm.Exp) {
		h.owner.nest = inSweep
	}
	exp := h.bodies.Exp(stm.Exp)
	h.owner, h.inGroup = outer, inGroup
	return exp
}

func (h *hoister) parallelBody(body *ir.Body) *ir.Body {
	return h.body(body, h.owner, ir.ParallelOf(h.owner.stm.Exp).Binders())
}

// operator has no guard to offer: that of a histogram does not run for indices
// that are out of range.
func (h *hoister) operator(op *ir.Operator) *ir.Operator {
	return combiningBy(op, h.body(op.Body, &owner{nest: h.owner.nest, stm: h.owner.stm}, op.Left, op.Right))
}

// body returns a body without its invariant statements, which it appends to the
// body around it. The binders are what the owner binds for it besides the indices.
func (h *hoister) body(body *ir.Body, o *owner, binders ...[]ir.Param) *ir.Body {
	start, leave := len(h.out), h.existing.Enter()
	h.depth++
	h.count(o, 1)
	for _, params := range binders {
		h.bind(params)
	}
	for i, axis := range o.space {
		*h.at(axis.Index.Name) = placement{param: &o.space[i].Index, depth: h.depth, varies: true, limit: axis.Size}
	}
	for _, stm := range body.Stms {
		h.stm(stm)
	}
	h.count(o, -1)
	leave()
	moving := h.choose(h.out[start:], o)
	h.depth--
	if len(moving) > 0 {
		staying, next := h.out[:start], 0
		for _, stm := range h.out[start:] {
			if next < len(moving) && moving[next].stm == stm {
				next++
			} else {
				staying = append(staying, stm)
			}
		}
		h.out = staying
	}
	together, views := h.underOneGuard(moving)
	h.out = slices.Insert(h.out, start, views...)
	body = h.closeBody(body, start, body.Results)
	for _, c := range moving {
		h.noteSpeculated(c, o)
		if c.guarded && !c.together {
			h.placeGuarded(c.stm, o)
		} else if !c.together {
			h.place(c.stm)
		}
	}
	if together != nil {
		together.Exp.(*ir.If).Cond = h.runs(o)
		h.place(together)
	}
	return body
}

// count notes that a body is entered or left.
func (h *hoister) count(o *owner, by int) {
	for _, axis := range o.space {
		entry := h.at(axis.Size.Name)
		entry.isSize = true
		entry.counted += int32(by)
	}
	if o.nest != inArm {
		h.repeated += by
	}
	if o.nest == inSweep || o.nest == inKernel {
		h.parallel += by
	}
}

// choose returns the statements that leave the open body, in order.
func (h *hoister) choose(stms []*ir.Stm, o *owner) []candidate {
	h.candidates, h.inputs = h.candidates[:0], h.inputs[:0]
	for _, stm := range stms {
		if o.nest == inArm && h.at(stm.Results[0].Name).inLarge {
			continue
		}
		first := len(h.inputs)
		h.variant = false
		h.findInputs.UseList(stm.Certs)
		h.findInputs.Exp(stm.Exp)
		if len(stm.Results) == 1 {
			h.findInputs.Type(stm.Results[0].Type)
		} else {
			h.noteOuterSizes(stm.Results)
		}
		c := candidate{stm: stm, inputs: h.inputs[first:]}
		if h.variant || !h.judge(&c, o) {
			h.inputs = h.inputs[:first]
			continue
		}
		h.candidates = append(h.candidates, c)
		for _, result := range stm.Results {
			h.at(result.Name).candidate = int32(len(h.candidates))
		}
	}
	for i := len(h.candidates) - 1; i >= 0; i-- {
		if c := h.candidates[i]; c.wanted {
			for _, input := range c.inputs {
				h.candidates[input].wanted = true
			}
		}
	}
	return slices.DeleteFunc(h.candidates, func(c candidate) bool { return !c.wanted })
}

func (h *hoister) noteInput(name ir.Name) {
	switch entry := h.at(name); {
	case name < 0 || entry.depth != h.depth:
	case entry.candidate == 0:
		h.variant = true
	default:
		h.inputs = append(h.inputs, entry.candidate-1)
	}
}

func (h *hoister) noteOuterSizes(results []ir.Param) {
	for i := 0; i < len(results) && !h.variant; i++ {
		for _, size := range results[i].Type.Shape {
			if size.IsVar() && !ir.Binds(results[:i], size.Name) {
				h.noteInput(size.Name)
			}
		}
	}
}

// judge decides whether an invariant statement can move, and whether it should.
func (h *hoister) judge(c *candidate, o *owner) bool {
	stm := c.stm
	if h.makesExclusive(stm) {
		return false
	}
	does := h.effectsOf(stm)
	isTable := ir.Is[*ir.ArrayConst](stm)
	if does.Has(pinned) || o.nest == inArm && !isTable && does.Has(bulky) {
		return false
	}
	isRisky := does.Has(effects.MayFail) || !isTable && does.Has(looping|effects.Spawns|effects.Writes) && h.runsAtTimes(o)
	if c.guarded = isRisky && !h.certainlyRuns(o); c.guarded && !h.canGuard(o) {
		return false
	}
	if c.guarded && h.mayBeInlined && !does.Has(effects.MayFail) {
		return false // in its caller it may need no guard
	}
	isScalar, spoils := !does.Has(bulky), !h.certainlyRuns(o) && h.spoilsSlopes(stm)
	if c.guarded = c.guarded || spoils && h.canGuard(o); spoils && !isScalar && !c.guarded {
		return false
	}
	c.together = c.guarded && ir.HasArray(stm.Results) ||
		slices.ContainsFunc(c.inputs, func(i int32) bool { return h.candidates[i].together })
	if c.together && h.inGroup {
		return false // the branch would decide the size of an array in shared memory
	}
	c.free = !does.Has(bulky|effects.Reads) && list.All(c.inputs, func(i int32) bool { return h.candidates[i].free })
	c.held = isScalar && (spoils || slices.ContainsFunc(c.inputs, func(i int32) bool { return h.candidates[i].held }))
	c.wanted = slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return h.at(p.Name).isSize }) ||
		isTable && (o.nest != inArm || h.repeated > 0) || !c.held && h.worthMoving(c, does, o)
	return true
}

// worthMoving is for statements other than sizes and tables, which always are.
//
// Whatever leaves the outermost parallel body runs on the host, where reading an
// element means waiting for the device. Little leaves a kernel, since extraction
// has already decided what runs where.
func (h *hoister) worthMoving(c *candidate, does effects.Set, o *owner) bool {
	switch {
	case o.nest == inArm, ir.Is[*ir.OneThread](o.stm):
		return false
	case c.free:
		return true
	case o.nest == inKernel:
		return false
	case does.Has(effects.Spawns):
		return !h.precedesFusion || o.nest != inLoop || !isAsCheapAsItsResult(c.stm)
	case does.Has(looping):
		return o.nest == inLoop || h.parallel > 0 || !does.Has(effects.Reads|effects.Arrays)
	}
	switch c.stm.Exp.(type) { // partial
	case *ir.Iota, *ir.Replicate, *ir.Manifest, *ir.Concat:
		return !c.guarded
	case *ir.ArrayLit:
		return o.nest == inLoop
	}
	return o.nest == inLoop && !does.Has(effects.Arrays)
}

// isAsCheapAsItsResult reports whether a statement is a map that takes no more than reading its arrays
// would. Fusion may then leave no array at all, which it cannot do from outside a loop.
func isAsCheapAsItsResult(stm *ir.Stm) bool {
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || e.Folded() > 0 || !effects.Only(e.Body, effects.Computes|effects.Loads) {
		return false
	}
	var bytes int64
	for _, result := range stm.Results {
		bytes += int64(result.Type.Elem.Size())
	}
	return cost.IsAsCheapAsReading(e.Body, bytes)
}

func (h *hoister) typeOf(a ir.Atom) ir.Type {
	switch {
	case a.Name > 0:
		return h.at(a.Name).param.Type
	case a.Name < 0:
		return h.globals[a.Name].Type
	default:
		return ir.Scalar(a.Const.Type)
	}
}

func (h *hoister) isPositive(n ir.Atom) bool {
	if !n.IsVar() {
		return n.Const.Int() > 0 || n.Const.Type == prim.U64 && n.Const.Bits != 0
	}
	return n.Name > 0 && h.at(n.Name).counted > 0
}

// canSpeculate reports whether an array of this shape can be made here, unchecked.
func (h *hoister) canSpeculate(shape ...ir.Atom) bool { return h.existing.Covers(shape, h.isPositive) }

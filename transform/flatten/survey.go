package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
)

// findings say how code fares if each point runs it on one thread.
type findings struct {
	// ragged is set if it cannot: it recurses, or needs memory whose size differs
	// between points.
	ragged bool
	// wide is set if it has a parallel construct whose width differs between points,
	// is not known to be small, and stays the same throughout the loops around it.
	wide bool
}

func (x findings) irregular() bool { return x.ragged || x.wide }

// summary is the survey of an instance.
type summary struct {
	findings
	allocates bool
	// varying says which results differ between points.
	varying []bool
}

// surveyor finds out which names differ between points, and what follows from it.
type surveyor struct {
	*flattener
	findings
	varying map[ir.Name]bool
	// divergent is set where the host cannot compute anything but arithmetic for
	// the threads, since not all may get there.
	divergent bool
	// inLoop has the names that the enclosing loops bind, and is nil outside loops.
	inLoop variance.Inside
	// sequential is set under a construct that the source wants sequential.
	sequential  bool
	allocations int
	// wideStms are the constructs and calls that made it wide.
	wideStms map[*ir.Stm]bool
}

func (f *flattener) surveyor(divergent bool, varying ...ir.Param) *surveyor {
	v := &surveyor{flattener: f, varying: map[ir.Name]bool{}, divergent: divergent, sequential: f.inSequence, wideStms: map[*ir.Stm]bool{}}
	v.mark(varying, true)
	return v
}

// survey looks at a statement in a nest that is being flattened.
func (f *flattener) survey(stm *ir.Stm) findings {
	return f.surveyBody(&ir.Body{Stms: []*ir.Stm{stm}})
}

func (f *flattener) surveyBody(body *ir.Body, varying ...ir.Param) findings {
	v := f.surveyor(true, varying...)
	v.body(body)
	return v.findings
}

// isPlain reports whether a statement, leaving aside those in its bodies, only
// computes scalars or views.
func (p *program) isPlain(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) {
	case *ir.Index:
		return true
	case *ir.Call:
		plain, known := p.plain[e.Fun]
		if !known {
			plain = !p.isRecursive(e.Fun) && p.isAllPlain(p.funs[e.Fun].Body)
			p.plain[e.Fun] = plain
		}
		return plain && !slices.ContainsFunc(stm.Results, isArray)
	default:
		return !ir.IsSOAC(e) && !slices.ContainsFunc(stm.Results, isArray)
	}
}

func (p *program) isAllPlain(n ir.Node) bool {
	return !ir.Any(n, func(stm *ir.Stm) bool { return !p.isPlain(stm) })
}

// isCheap reports whether a statement only computes, reads, checks and branches.
func (f *flattener) isCheap(stm *ir.Stm) bool {
	return !ir.Any(stm, func(inner *ir.Stm) bool {
		switch inner.Exp.(type) {
		case *ir.Index, *ir.Assert:
			return false
		case *ir.If:
			return slices.ContainsFunc(inner.Results, isArray)
		default:
			return !effects.IsArithmetic(inner.Exp) && (!effects.IsView(inner) || effects.MayAllocate(f.b, inner))
		}
	})
}

func (v *surveyor) differs(name ir.Name) bool { return v.varying[name] || v.varies(name) }

func (v *surveyor) anyDiffers(atoms ...ir.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ir.Atom) bool { return v.differs(a.Name) })
}

func (v *surveyor) shapeDiffers(p ir.Param) bool { return v.anyDiffers(p.Type.Shape...) }

func (v *surveyor) uses(stm *ir.Stm) (found bool) {
	w := ir.Walker{OnUse: func(name ir.Name) { found = found || v.differs(name) }, OnStm: func(*ir.Stm) bool { return !found }}
	w.Stm(stm)
	return found
}

// mark records that params differ if they do, and reports whether that is news.
func (v *surveyor) mark(params []ir.Param, differ bool) (news bool) {
	for _, p := range params {
		if differ && !v.varying[p.Name] {
			v.varying[p.Name], news = true, true
		}
	}
	return news
}

func (v *surveyor) body(body *ir.Body) {
	for _, stm := range body.Stms {
		v.statement(stm)
	}
}

func (v *surveyor) statement(stm *ir.Stm) {
	needsMemory := false
	switch e := stm.Exp.(type) {
	case *ir.If:
		v.branch(stm, e)
	case *ir.For, *ir.While:
		v.loop(stm)
	case *ir.Call:
		v.call(stm, e)
	case *ir.Sweep, *ir.Scatter:
		v.construct(stm)
		needsMemory = slices.ContainsFunc(stm.Results, isArray)
	case *ir.Update, *ir.FlatUpdate, *ir.OpenAcc:
		v.mark(stm.Results, true)
		v.ragged = v.ragged || v.shapeDiffers(stm.Results[0])
	default:
		needsMemory = effects.MayAllocate(v.b, stm)
		v.mark(stm.Results, v.divergent && !effects.IsArithmetic(e) && !effects.IsView(stm) || v.uses(stm))
	}
	if needsMemory {
		v.mark(stm.Results, true) // simplification has moved out the arrays that points can share
		v.allocations++
		v.ragged = v.ragged || slices.ContainsFunc(stm.Results, v.shapeDiffers)
	} else if ir.IsControl(stm.Exp) && slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return isArray(p) && !v.shapeDiffers(p) }) {
		v.allocations++
	}
}

// under surveys bodies that only some points may run.
func (v *surveyor) under(divergent bool, bodies ...*ir.Body) {
	outer := v.divergent
	v.divergent = outer || divergent
	for _, body := range bodies {
		v.body(body)
	}
	v.divergent = outer
}

func (v *surveyor) branch(stm *ir.Stm, e *ir.If) {
	divergent := v.divergent || v.anyDiffers(e.Cond)
	v.under(divergent, e.Then, e.Else)
	for i := range stm.Results {
		v.mark(stm.Results[i:i+1], divergent || v.anyDiffers(e.Then.Results[i], e.Else.Results[i]))
	}
}

func (v *surveyor) loop(stm *ir.Stm) {
	init, state, body := ir.LoopOf(stm.Exp)
	outer, before := v.inLoop, v.allocations
	if outer == nil && !stm.HasAttr(writesParts) {
		v.inLoop = variance.BoundIn(stm.Exp)
	}
	for i := range state {
		v.mark(state[i:i+1], v.anyDiffers(init[i]))
	}
	for news := true; news; {
		divergent := v.divergent
		if e, ok := stm.Exp.(*ir.For); ok {
			divergent = divergent || v.anyDiffers(e.Trips)
			v.mark([]ir.Param{e.Index}, divergent || stm.HasAttr(writesParts))
		} else {
			divergent = divergent || v.differs(state[stm.Exp.(*ir.While).Cond].Name)
		}
		v.mark(state, divergent)
		v.under(divergent, body)
		news = false
		for i := range state {
			news = v.mark(state[i:i+1], v.anyDiffers(body.Results[i])) || news
		}
	}
	for i, p := range state {
		v.mark(stm.Results[i:i+1], v.differs(p.Name))
	}
	v.inLoop = outer
	v.ragged = v.ragged || v.allocations > before && slices.ContainsFunc(state, v.shapeDiffers)
}

func (v *surveyor) construct(stm *ir.Stm) {
	axis, body := axisAndBody(stm.Exp)
	v.mark(stm.Results, v.divergent || v.uses(stm))
	outer := v.sequential
	v.sequential = outer || stm.HasAttr("sequential")
	if size := axis.Size; v.anyDiffers(size) && !stm.HasAttr("sequential_outer") && !v.inLoop[size.Name] && !v.isShort(size) {
		v.widen(stm)
	}
	v.sequential = v.sequential || stm.HasAttr("sequential_inner")
	v.mark([]ir.Param{axis.Index}, true)
	v.under(v.anyDiffers(axis.Size), body)
	for _, op := range operatorsOf(stm.Exp) {
		v.mark(slices.Concat(op.Left, op.Right), true)
		v.under(true, op.Body)
	}
	v.sequential = outer
}

func (v *surveyor) widen(stm *ir.Stm) {
	if !v.sequential {
		v.wide, v.wideStms[stm] = true, true
	}
}

func operatorsOf(e ir.Exp) (ops []*ir.Operator) {
	if sweep, ok := e.(*ir.Sweep); ok {
		return slices.Concat(sweep.Scans, sweep.Reduces)
	}
	for _, target := range e.(*ir.Scatter).Targets {
		if target.Combine != nil {
			ops = append(ops, target.Combine)
		}
	}
	return ops
}

func (v *surveyor) call(stm *ir.Stm, e *ir.Call) {
	if recursive := v.isRecursive(e.Fun); recursive || v.isPlain(stm) {
		v.ragged = v.ragged || recursive
		v.mark(stm.Results, recursive || v.divergent || v.uses(stm))
		return
	}
	fun := v.funs[e.Fun]
	found := v.summarise(instanceOf(fun, func(i int) bool { return v.anyDiffers(e.Args[i]) }))
	for i := range stm.Results {
		v.mark(stm.Results[i:i+1], found.varying[i] || stm.Results[i].Type.IsArray())
	}
	if found.allocates {
		v.allocations++
	}
	// A function that is kept one is wanted in a thread.
	if found.wide && v.inLoop == nil && !stm.HasAttr("noinline") && !fun.HasAttr("noinline") {
		v.widen(stm)
	}
	v.ragged = v.ragged || found.ragged
}

func (p *program) summarise(in instance) *summary {
	if p.summaries[in] == nil {
		fun := p.funs[in.fun]
		_, varying := split(in, fun.Params)
		v := p.flattenerFor(fun).surveyor(false, varying...)
		v.body(fun.Body)
		found := &summary{findings: v.findings, allocates: v.allocations > 0}
		for _, result := range fun.Body.Results {
			found.varying = append(found.varying, v.anyDiffers(result))
		}
		p.summaries[in] = found
	}
	return p.summaries[in]
}

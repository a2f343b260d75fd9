package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// replayLimit is the most statements that a value may cost for every kernel to
// compute it again, rather than read it from an array.
const replayLimit = 48

// plan is what the distribution of a body knows about its later statements.
type plan struct {
	free    [][]ir.Name
	lastUse map[ir.Name]int
	// lastConsumer is the index of the last statement that consumes anything.
	lastConsumer int
	// steering holds the names that the host needs, if it can have them: sizes,
	// trip counts and conditions, and what they are computed from.
	steering map[ir.Name]bool
}

func (f *flattener) plan(body *ir.Body, steering []ir.Atom) plan {
	p := plan{free: make([][]ir.Name, len(body.Stms)), lastUse: map[ir.Name]int{}, lastConsumer: -1, steering: map[ir.Name]bool{}}
	for i, stm := range body.Stms {
		p.free[i] = ir.Free(stm)
		for _, name := range p.free[i] {
			p.lastUse[name] = i
		}
		if f.holdsConsumption(stm) {
			p.lastConsumer = i
		}
	}
	steer := func(atoms ...ir.Atom) {
		for _, a := range atoms {
			p.steering[a.Name] = true
		}
	}
	steer(steering...)
	for _, result := range body.Results {
		p.lastUse[result.Name] = len(body.Stms)
	}
	var w ir.Walker
	w.OnType = func(t ir.Type) bool { steer(t.Shape...); return false }
	w.OnAxis = func(a ir.Axis) bool { steer(a.Size); return false }
	w.OnBody = func(inner *ir.Body) bool {
		for _, stm := range slices.Backward(inner.Stms) {
			w.Stm(stm)
			if slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return p.steering[r.Name] }) {
				for _, name := range ir.Free(stm) {
					p.steering[name] = true
				}
			} else if effects.MayAllocate(f.b, stm) || ir.IsSOAC(stm.Exp) {
				for _, cert := range stm.Certs {
					p.steering[cert] = true
				}
			}
			if ir.IsControl(stm.Exp) && holdsParallelism(f.b, stm) {
				steer(controls(stm.Exp)...)
			}
		}
		return false
	}
	w.Body(body)
	return p
}

// controls returns the atoms that decide which way a branch or loop goes.
func controls(e ir.Exp) []ir.Atom {
	switch e := e.(type) {
	case *ir.If:
		return []ir.Atom{e.Cond}
	case *ir.For:
		return append([]ir.Atom{e.Trips}, e.Init...)
	case *ir.While:
		return e.Init
	default:
		return nil
	}
}

func (p *program) holdsConsumption(stm *ir.Stm) bool { return ir.Any(stm, p.consumes) }

// distribute gives every name of a body a recipe, or hoists it. The last
// sequential statements stay pending, for the kernel that needs them. The host
// needs the steering values if they do not vary.
func (f *flattener) distribute(n nest, body *ir.Body, steering []ir.Atom) {
	if n.depth() == 0 {
		f.hostStms(body)
		return
	}
	if n.outerOnly || !holdsParallelism(f.b, body) {
		body = sequential.Updates(f.b, body, nil)
	}
	p := f.plan(body, steering)
	flushed := 0
	for i, stm := range body.Stms {
		f.noteReplicate(stm)
		consumedLater := i < p.lastConsumer
		steers := slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return p.steering[r.Name] })
		switch stm.Exp.(type) {
		case *ir.OpenAcc, *ir.CloseAcc:
			f.flush(n, body.Stms[flushed:i], p, flushed)
			f.openOrClose(n, stm, ir.AliasingOf(stm.Exp, nil).Consumed[0])
			flushed = i + 1
			continue
		default:
		}
		if !slices.ContainsFunc(p.free[i], f.varies) && f.hoist(n, stm, steers, consumedLater) || f.replay(stm, p.free[i], consumedLater) {
			continue
		}
		if !n.outerOnly && f.worthDistributing(n, stm) {
			f.flush(n, body.Stms[flushed:i], p, flushed)
			flushed = i
			if kernels, ok := f.attempt(func() []ir.Atom { f.parallel(n, stm); return nil }); ok {
				f.b.Splice(kernels)
				flushed++
				continue
			}
		}
		for _, result := range stm.Results {
			f.define(result.Name, recipe{stm: stm, pending: true, cost: 1, local: true})
		}
	}
}

// hoist runs a statement that does not vary on the host, if that is harmless or
// needed. Every point must get its own array to consume.
func (f *flattener) hoist(n nest, stm *ir.Stm, steers, consumedLater bool) bool {
	_, constant := stm.Exp.(*ir.ArrayConst)
	harmless := effects.IsArithmetic(stm.Exp) || effects.IsSafeView(stm) || constant && !consumedLater
	if !harmless && (!steers || consumedLater && !allScalars(stm.Results)) {
		return false
	}
	f.speculated = f.speculated || !harmless
	hoisted := *stm
	hoisted.Certs = slices.Concat(stm.Certs, f.hostCerts(n))
	f.host(&hoisted)
	return true
}

// replay lets every kernel run a cheap statement for itself. An element that
// the nest may overwrite must be read in its turn instead.
func (f *flattener) replay(stm *ir.Stm, free []ir.Name, consumedLater bool) bool {
	r := recipe{stm: stm}
	for _, name := range free {
		if operand := f.recipes[name]; operand != nil {
			r.cost += operand.cost
			r.local = r.local || operand.local && f.b.Lookup(name).Type.IsArray()
		}
	}
	r.cost = min(r.cost+1, replayLimit+1)
	_, reads := stm.Exp.(*ir.Index)
	_, asserts := stm.Exp.(*ir.Assert)
	cheap := effects.IsArithmetic(stm.Exp) || asserts || reads && (!r.local || !consumedLater)
	if !effects.IsView(stm) && (!cheap || r.cost > replayLimit) {
		return false
	}
	f.define(stm.Results[0].Name, r)
	return true
}

// worthDistributing reports whether stm should have kernels of its own.
func (f *flattener) worthDistributing(n nest, stm *ir.Stm) bool {
	switch e := stm.Exp.(type) {
	case *ir.Contribute: // whatever its operator holds
		return false
	case *ir.Scratch:
		return !isSmall(stm.Results[0].Type.Shape...) && !f.anyVaries(stm.Results[0].Type.Shape)
	case *ir.Update:
		if f.isExpanded(n, ir.Var(e.Array)) { // in a thread it would copy the row
			return !isSmall(stm.Results[0].Type.Shape...) && !f.anyVaries(f.b.TypeOf(e.Value).Shape)
		}
	case *ir.Sweep:
		if f.varies(e.Axis.Size.Name) {
			return false
		}
	case *ir.Scatter:
		if f.varies(e.Axis.Size.Name) {
			return false
		}
	case *ir.If, *ir.For:
		return !f.varies(controls(e)[0].Name) && holdsParallelism(f.b, stm)
	case *ir.While:
		return !f.varies(e.Init[e.Cond].Name) && holdsParallelism(f.b, stm)
	default:
	}
	return holdsParallelism(f.b, stm) && !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return f.anyVaries(p.Type.Shape) })
}

// flush runs the pending statements among stms, which start at index first of
// the plan, and expands the results that are still needed after them.
func (f *flattener) flush(n nest, stms []*ir.Stm, p plan, first int) {
	replayed := map[ir.Name]bool{}
	var live []ir.Param
	for i, stm := range slices.Backward(stms) {
		for _, result := range slices.Backward(stm.Results) {
			r := f.recipes[result.Name]
			switch {
			case r == nil || p.lastUse[result.Name] < first+len(stms) && !replayed[result.Name]:
			case r.pending:
				live = append(live, result)
			default:
				for _, name := range p.free[first+i] {
					replayed[name] = true
				}
			}
		}
	}
	slices.Reverse(live)
	for i, array := range f.segMap(n, &ir.Body{Results: ir.Atoms(live)}) {
		r := f.recipes[live[i].Name]
		r.stm, r.pending, r.array, r.depth = nil, false, array, n.depth()
	}
}

// parallel gives a statement kernels of its own, and binds its results.
func (f *flattener) parallel(n nest, stm *ir.Stm) {
	pos := f.b.Pos
	defer func() { f.b.Pos = pos }()
	f.b.Pos = stm.Pos
	n = n.after(stm.Certs)
	if stm.HasAttr("sequential_outer") && ir.IsSOAC(stm.Exp) {
		loop := ir.Copied(f.b, stm)
		f.bind(n, stm.Results, f.instead(n, func() []ir.Atom { sequential.Outer(f.b, loop); return ir.Atoms(loop.Results) }))
		return
	}
	switch e := stm.Exp.(type) {
	case *ir.Sweep:
		if ir.Contributes(e.Body) {
			f.contributingSweep(n, stm, e)
		} else {
			f.bind(n, stm.Results, f.sweep(n, stm, e))
		}
	case *ir.Scatter:
		f.bind(n, stm.Results, f.scatter(n, stm, e))
	case *ir.If:
		f.branch(n, stm, e)
	case *ir.For, *ir.While:
		f.loop(n, stm)
	default:
		f.bind(n, stm.Results, []ir.Atom{f.arrayOperation(n, stm)})
	}
}

// instead distributes the soacs-stage code that build emits in place of a
// statement, and expands its results.
func (f *flattener) instead(n nest, build func() []ir.Atom) []ir.Atom {
	body := f.b.Body(build)
	f.distribute(n, body, nil)
	return f.expand(n, body.Results)
}

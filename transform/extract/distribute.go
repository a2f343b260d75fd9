package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// regular is a nest whose points form a rectangle, for package distribute. A value is stored
// as an array with a dimension for each axis, and a statement that is split off adds its own.
type regular struct {
	*nestExtractor
	nest
}

// distribute gives every name of a body a recipe, or hoists it. The host needs the steering
// values if they do not vary.
func (f *nestExtractor) distribute(n nest, body *ir.Body, steering []ir.Atom) {
	if n.depth() == 0 {
		f.hostStms(body.Stms)
		return
	}
	if n.outerOnly || !f.holdsParallelism(body) {
		body = sequential.Updates(f.b, body, nil)
	}
	f.noteReplicates(body.Stms...)
	n.steering = f.steering(body, steering)
	f.Distribute(regular{f, n}, body)
}

// steering returns the names of a body that the host needs, if it can have them: these values,
// sizes, trip counts and conditions, and what they are computed from.
func (f *nestExtractor) steering(body *ir.Body, values []ir.Atom) map[ir.Name]bool {
	steering := map[ir.Name]bool{}
	steer := func(atoms ...ir.Atom) { list.Assign(steering, ir.NamesOf(atoms), true) }
	steer(values...)
	var w ir.Walker
	w.OnType = func(t ir.Type) bool { steer(t.Shape...); return false }
	w.OnAxis = func(a ir.Axis) bool { steer(a.Size); return false }
	w.OnBody = func(inner *ir.Body) bool {
		for _, stm := range slices.Backward(inner.Stms) {
			w.Stm(stm)
			if slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return steering[r.Name] }) {
				steer(ir.Vars(ir.Free(stm))...)
			} else if effects.MayAllocate(f.b, stm) || ir.IsSOAC(stm.Exp) {
				steer(ir.Vars(stm.Certs)...)
			}
			if ir.IsControl(stm.Exp) && f.holdsParallelism(stm) {
				steer(controls(stm.Exp)...)
			}
		}
		return false
	}
	w.Body(body)
	return steering
}

// controls returns the atoms that decide which way a branch or loop goes.
func controls(e ir.Exp) []ir.Atom {
	switch e := e.(type) { // partial
	case *ir.If:
		return []ir.Atom{e.Cond}
	case *ir.For:
		return append([]ir.Atom{e.Trips}, e.Init...)
	case *ir.While:
		return e.Init
	}
	return nil
}

// Hoist also takes what the host needs for steering, and then guards the version by the
// number of its points.
func (r regular) Hoist(stm *ir.Stm, harmless bool) bool {
	if !harmless && !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return r.nest.steering[p.Name] }) {
		return false
	}
	r.speculated = r.speculated || !harmless
	r.host(stm.After(r.hostCerts(r.nest)))
	return true
}

func (regular) ReplaysChecks() bool { return true }

func (r regular) Guards() []ir.Name { return r.guards(r.nest) }

func (r regular) NeedsKernels(stm *ir.Stm) bool {
	f, n := r.nestExtractor, r.nest
	if n.outerOnly {
		return false
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Contribute: // whatever its operator holds
		return false
	case *ir.OpenAcc, *ir.CloseAcc:
		return true
	case *ir.Scratch:
		return !regularity.IsSmall(stm.Results[0].Type.Shape...) && !f.AnyVaries(stm.Results[0].Type.Shape...)
	case *ir.Update:
		if f.AnyVaries(f.b.TypeOf(e.Value).Shape...) {
			return false
		}
	case *ir.Sweep, *ir.Scatter:
		if f.AnyVaries(ir.Sizes(ir.AxesOf(e))...) {
			return false
		}
	case *ir.If:
		return !f.Varies(e.Cond.Name) && (f.holdsParallelism(stm) || r.picksExpanded(e))
	case *ir.For:
		return !f.Varies(e.Trips.Name) && f.holdsParallelism(stm)
	case *ir.While:
		return !f.Varies(e.Init[e.Cond].Name) && f.holdsParallelism(stm)
	}
	return f.holdsParallelism(stm) && !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return f.AnyVaries(p.Type.Shape...) })
}

// picksExpanded reports whether a branch only chooses among arrays that have been expanded. The host then does so for nothing.
func (r regular) picksExpanded(e *ir.If) bool {
	isExpanded := func(a ir.Atom) bool { return r.b.TypeOf(a).IsArray() && r.isExpanded(r.nest, a) }
	return len(e.Then.Stms)+len(e.Else.Stms) == 0 && list.All(slices.Concat(e.Then.Results, e.Else.Results), isExpanded)
}

func (r regular) Split(stm *ir.Stm) bool {
	if ir.Is[*ir.OpenAcc](stm) || ir.Is[*ir.CloseAcc](stm) {
		r.openOrClose(r.nest, stm)
		return true
	}
	kernels, ok := r.attempt(func() []ir.Atom { r.parallel(r.nest, stm); return nil })
	if ok {
		r.b.Splice(kernels)
	}
	return ok
}

func (r regular) Store(values []ir.Param) {
	r.bind(r.nest, values, r.segMap(r.nest, &ir.Body{Results: ir.Atoms(values)}))
}

// parallel gives a statement kernels of its own, and binds its results.
func (f *nestExtractor) parallel(n nest, stm *ir.Stm) {
	defer f.b.Under(stm.Pos, f.b.Certs)()
	n = n.after(stm.Certs)
	if stm.HasAttr("sequential_outer") && ir.IsSOAC(stm.Exp) {
		loop := ir.Copied(f.b, stm)
		f.bind(n, stm.Results, f.instead(n, func() []ir.Atom { sequential.Outer(f.b, loop); return ir.Atoms(loop.Results) }))
		return
	}
	switch e := stm.Exp.(type) { // partial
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
func (f *nestExtractor) instead(n nest, build func() []ir.Atom) []ir.Atom {
	body := f.b.Body(build)
	f.distribute(n, body, nil)
	return f.expand(n, body.Results)
}

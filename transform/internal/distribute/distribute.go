package distribute

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Nest is the maps around a body, and knows how to run code at all of their points.
type Nest interface {
	// Hoist runs a statement that does not vary on the host, and reports whether it has. It
	// must if that is harmless, even where there are no points.
	Hoist(stm *ir.Stm, harmless bool) bool
	// ReplaysChecks reports whether each kernel makes the checks that it relies on. If not,
	// one kernel makes them, and their certificates are stored.
	ReplaysChecks() bool
	// Guards returns the varying certificates that all the nest's work must come after.
	Guards() []ir.Name
	// NeedsKernels reports whether a statement should be split off.
	NeedsKernels(stm *ir.Stm) bool
	// Split gives a statement kernels of its own and defines its results, or reports that it cannot.
	Split(stm *ir.Stm) bool
	// Store runs one kernel for these values, and defines each as a read of what that has written.
	Store(values []ir.Param)
}

// replayLimit is the most statements that a value may cost for every kernel to compute it
// again, rather than read it from an array.
const replayLimit = 48

// Distribute hoists each statement of a body, splits it off or gives it a recipe. Nothing is
// pending before. Afterwards the last statements may be, for the kernel that needs the results.
func (d *Distributor) Distribute(n Nest, body *ir.Body) { d.distribute(n, body, false) }

// Instead distributes code that stands for the statement which is being split off.
func (d *Distributor) Instead(n Nest, body *ir.Body) { d.distribute(n, body, d.consumedLater) }

// Pause lets another body be distributed in the middle of one, until resume is called.
func (d *Distributor) Pause() (resume func()) {
	consumedLater, restore := d.consumedLater, d.b.Under(d.b.Pos, d.b.Certs)
	return func() { d.consumedLater = consumedLater; restore() }
}

func (d *Distributor) distribute(n Nest, body *ir.Body, consumedAfter bool) {
	defer func(outer bool) { d.consumedLater = outer }(d.consumedLater)
	recipes, lastUse, lastConsumer := make([]*Recipe, len(body.Stms)), uses.Last(body), -1
	for i, stm := range body.Stms {
		recipes[i] = d.recipe(stm)
		if ir.Any(stm, func(inner *ir.Stm) bool { return len(ir.AliasingOf(inner.Exp, d.funs).Consumed) > 0 }) {
			lastConsumer = i
		}
	}
	// recent are the values that have been defined since the last flush.
	var recent []ir.Atom
	for i, stm := range body.Stms {
		r := recipes[i]
		d.consumedLater = consumedAfter || i < lastConsumer
		switch {
		case !slices.ContainsFunc(r.free, d.Varies) && d.hoist(n, stm):
		case d.replays(n, r):
			ir.Record(d.recipes, stm.Results, guarded(r, n.Guards()))
		default:
			split := n.NeedsKernels(stm)
			if split {
				d.Flush(n, slices.DeleteFunc(recent, func(a ir.Atom) bool { return lastUse[a.Name] < i })...)
				recent, split = nil, n.Split(stm)
			}
			if !split {
				r.pending, r.local, r.cost = true, true, 1
				ir.Record(d.recipes, stm.Results, guarded(r, n.Guards()))
			}
		}
		recent = append(recent, ir.Atoms(stm.Results)...)
	}
}

// hoist offers the nest a statement that does not vary. Every point must get its own array to consume.
func (d *Distributor) hoist(n Nest, stm *ir.Stm) bool {
	if effects.IsArithmetic(stm.Exp) || effects.IsSafeView(stm) {
		return n.Hoist(stm, true)
	}
	return (!ir.HasArray(stm.Results) || !d.consumedLater) && n.Hoist(stm, ir.Is[*ir.ArrayConst](stm))
}

// replays reports whether every kernel can run a statement for itself, and sets its cost. An
// element that the nest may overwrite must be read in its turn instead.
func (d *Distributor) replays(n Nest, r *Recipe) bool {
	stm := r.Stms[0]
	r.local = false
	for _, name := range r.free {
		if operand := d.recipes[name]; operand != nil {
			r.cost = min(r.cost+operand.cost, replayLimit+1)
			r.local = r.local || operand.local && d.b.Lookup(name).Type.IsArray()
		}
	}
	if len(stm.Results) != 1 || stm.Results[0].Type.Same(ir.Scalar(prim.Unit)) && !n.ReplaysChecks() {
		return false
	}
	if effects.Of(stm).Has(effects.Views) {
		return !effects.MayAllocate(d.b, stm) || !d.AnyVaries(stm.Results[0].Type.Shape...)
	}
	return r.cost <= replayLimit && (effects.IsArithmetic(stm.Exp) || ir.Is[*ir.Assert](stm) || effects.IsLoad(stm) && (!r.local || !d.consumedLater))
}

// guarded puts the statement of a recipe behind more certificates.
func guarded(r *Recipe, guards []ir.Name) *Recipe {
	if len(guards) > 0 {
		r.Stms, r.free = []*ir.Stm{r.Stms[0].After(guards)}, append(r.free, guards...)
	}
	return r
}

// Flush runs the pending code that these values need, after which they need none.
func (d *Distributor) Flush(n Nest, values ...ir.Atom) {
	var stored []ir.Param
	seen := map[ir.Name]bool{}
	var visit func(name ir.Name)
	visit = func(name ir.Name) {
		r := d.recipes[name]
		if r == nil || seen[name] {
			return
		}
		if seen[name] = true; r.pending {
			stored = append(stored, d.b.Lookup(name))
			return
		}
		for _, operand := range r.free {
			visit(operand)
		}
	}
	for _, value := range values {
		visit(value.Name)
	}
	if len(stored) > 0 {
		n.Store(stored)
	}
}

// Attribute returns the attribute of stm that steers flattening in one of these
// ways, as a reason, or else nothing.
func Attribute(stm *ir.Stm, ways ...string) string {
	for _, way := range ways {
		if stm.HasAttr("flattening("+way+")") || stm.HasAttr("incremental_flattening("+way+")") {
			return "the attribute " + way + " rules it out"
		}
	}
	return ""
}

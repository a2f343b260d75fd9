package flatten

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

const flattened = "is flattened into segmented operations"

// versions emits a construct that is in no nest: as it is, with a Fold, flattened, or
// both as it is and flattened.
func (f *flattener) versions(stm *ir.Stm) {
	if slices.ContainsFunc(ir.ParallelOf(stm.Exp).Operators(), f.isUnfit) {
		f.apartOnHost(stm)
		return
	}
	axis, body := ir.AxisAndBody(stm.Exp)
	survey := f.survey()
	survey.InThread, survey.Sequential = false, wantsSequence(stm)
	switch found := survey.Of(body, axis.Index); {
	case found.Ragged():
		f.note(stm, flattened+": "+found.Obstacle.String())
		f.outermost(stm)
	case len(found.Wide) == 0:
		f.b.Emit(stm)
	case slices.ContainsFunc(slices.Collect(maps.Keys(found.Wide)), f.callees.IsLarge):
		f.note(stm, flattened+": it calls a function that is too large to inline")
		f.outermost(stm)
	case distribute.Attribute(stm, "no_outer", "only_inner") != "":
		f.note(stm, flattened+": the width of an inner operation differs between points")
		f.outermost(stm)
	case !f.byFold(stm, found.Wide):
		f.byWidths(stm, found.Wide)
	}
}

// apartOnHost takes apart a construct that is in no nest.
func (f *flattener) apartOnHost(stm *ir.Stm) {
	f.changed = true
	f.onHostInstead(func() { f.apart(stm) })
}

// wantsSequence reports whether a construct's attributes leave its irregular parts to threads.
func wantsSequence(stm *ir.Stm) bool {
	return stm.HasAttr("sequential_inner") || distribute.Attribute(stm, "sequentialise_nonuniform", "only_intra") != ""
}

// byWidths emits a nest whose only irregularity is in the widths of some
// constructs. It is flattened unless those turn out short or even.
func (f *flattener) byWidths(stm *ir.Stm, wide map[*ir.Stm]bool) {
	b := f.b
	p := &probe{flattener: f, wide: wide, hidden: map[ir.Name]bool{}}
	measuring := ir.Copied(b, b.Body(func() []ir.Atom { return p.construct(stm) }))
	if p.blind {
		f.note(stm, flattened+": the width of an inner operation differs between points")
		f.outermost(stm)
		return
	}
	f.note(stm, flattened+", unless its inner widths turn out short or even")
	// Threads that all take about as long as the longest would number total/widest.
	evenness := func() ir.Atom {
		measured := b.Splice(measuring)
		widest, total := measured[0], measured[1]
		return b.Apply(prim.Select, b.Apply(prim.Le, widest, ir.Int(f.piece)), ir.Int(plenty), b.Apply(prim.Quot, total, widest))
	}
	var threads ir.Atom
	if bound, ok := f.boundOfAll(stm, p.widths); ok {
		threads = f.b.IfOne(b.Apply(prim.Le, bound, ir.Int(f.piece)), func() ir.Atom { return ir.Int(plenty) }, evenness)
	} else {
		threads = evenness()
	}
	flat := stm.Binding(f.fresh(stm.Results), stm.Exp)
	b.Bind(stm.Results, &ir.If{
		Cond: f.threshold("even", threads),
		Then: f.bodyOf(stm),
		Else: b.Body(func() []ir.Atom { f.outermost(flat); return ir.Atoms(flat.Results) }),
	})
}

// bodyOf returns a body that yields the results of a copy of stm.
func (f *flattener) bodyOf(stm *ir.Stm) *ir.Body {
	stm = ir.Copied(f.b, stm)
	return &ir.Body{Stms: []*ir.Stm{stm}, Results: ir.Atoms(stm.Results)}
}

// plenty is parallelism that passes every threshold but the one that rules a version out.
const plenty = 1 << 62

// threshold emits whether the less parallel version has enough parallelism.
func (f *flattener) threshold(kind string, parallelism ir.Atom) ir.Atom {
	f.thresholds++
	return f.b.Let("", flag, &ir.Threshold{Name: fmt.Sprintf("%s.%s_%d", f.name, kind, f.thresholds), Version: ir.Outer, Role: kind, Parallelism: parallelism})
}

// boundOfAll emits a bound on the widths in a nest that takes no kernel to find.
func (f *flattener) boundOfAll(stm *ir.Stm, widths []ir.Atom) (ir.Atom, bool) {
	inside, most := variance.BoundIn(stm), ir.Int(0)
	for _, width := range widths {
		bound, ok := f.facts().Estimate(width, func(name ir.Name) bool { return !inside[name] && f.b.Lookup(name).Type.Same(i64) })
		if !ok {
			return most, false
		}
		most = f.b.Apply(prim.Max, most, f.b.Poly(bound))
	}
	return most, true
}

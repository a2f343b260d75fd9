package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

// mapNest extracts a map inside n, in every version that is of use, and returns
// fresh arrays of the body's results. The attributes are those of stm.
func (f *nestExtractor) mapNest(n nest, stm *ir.Stm, axis ir.Axis, body *ir.Body) []ir.Atom {
	for _, value := range body.Results {
		n = f.checked(n, f.b.TypeOf(value).Shape...)
	}
	n = f.within(n, axis)
	results := f.arraysFor(n, body.Results)
	for _, p := range results {
		f.demandRegular(p.Type.Shape...)
	}
	if f.spoilt() {
		return ir.Atoms(results)
	}
	if chosen := f.versions(n, stm, body, results); chosen != nil {
		return f.b.Splice(chosen)
	}
	f.refuse(f.refused)
	return ir.Atoms(results)
}

// versions returns the code that picks one: outer if the nest fills the device,
// else intra-group if that fits and is wide enough, else flat.
func (f *nestExtractor) versions(n nest, stm *ir.Stm, body *ir.Body, results []ir.Param) *ir.Body {
	threads := n
	threads.outerOnly = true
	// try builds a version, unless there is a reason not to.
	try := func(name, reason string, n nest, finish func([]ir.Atom) []ir.Atom) (version *ir.Body) {
		if reason == "" {
			version = f.version(n, body, results, finish)
			reason = f.refused
		}
		if version == nil {
			f.note(stm, "has no "+name+" version: "+reason)
		}
		return version
	}
	outer := func(reason string) *ir.Body {
		return try("outer", reason, threads, func(values []ir.Atom) []ir.Atom { return f.expandFresh(threads, values) })
	}
	intra := func(reason string, otherwise *ir.Body) *ir.Body {
		if !f.ctx.Enabled(Intra) || f.inGroup {
			reason = "such versions are disabled"
		} else if ir.Contributes(body) || ir.Any(body, ir.Is[*ir.OpenAcc]) {
			reason = "it writes to an accumulator"
		} else if otherwise != nil && countUpdates(body) > mostUpdatesInGroup {
			reason = "it is mostly a series of updates, which one thread would make"
		}
		return try("intra-group", reason, threads, func(values []ir.Atom) []ir.Atom { return f.intraGroup(threads, values, otherwise) })
	}
	var forced *ir.Body
	if distribute.Attribute(stm, "only_intra") != "" {
		forced = intra("", nil)
	} else if stm.HasAttr("sequential_inner") {
		forced = outer("")
	}
	if forced != nil {
		f.note(stm, "has only the version that its attribute asks for")
		return forced
	}
	widened := f.widened
	flat := try("flat", "", n, func(values []ir.Atom) []ir.Atom { return f.expandFresh(n, values) })
	switch {
	case flat == nil:
		return outer("")
	case f.widened == widened:
		if f.holdsParallelism(body) {
			f.note(stm, "has only an outer version: its inner parallelism differs between points, or is in a branch or loop that does")
		} else if f.ctx.Explaining() && ir.Any(body, isShortOperation) {
			f.note(stm, fmt.Sprintf("has only an outer version: its inner operations have a constant length of at most %d, which a thread loops over", regularity.SequentialLimit))
		}
		return flat
	case f.inGroup || isPerfect(f.b, body):
		return flat
	}
	inner := cmp.Or(intra(distribute.Attribute(stm, "no_intra", "only_inner"), flat), flat)
	if outer := outer(distribute.Attribute(stm, "no_outer", "only_inner")); outer != nil {
		return f.b.Body(func() []ir.Atom { return f.choose(f.enough(ir.Outer, f.points(n)), outer, inner) })
	}
	return inner
}

func isShortOperation(stm *ir.Stm) bool {
	return ir.IsSOAC(stm.Exp) && regularity.IsSmall(ir.Sizes(ir.AxesOf(stm.Exp))...)
}

// mostUpdatesInGroup bounds the updates in the source of an intra-group version. Its other threads
// wait for them, and lavapipe takes quadratic time to build so many accesses to shared memory.
const mostUpdatesInGroup = 64

func countUpdates(body *ir.Body) (count int) {
	ir.Each(body, func(stm *ir.Stm) {
		if ir.Is[*ir.Update](stm) {
			count++
		}
	})
	return count
}

func (f *nestExtractor) enough(version ir.Version, parallelism ir.Atom) ir.Atom {
	return f.b.Let("", ir.Scalar(prim.Bool), &ir.Threshold{Name: f.thresholdName(version), Version: version, Parallelism: parallelism})
}

// choose emits a branch between two bodies whose results have the same types.
func (f *nestExtractor) choose(cond ir.Atom, then, otherwise *ir.Body) []ir.Atom {
	return f.b.LetAll(f.b.Like(then.Results), &ir.If{Cond: cond, Then: then, Else: otherwise})
}

func (f *nestExtractor) points(n nest) ir.Atom { return f.b.Poly(ir.Product(n.sizes()...)) }

// version distributes n over a copy of body, and leaves its results to finish.
// It returns nil if that is irregular.
func (f *nestExtractor) version(n nest, body *ir.Body, results []ir.Param, finish func([]ir.Atom) []ir.Atom) *ir.Body {
	before := f.speculated
	defer func() { f.speculated = before }()
	f.speculated = false
	body = ir.Copied(f.b, body)
	kernels, regular := f.attempt(func() []ir.Atom {
		f.distribute(n, body, nil)
		return finish(body.Results)
	})
	switch {
	case !regular:
		return nil
	case !f.speculated:
		return kernels
	}
	return f.b.Body(func() []ir.Atom {
		empty := f.b.Body(func() (arrays []ir.Atom) {
			for _, p := range results {
				array := f.b.Param(p.Hint, p.Type)
				f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: &ir.Scratch{}, Results: []ir.Param{array}, Pos: f.b.Pos})
				arrays = append(arrays, array.Atom())
			}
			return arrays
		})
		return f.choose(f.b.Apply(prim.Lt, ir.Int(0), f.points(n)), kernels, empty)
	})
}

// isPerfect reports whether all the work of a body is in at most one inner map,
// so that flattening it costs nothing.
func isPerfect(b *ir.Builder, body *ir.Body) bool {
	work := slices.DeleteFunc(slices.Clone(body.Stms), func(stm *ir.Stm) bool {
		return effects.IsView(stm) || effects.Of(stm).Only(effects.Straight&^effects.Branches)
	})
	if len(work) != 1 {
		return len(work) == 0
	}
	if sweep, ok := work[0].Exp.(*ir.Sweep); ok && len(sweep.Scans)+len(sweep.Reduces) > 0 {
		return false
	}
	return regularity.IsParallel(b, work[0])
}

package extract

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

func flattening(stm *ir.Stm, how string) bool {
	return stm.HasAttr("flattening("+how+")") || stm.HasAttr("incremental_flattening("+how+")")
}

// mapNest extracts a map inside n, in every version that is of use, and returns
// fresh arrays of the body's results. The attributes are those of stm.
func (f *flattener) mapNest(n nest, stm *ir.Stm, axis ir.Axis, body *ir.Body) []ir.Atom {
	n = f.within(n, axis)
	results := f.arraysFor(n, body.Results)
	for _, p := range results {
		f.demandRegular(p.Type.Shape...)
	}
	if f.irregular {
		return ir.Atoms(results)
	}
	var flat, outer *ir.Body
	widened := f.widened
	if !stm.HasAttr("sequential_inner") {
		flat = f.version(n, body, results)
	}
	onlyFlat := f.widened == widened || isPerfect(f.b, body) || flattening(stm, "no_outer") || flattening(stm, "only_inner")
	if flat == nil || !onlyFlat {
		n.outerOnly = true
		outer = f.version(n, body, results)
	}
	if flat == nil && outer == nil && stm.HasAttr("sequential_inner") {
		n.outerOnly = false
		flat = f.version(n, body, results)
	}
	switch {
	case flat != nil && outer != nil:
		enough := f.b.Let("", ir.Scalar(prim.Bool), &ir.Threshold{Name: f.thresholdName(), Version: ir.Outer, Parallelism: f.points(n)})
		f.b.Bind(results, &ir.If{Cond: enough, Then: outer, Else: flat})
		return ir.Atoms(results)
	case flat != nil:
		return sequential.Splice(f.b, flat)
	case outer != nil:
		return sequential.Splice(f.b, outer)
	default:
		f.irregular = true
		return ir.Atoms(results)
	}
}

func (f *flattener) points(n nest) ir.Atom { return f.b.Poly(ir.Product(n.sizes()...)) }

// version distributes n over a copy of body, or returns nil if that is irregular.
func (f *flattener) version(n nest, body *ir.Body, results []ir.Param) *ir.Body {
	before := f.speculated
	defer func() { f.speculated = before }()
	f.speculated = false
	body = renamed(f.b, body)
	kernels, regular := f.attempt(func() []ir.Atom {
		f.distribute(n, body, nil)
		return f.expandFresh(n, body.Results)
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
				arrays = append(arrays, f.b.Let(p.Hint, p.Type, &ir.Scratch{}))
			}
			return arrays
		})
		guarded := sequential.Like(f.b, ir.Atoms(results))
		f.b.Bind(guarded, &ir.If{Cond: f.b.Apply(prim.Lt, ir.Int(0), f.points(n)), Then: kernels, Else: empty})
		return ir.Atoms(guarded)
	})
}

// isPerfect reports whether all the work of a body is in at most one inner map,
// so that flattening it costs nothing.
func isPerfect(b *ir.Builder, body *ir.Body) bool {
	work := slices.DeleteFunc(slices.Clone(body.Stms), func(stm *ir.Stm) bool {
		switch stm.Exp.(type) {
		case *ir.Index, *ir.Assert:
			return true
		default:
			return isArithmetic(stm.Exp) || isView(stm)
		}
	})
	if len(work) != 1 {
		return len(work) == 0
	}
	if sweep, ok := work[0].Exp.(*ir.Sweep); ok && len(sweep.Scans)+len(sweep.Reduces) > 0 {
		return false
	}
	return isParallel(b, work[0])
}

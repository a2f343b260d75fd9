package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// scratchSizes has the sizes of the scratch of the reductions and histograms
// inside groups. The host computes them before it asks how much shared memory a
// kernel needs, so that they count.
type scratchSizes struct {
	// pending holds, by name, the group kernels whose sizes are not yet computed.
	pending map[string]*ir.SegMap
	of      map[ir.Exp]ir.Atom
}

// sizeScratch emits the sizes for a group kernel, if stm is the first to need them.
func (a *allocator) sizeScratch(stm *ir.Stm) *ir.Stm {
	switch e := stm.Exp.(type) { // partial
	case *ir.SharedNeed:
		if sizes := a.emitScratchSizes(e.Kernel); len(sizes) > 0 {
			return stm.With(&ir.SharedNeed{Kernel: e.Kernel, Sizes: slices.Concat(e.Sizes, sizes)})
		}
	case *ir.SegMap:
		if e.Group != nil {
			a.emitScratchSizes(e.Group.Name)
		}
	}
	return stm
}

func (a *allocator) emitScratchSizes(name string) (sizes []ir.Atom) {
	kernel := a.scratch.pending[name]
	if kernel == nil {
		return nil
	}
	delete(a.scratch.pending, name)
	return a.emitScratchSizesIn(kernel, kernel.Group.Size)
}

func (a *allocator) emitScratchSizesIn(kernel ir.Exp, threads ir.Atom) (sizes []ir.Atom) {
	b := a.b
	half := func(n ir.Atom) ir.Atom { return b.Apply(prim.Shr, n, ir.Int(1)) }
	set := func(e ir.Exp, least int64, size ir.Atom) {
		a.scratch.of[e] = b.Apply(prim.Max, ir.Int(least), b.Apply(prim.Min, size, half(threads)))
		sizes = append(sizes, a.scratch.of[e])
	}
	b.DeclareAll(kernel)
	inside := variance.BoundIn(kernel)
	w := ir.Walker{
		OnSegReduce: func(e *ir.SegReduce) bool {
			if points := ir.Sizes(e.Space); inside.Varies(ir.Type{Shape: points}) {
				set(e, 0, threads)
			} else {
				set(e, 0, half(b.Poly(ir.Product(points...))))
			}
			return false
		},
		OnSegHist: func(e *ir.SegHist) bool {
			// A lock for each bin and one to spare, unless atomics will do.
			locks, atomic := ir.PolyConst(1), true
			for _, target := range e.Targets {
				t := b.Lookup(target.Dests[0]).Type
				atomic = atomic && len(target.Dests) == 1 && (t.Elem == prim.I32 || t.Elem == prim.U32)
				locks = locks.Add(ir.Product(t.Shape...))
			}
			switch {
			case atomic:
			case slices.ContainsFunc(ir.Free(locks), inside.Has):
				set(e, 2, threads)
			default:
				set(e, 2, b.Poly(locks))
			}
			return false
		},
	}
	w.Exp(kernel)
	return sizes
}

// withScratch allocates the scratch of a reduction or histogram that needs some.
func (a *allocator) withScratch(stm *ir.Stm) *ir.Stm {
	size, needed := a.scratch.of[stm.Exp]
	if !needed {
		return stm
	}
	vector := func(hint string, elem prim.Type) ir.Name {
		p := a.b.Param(hint, ir.ArrayOf(ir.Scalar(elem), size))
		a.b.Bind([]ir.Param{at(p, a.fresh(p, nil))}, &ir.Scratch{})
		return p.Name
	}
	if e, ok := stm.Exp.(*ir.SegHist); ok {
		hist := *e
		hist.Scratch = []ir.Name{vector("locks", prim.I32)}
		return stm.With(&hist)
	}
	reduce := *stm.Exp.(*ir.SegReduce)
	for _, op := range reduce.Ops {
		for _, operand := range op.Left {
			reduce.Scratch = append(reduce.Scratch, vector("partials", operand.Type.Elem))
		}
	}
	return stm.With(&reduce)
}

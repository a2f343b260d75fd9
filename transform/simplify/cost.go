package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// effectSet is the set of things that a statement does beyond scalar arithmetic.
type effectSet uint8

const (
	// mayFail covers all that must not happen where the program would not do it:
	// assertions, unchecked reads, arrays that may be too large, and endless loops.
	mayFail effectSet = 1 << iota
	reads
	builds // an array or a view
	loops  // or calls
	spawns // parallel work
	traces
	pinned // to the thread that runs it
)

// costFinder sums the costs of a statement and all within it.
type costFinder struct {
	*hoister
	walker ir.Walker
	total  effectSet
}

func (f *costFinder) init(h *hoister) {
	f.hoister = h
	f.walker.OnStm = func(stm *ir.Stm) bool {
		f.total |= f.own(stm)
		if !hasBodies(stm.Exp) {
			return false
		}
		p, _ := asParallel(stm.Exp)
		for _, axis := range p.space {
			f.at(axis.Size.Name).counted++
			defer func() { f.at(axis.Size.Name).counted-- }()
		}
		f.walker.Exp(stm.Exp)
		return false
	}
}

func (f *costFinder) of(stm *ir.Stm) effectSet {
	f.total = 0
	f.walker.Stm(stm)
	return f.total
}

func (f *costFinder) own(stm *ir.Stm) (c effectSet) {
	if slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.IsArray() }) {
		c = builds
	}
	switch e := stm.Exp.(type) {
	case *ir.Identity, *ir.Opaque, *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Tunable, *ir.Threshold, *ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed, *ir.If,
		*ir.Rearrange, *ir.Manifest, *ir.ArrayLit, *ir.ArrayConst, *ir.Concat:
	case *ir.Trace:
		c |= traces
	case *ir.Contribute, *ir.OpenAcc, *ir.CloseAcc, *ir.Receipt:
		c |= pinned | mayFail
	case *ir.Index:
		if c |= reads; !f.inBounds(e) {
			c |= mayFail
		}
	case *ir.Assert, *ir.Update, *ir.FlatIndex, *ir.FlatUpdate, *ir.Reshape, *ir.Alloc, *ir.Obtainable, *ir.LayoutOf, *ir.Arena, *ir.Carve:
		c |= mayFail
	case *ir.Iota, *ir.Replicate, *ir.Scratch:
		c |= f.sizeRisk(stm)
	case *ir.For, *ir.While, *ir.Fold:
		c |= loops | mayFail
	case *ir.Call:
		c |= loops | mayFail
		if slices.ContainsFunc(f.funs[e.Fun].Params, func(p ir.Param) bool { return p.Type.IsArray() }) {
			c |= reads
		}
		if f.funs[e.Fun].HasAttr(ir.ThreadFunction) {
			c |= pinned
		}
	case *ir.Sweep:
		if c |= spawns | f.sizeRisk(stm); ir.OperandCount(e.Reduces) == len(stm.Results) && !f.canSpeculate(e.Axis.Size) {
			c |= mayFail
		}
	case *ir.Derivative, *ir.CustomAdjoint, *ir.Scatter, *ir.SegMap, *ir.SegReduce, *ir.SegScan, *ir.SegScatter, *ir.SegHist:
		c |= spawns | mayFail
	}
	return c
}

func (f *costFinder) sizeRisk(stm *ir.Stm) effectSet {
	for _, result := range stm.Results {
		if !f.canSpeculate(result.Type.Shape...) {
			return mayFail
		}
	}
	return 0
}

// inBounds reports whether a read is safe by its form alone. That it has no
// certificate shows nothing: its check may have followed from a branch around it.
func (f *costFinder) inBounds(e *ir.Index) bool {
	shape := f.typeOf(ir.Var(e.Array)).Shape
	for dim, d := range e.Slice {
		i, isConstant := d.Start.Int()
		size, isFixedSize := shape[dim].Int()
		counts := d.Start.Name > 0 && f.at(d.Start.Name).limit == shape[dim]
		if !d.Fixed || !counts && (!isConstant || !isFixedSize || i < 0 || i >= size) {
			return false
		}
	}
	return true
}

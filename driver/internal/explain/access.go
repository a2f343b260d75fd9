package explain

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
)

const (
	// cachedBytes is the size of a table that can be read in any order at little cost.
	cachedBytes    = 256 << 10
	cacheLineBytes = 64
)

// suspectFarReads looks for reads whose addresses lie far apart for neighbouring threads.
func (s *site) suspectFarReads() {
	if isProduct(s.stm) {
		return
	}
	inside := variance.BoundIn(s.stm)
	table := variance.New(inside.Has, s.clock.Definitions)
	var strided, gathered farReads
	eachWithin(s.stm, nil, func(stm *ir.Stm, around []*ir.Stm) {
		read, isRead := stm.Exp.(*ir.Index)
		if !isRead || !effects.IsLoad(stm) || inside[read.Array] {
			return
		}
		address, axes := s.binders[read.Array].Home.Slice(read.Slice).Offset, neighbouringAxes(around)
		isNear := func(axis ir.Name) bool {
			stride, known := table.StrideOfPoly(address, axis)
			return known && cost.IsShortStride(stride)
		}
		if len(axes) == 0 || slices.ContainsFunc(axes, isNear) {
			return
		}
		starts, array := ir.Starts(read.Slice), s.binders[read.Array]
		dim := slices.IndexFunc(starts, func(index ir.Atom) bool {
			step, known := table.Stride(index, axes[0])
			return known && step != 0
		})
		if slices.ContainsFunc(starts, func(index ir.Atom) bool { return s.isLoaded(index, table, axes[0], maxDepth) }) {
			gathered.add(stm, cost.Bytes(array.Type))
		} else if dim >= 0 {
			strided.add(stm, array.Home.Strides[dim].Mul(cost.Bytes(ir.Scalar(array.Type.Elem))))
		}
	})
	s.suspectReads(strided, cacheLineBytes, "Neighbouring threads of the kernel %s read elements of %s that lie %s apart.",
		"Store the array transposed, or swap the two `map`s, so that the innermost one runs along its rows.")
	s.suspectReads(gathered, cachedBytes, "The kernel %s reads %s (%s) at indices that come from the data.",
		"Sort or renumber the indices, so that neighbours read near each other; or use a narrower element type.")
}

// farReads are those of one kind in a kernel, and how many bytes the first of them spans.
type farReads struct {
	reads []*ir.Stm
	span  ir.Poly
}

func (f *farReads) add(read *ir.Stm, span ir.Poly) {
	if cost.AtMost(span, cacheLineBytes-1) {
		return
	}
	if f.reads = append(f.reads, read); len(f.reads) == 1 {
		f.span = span
	}
}

// neighbouringAxes returns the indices in which neighbouring threads may differ. A reduction
// puts them along its rows or across them, whichever suits it.
func neighbouringAxes(around []*ir.Stm) (axes []ir.Name) {
	for _, stm := range slices.Backward(around) {
		space := slices.DeleteFunc(slices.Clone(ir.SpaceOf(stm.Exp)), func(axis ir.Axis) bool { return axis.Size.Is(1) })
		if last := len(space) - 1; last >= 0 && !ir.IsGroupKernel(stm.Exp) {
			if axes = append(axes, space[last].Index.Name); last > 0 && ir.Is[*ir.SegReduce](stm) {
				axes = append(axes, space[last-1].Index.Name)
			}
			break
		}
	}
	return axes
}

// isLoaded reports whether an index is computed from an element that differs along an axis.
func (g *glossary) isLoaded(index ir.Atom, table *variance.Table, axis ir.Name, depth int) bool {
	stm := g.definitions[index.Name]
	if stm == nil || depth == 0 || !table.Varies(index, axis) {
		return false
	}
	return effects.IsLoad(stm) || slices.ContainsFunc(operands(stm.Exp), func(a ir.Atom) bool { return g.isLoaded(a, table, axis, depth-1) })
}

func (s *site) suspectReads(f farReads, harmfulBytes float64, cause, advice string) {
	if len(f.reads) == 0 {
		return
	}
	array := s.spoken(s.binders[f.reads[0].Exp.(*ir.Index).Array], "an array")
	part, span := s.partOf(f.reads), s.count(f.span)
	s.suspect(func() Finding {
		if span.most < harmfulBytes {
			return Finding{}
		}
		return s.finding(f.reads[0].Pos, s.claim(part()), "uncoalesced reads", fmt.Sprintf(cause, s.name(), array, sayBytes(span.most)), advice)
	})
}

package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The host's kernels are fastest on row-major arrays, so its branches and loops copy an array that
// they have just made into that order. One that they only transpose or reverse is not paid for,
// and goes with its strides.

func (a *allocator) isRowMajor(array ir.Atom) bool {
	unit, even := lmad.Step(a.b.TypeOf(array).Shape, a.home(array).Strides)
	return even && unit.Same(ir.PolyConst(1))
}

// needsStrides reports whether an array that an arm yields is neither row-major nor made in the
// arm. The last name from before the branch is newest.
func (a *allocator) needsStrides(array ir.Atom, newest ir.Name) bool {
	block := a.home(array).Block
	return !a.isRowMajor(array) && (block <= newest || a.stridedBlocks[block])
}

// stridedState reports which state variables of a loop may come, without being made anew, from an
// array that is not row-major or through a view that is not.
func (a *allocator) stridedState(loop *ir.Stm) []bool {
	// users leads from an array to those that may be in its memory.
	users, isBound := map[ir.Name][]ir.Name{}, map[ir.Name]bool{}
	var reordering []ir.Name
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
			if isBound[to.Name] = true; to.IsArray() {
				users[from.Name] = append(users[from.Name], to.Name)
			}
		})
		for i, p := range stm.Results {
			if !p.IsArray() {
				continue
			}
			if isBound[p.Name] = true; reorders(stm.Exp) {
				reordering = append(reordering, p.Name)
			}
			if source := ir.SourceOf(stm.Exp, i); source != 0 {
				users[source] = append(users[source], p.Name)
			}
		}
		return ir.IsControl(stm.Exp) || ir.ArmsOf(stm.Exp) != nil
	}}
	w.Stm(loop)
	var outside, scattered []ir.Name
	for array := range users {
		if !isBound[array] {
			outside = append(outside, array)
			if !a.isRowMajor(ir.Var(array)) {
				scattered = append(scattered, array)
			}
		}
	}
	unpaid := reachable(users, outside)
	strided := reachable(users, append(scattered, slices.DeleteFunc(reordering, func(view ir.Name) bool { return !unpaid[view] })...))
	_, state, body := ir.LoopOf(loop.Exp)
	needed := make([]bool, len(state))
	for i, next := range body.Results {
		needed[i] = strided[next.Name]
	}
	return needed
}

// reorders reports whether a view of a row-major array may be no such array.
func reorders(e ir.Exp) bool {
	switch e := e.(type) { // partial
	case *ir.Index:
		return !ir.IsContiguous(e.Slice)
	case *ir.Rearrange, *ir.FlatIndex:
		return true
	default:
		return false
	}
}

func reachable(edges map[ir.Name][]ir.Name, from []ir.Name) map[ir.Name]bool {
	reached := map[ir.Name]bool{}
	for ; len(from) > 0; from = from[1:] {
		if !reached[from[0]] {
			reached[from[0]], from = true, append(from, edges[from[0]]...)
		}
	}
	return reached
}

// asRowMajor returns the place that an array has if its strides turn out to be row-major, and whether they do.
func (a *allocator) asRowMajor(array ir.Atom) (exact *ir.Place, is ir.Atom) {
	p := a.b.Lookup(array.Name)
	exact, is = ir.RowMajor(p.Home.Block, p.Type.Shape), ir.Bool(true)
	exact.Offset = p.Home.Offset
	for dim, stride := range exact.Strides {
		is = a.b.Apply(prim.And, is, a.b.Apply(prim.Eq, a.layoutOf(array, dim), a.b.Poly(stride)))
	}
	return exact, is
}

// rowMajorUnlessItIs copies an array whose strides were passed, unless they turn out to be row-major.
func (a *allocator) rowMajorUnlessItIs(array ir.Atom) ir.Atom {
	p := a.b.Lookup(array.Name)
	exact, is := a.asRowMajor(array)
	results := a.b.LetAll(a.receive(a.b.Param(p.Hint, p.Type), contiguous), &ir.If{
		Cond: is,
		Then: a.b.Body(func() []ir.Atom { return a.send(a.another(array, exact, &ir.Reshape{Array: array.Name}), contiguous) }),
		Else: a.b.Body(func() []ir.Atom { return a.send(a.copyOf(array), contiguous) }),
	})
	return results[len(results)-1]
}

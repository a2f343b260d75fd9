package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// A kernel's loop that makes each state from scattered elements of the last, as a
// stencil does, cannot build it in place. So in device memory it has two buffers, builds the
// next state in the spare one, and exchanges their places rather than copying.
//
// A thread passes both places on. A OneGroup's buffers are the halves of one block, so an offset will do.

// builtInSpare returns the array of a loop's body that becomes the next value of state
// variable i, if that is better built in a spare buffer, and else zero.
func (a *allocator) builtInSpare(state []ir.Param, body *ir.Body, i int) ir.Name {
	t := state[i].Type
	if a.spaceFor(t) != ir.Device {
		return 0
	}
	root := a.origins.Of(body.Results[i].Name)
	for other, result := range body.Results {
		if other != i && a.origins.Of(result.Name) == root {
			return 0
		}
	}
	needsBoth := func(at int) bool {
		if a.kernel.group {
			return outlasts(body, at, state[i].Name)
		}
		return readsScattered(body, state[i].Name)
	}
	for at, stm := range body.Stms {
		switch stm.Exp.(type) { // partial
		case *ir.Scratch, *ir.Replicate, *ir.Iota, *ir.Manifest, *ir.Concat, *ir.SegMap:
			if k := ir.Position(stm.Results, root); k >= 0 && stm.Results[k].Type.Same(t) && needsBoth(at) {
				return root
			}
		}
	}
	return 0
}

// outlasts reports whether a group may still need an array when statement at of a body has begun,
// other than for each point of that statement to read its own element.
func outlasts(body *ir.Body, at int, array ir.Name) bool {
	var own []ir.DimIndex
	if step, isMap := body.Stms[at].Exp.(*ir.SegMap); isMap {
		own = list.Map(step.Space, func(axis ir.Axis) ir.DimIndex { return ir.At(axis.Index.Atom()) })
	}
	uses := func(stm *ir.Stm) bool { return !effects.HasBodies(stm.Exp) && slices.Contains(ir.Free(stm.Exp), array) }
	return slices.ContainsFunc(body.Stms[:at], func(stm *ir.Stm) bool { return effects.IsView(stm) && uses(stm) }) ||
		ir.Any(&ir.Body{Stms: body.Stms[at:]}, func(stm *ir.Stm) bool {
			read, isRead := stm.Exp.(*ir.Index)
			return uses(stm) && (!isRead || !slices.Equal(read.Slice, own))
		})
}

// readsScattered reports whether a body reads an array at anything but a loop's index.
// If it does not, coalescing is likely to need no second buffer at all.
func readsScattered(body *ir.Body, array ir.Name) bool {
	indices := map[ir.Name]bool{}
	return ir.Any(body, func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) { // partial
		case *ir.For:
			indices[e.Index.Name] = true
		case *ir.Index:
			return e.Array == array && (!e.Slice[0].Fixed || !indices[e.Slice[0].Start.Name])
		}
		return false
	})
}

// receiveSpaced is receive for a row-major array whose elements are evenly spaced, as
// those of a thread's own memory still are once it has been expanded.
func (a *allocator) receiveSpaced(p ir.Param) []ir.Param {
	block := a.b.Param(p.Hint, ir.BlockOf(p.Type.Elem, ir.Device))
	first, step := a.b.Param("offset", ir.Scalar(prim.I64)), a.b.Param("stride", ir.Scalar(prim.I64))
	a.kernel.passedBlocks[block.Name] = true
	p.Home = ir.RowMajor(block.Name, p.Type.Shape).Spread(ir.PolyOf(first.Atom()), ir.PolyOf(step.Atom()))
	a.b.Declare(p)
	return []ir.Param{block, first, step, p}
}

// sendSpaced returns the values for the binders of receiveSpaced.
func (a *allocator) sendSpaced(array ir.Atom) []ir.Atom {
	return []ir.Atom{ir.Var(a.home(array).Block), a.layoutOf(array, -1), a.layoutOf(array, a.b.TypeOf(array).Rank()-1), array}
}

// swap is a state variable with its spare buffer.
type swap struct {
	state ir.Param
	// made is the array that is built in the spare buffer.
	made  ir.Name
	spare *ir.Place
}

// startSwap returns what the loop takes in place of an initial value, a state variable and a result.
func (a *allocator) startSwap(s *swap, value ir.Atom, result ir.Param) (init []ir.Atom, state, results []ir.Param) {
	p := s.state
	if a.kernel.group {
		both := a.fresh(ir.Param{Type: ir.ArrayOf(p.Type, ir.Int(2)), Hint: p.Hint}, nil)
		first := a.copyTo(both.Slice([]ir.DimIndex{ir.At(ir.Int(0))}), value)
		state = a.receiveSlot(p, first)
		s.spare = ir.RowMajor(both.Block, p.Type.Shape)
		s.spare.Offset = ir.Product(p.Type.Shape...).Sub(a.home(p.Atom()).Offset)
		return []ir.Atom{ir.Int(0), first}, state, a.receiveSlot(result, first)
	}
	first := a.copyTo(a.fresh(p, nil), value)
	init = slices.Concat(a.sendSpaced(first), a.sendSpaced(a.another(first, a.fresh(p, nil), &ir.Scratch{})))
	spare := a.b.Param(p.Hint, p.Type)
	state = slices.Concat(a.receiveSpaced(p), a.receiveSpaced(spare))
	s.spare = a.home(spare.Atom())
	return init, state, slices.Concat(a.receiveSpaced(result), a.receiveSpaced(a.b.Param(p.Hint, result.Type)))
}

// finishSwap returns what the body yields for the next value, and for the buffer that is now spare.
func (a *allocator) finishSwap(s swap, next ir.Atom) []ir.Atom {
	if a.kernel.group {
		return []ir.Atom{a.layoutOf(next, -1), next}
	}
	return slices.Concat(a.sendSpaced(next), a.sendSpaced(a.another(s.state.Atom(), a.home(s.state.Atom()), &ir.Scratch{})))
}

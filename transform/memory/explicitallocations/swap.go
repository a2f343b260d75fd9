package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A thread's loop that makes each state from scattered elements of the last, as a
// stencil does, cannot build it in place. So it has two buffers, builds the next state
// in the spare one, and exchanges their places rather than copying.

// maker returns the statement of a loop's body that makes the next value of state
// variable i, if that is better built in a spare buffer.
func (a *allocator) maker(state []ir.Param, body *ir.Body, i int) *ir.Stm {
	t := state[i].Type
	if a.kernel.group || a.spaceFor(t) != ir.Device {
		return nil
	}
	root := a.origins.Of(body.Results[i].Name)
	for other, result := range body.Results {
		if other != i && a.origins.Of(result.Name) == root {
			return nil
		}
	}
	for _, stm := range body.Stms {
		switch stm.Exp.(type) { // partial
		case *ir.Scratch, *ir.Replicate, *ir.Iota, *ir.Manifest, *ir.Concat:
			if p := stm.Results[0]; p.Name == root && p.Type.Same(t) && readsScattered(body, state[i].Name) {
				return stm
			}
		}
	}
	return nil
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
	maker *ir.Stm
	spare ir.Atom
}

// startSwap returns what the loop takes in place of an initial value, a state variable and a result.
func (a *allocator) startSwap(s *swap, value ir.Atom, result ir.Param) (init []ir.Atom, state, results []ir.Param) {
	p := s.state
	first := a.copyTo(a.fresh(p, nil), value)
	init = slices.Concat(a.sendSpaced(first), a.sendSpaced(a.another(first, a.fresh(p, nil), &ir.Scratch{})))
	spare := a.b.Param(p.Hint, p.Type)
	s.spare = spare.Atom()
	return init, slices.Concat(a.receiveSpaced(p), a.receiveSpaced(spare)),
		slices.Concat(a.receiveSpaced(result), a.receiveSpaced(a.b.Param(p.Hint, result.Type)))
}

// swappingStatements allocates in the body of a loop, whose makers get the spare buffers.
func (a *allocator) swappingStatements(body *ir.Body, swaps []swap) {
	for _, stm := range body.Stms {
		if i := slices.IndexFunc(swaps, func(s swap) bool { return s.maker == stm }); i >= 0 {
			a.emit(stm, stm.Exp, at(stm.Results[0], a.home(swaps[i].spare)))
		} else {
			a.statements(&ir.Body{Stms: []*ir.Stm{stm}})
		}
	}
}

// finishSwap returns what the body yields for the next value, and for the buffer that is now spare.
func (a *allocator) finishSwap(s swap, next ir.Atom) []ir.Atom {
	return slices.Concat(a.sendSpaced(next), a.sendSpaced(a.another(s.spare, a.home(s.state.Atom()), &ir.Scratch{})))
}

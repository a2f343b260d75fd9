package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// loneGroup is a OneGroup that is being allocated. Its arrays are in device memory, so
// none is too large for it, and a branch passes on the block of its arm as a thread's does.
type loneGroup struct {
	*ir.OneGroup
	inside variance.Inside
}

// oneGroup leaves a result where it is if the host knows that place, and else copies it
// to a block of the host's.
func (a *allocator) oneGroup(stm *ir.Stm, e *ir.OneGroup) {
	a.emitScratchSizesIn(e, e.Size)
	before := ir.Name(a.b.Names())
	inside := variance.BoundIn(e)
	a.kernel, a.alone = &kernel{inside: inside, group: true, passedBlocks: map[ir.Name]bool{}}, &loneGroup{e, inside}
	body := a.body(e.Body)
	a.kernel, a.alone = nil, nil

	isInside := func(name ir.Name) bool { return name > before || inside[name] }
	results := slices.Clone(stm.Results)
	body.Results = slices.Clone(body.Results)
	for i, value := range body.Results {
		if !results[i].Type.IsArray() {
			continue
		}
		if results[i].Home = a.home(value); slices.ContainsFunc(ir.Free(results[i].Home), isInside) {
			results[i].Home = a.fresh(results[i], nil)
			body.Stms = append(body.Stms, a.b.Collect(func() { body.Results[i] = a.copyTo(results[i].Home, value) })...)
		}
	}
	a.emit(stm, e.WithBody(body), results...)
}

// checkRoom emits a check that an array is within the OneGroup's bound, which holds only
// as long as the program's own checks do.
func (a *allocator) checkRoom(count ir.Poly) ir.Name {
	fits := a.b.Apply(prim.Le, a.b.Poly(count), a.alone.Longest)
	return a.b.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: fits, Message: source.OutOfMemory + ": an array is longer than those that it is made from"}).Name
}

package interp

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A device runs the points of a kernel, and the elements of a copy, in any order.
// One order alone would miss a read of what a later point overwrites. So whatever
// lies where the results go is poison from the start, to all but the point that is
// to replace it.

// hidden is what lay at the home of a result.
type hidden struct{ cells, old *array }

// hide poisons the homes of a kernel's results. It leaves out those that are known to
// be unwritten, as most are.
func (f *frame) hide(results []*array) (all []hidden) {
	for _, result := range results {
		if cells := writtenCells(result); cells != nil {
			all = append(all, hidden{cells, f.clone(cells)})
			f.wipe(cells)
		}
	}
	return all
}

// reveal gives a point back what lay in its own rows. A reduction has no such row.
func (f *frame) reveal(all []hidden, point []int64) {
	for _, h := range all {
		if len(h.cells.shape) >= len(point) {
			f.copyUncounted(h.cells.part(point), h.old.part(point))
		}
	}
}

// hideFromCopy poisons the target of a copy within one block, unless the source is
// in place.
func (f *frame) hideFromCopy(to, from *array) {
	if to.home.store == nil || to.home.store != from.home.store {
		return
	}
	if cells := writtenCells(to); cells != nil && !isInPlace(to, from) {
		f.wipe(cells)
	}
}

// spoil poisons the scratch that a device's threads would use as they please.
func (f *frame) spoil(scratch []ir.Name) {
	for _, name := range scratch {
		if cells := writtenCells(f.array(name)); cells != nil {
			f.wipe(cells)
		}
	}
}

// writtenCells returns the home of an array as a plain array, if that lies within a
// block which several points can see and may have written.
func writtenCells(a *array) *array {
	if a == nil || a.home.store == nil || a.home.store.blank || a.home.store.owned != nil || slices.Contains(a.shape, 0) {
		return nil
	}
	lowest, highest := a.home.extent(a.shape)
	if !a.home.store.holds(a.elem, lowest) || !a.home.store.holds(a.elem, highest) {
		return nil
	}
	cells := &array{elem: a.elem, shape: a.shape, view: a.home}
	if a.elem == prim.Bool {
		cells.elem = prim.U8 // the bytes that it replaces may be of any value
	}
	return cells
}

func (f *frame) wipe(cells *array) {
	poison := &store{data: make([]byte, cells.elem.Size())}
	poison.poison()
	f.copyUncounted(cells, &array{elem: cells.elem, shape: cells.shape, view: view{store: poison, strides: make([]int64, len(cells.shape))}})
}

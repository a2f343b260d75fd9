package lower

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// footprints says what the statements of an intra-group kernel do to memory.
type footprints struct {
	l *lowerer
	// inside holds the binders of the kernel, and written the blocks that it writes.
	inside  map[ir.Name]ir.Param
	written map[ir.Name]bool
	// sharing holds the statements that write an array, or hold one that does.
	sharing map[*ir.Stm]bool
	// parts has the shared blocks whose place in the arena is known.
	parts map[ir.Name]kernels.Regions
	// writesAny is set if it writes a device block that a branch or loop decides, which may be any.
	writesAny bool
}

func (l *lowerer) footprintsIn(kernel *ir.Stm) *footprints {
	f := &footprints{l, map[ir.Name]ir.Param{}, map[ir.Name]bool{}, map[*ir.Stm]bool{}, map[ir.Name]kernels.Regions{}, false}
	writes := 0
	var w ir.Walker
	w.OnParam = func(p ir.Param) bool { f.inside[p.Name] = p; return false }
	w.OnStm = func(stm *ir.Stm) bool {
		before := writes
		w.InStm(stm)
		for _, array := range writtenBy(stm) {
			block := f.param(array).Home.Block
			f.written[block], f.writesAny = true, f.writesAny || f.inside[block].Type.Space == ir.Device
			writes++
		}
		if carve, ok := stm.Exp.(*ir.Carve); ok {
			if offset := l.arenaResult(carve.Offset); offset != nil {
				f.parts[stm.Results[0].Name] = kernels.ArenaPart(offset.part)
			}
		}
		f.sharing[stm] = writes > before
		return false
	}
	w.Stm(kernel)
	return f
}

// writtenBy returns the arrays that a statement itself writes.
func writtenBy(stm *ir.Stm) (arrays []ir.Name) {
	if !effects.Of(stm).Has(effects.Writes) {
		return nil
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Contribute:
		arrays = slices.Clone(e.Dests)
	case *ir.SegReduce:
		arrays = slices.Clone(e.Scratch)
	case *ir.SegHist:
		arrays = slices.Clone(e.Scratch)
	}
	return append(arrays, ir.Names(list.Filter(stm.Results, ir.Param.IsArray))...)
}

// isCooperative reports whether the threads share the work of a statement, rather than
// each doing all of it.
func (f *footprints) isCooperative(stm *ir.Stm) bool { return f.sharing[stm] }

func (f *footprints) param(name ir.Name) ir.Param {
	if p, ok := f.inside[name]; ok {
		return p
	}
	return *f.l.lookup(name).param
}

// memoryOf returns where threads can race through a variable, if it is an array.
func (f *footprints) memoryOf(name ir.Name) kernels.Regions {
	home := f.param(name).Home
	if home == nil {
		return 0
	}
	_, passed := f.inside[home.Block]
	switch space := f.param(home.Block).Type.Space; {
	case space == ir.Shared:
		return cmp.Or(f.parts[home.Block], kernels.SharedMemory)
	case space == ir.Device && (passed || f.writesAny || f.written[home.Block]):
		return kernels.DeviceMemory
	}
	return 0
}

// of returns what the statements of a body may do.
func (f *footprints) of(body *ir.Body) (access kernels.Access) {
	var w ir.Walker
	w.OnParam = func(ir.Param) bool { return false }
	w.OnUse = func(name ir.Name) {
		if name != 0 {
			access.Reads |= f.memoryOf(name)
		}
	}
	w.OnStm = func(stm *ir.Stm) bool {
		for _, array := range writtenBy(stm) {
			access.Writes |= f.memoryOf(array)
		}
		return !effects.Of(stm).Has(effects.Views)
	}
	w.Body(body)
	return access
}

// ofResults returns what it does to write values to their rows of results.
func (f *footprints) ofResults(values []ir.Atom, results []ir.Param) kernels.Access {
	access := f.of(&ir.Body{Results: values})
	for _, result := range results {
		access.Writes |= f.memoryOf(result.Name)
	}
	return access
}

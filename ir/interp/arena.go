package interp

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (f *frame) pack(e *ir.Arena, results []ir.Param) {
	for i, n := range e.Pack(func(name ir.Name) int64 { return f.int(ir.Var(name)) }).Numbers() {
		f.slots[results[i].Name].scalar = prim.IntValue(prim.I64, n)
	}
}

// startGroup gives a point of a group kernel its arena, unwritten.
func (f *frame) startGroup(room *ir.Room) {
	f.arena = f.newArray(prim.U8, []int64{f.int(room.Bytes)}).store
	f.arena.poison()
}

// carve makes a block of the arena's own bytes, so that blocks which overlap
// really overwrite each other. One that is never live may not fit, and is cut short.
func (f *frame) carve(e *ir.Carve, result *ir.Param) {
	elem, size := result.Type.Elem, int64(len(f.arena.data))
	from := f.int(e.Offset)
	if from < 0 || from > size || from%int64(max(elem.Size(), 1)) != 0 {
		panic(f.trapf("a block of %v cannot start at byte %d of an arena of %d", elem, from, size))
	}
	count := min(max(f.poly(e.Count), 0), size)
	to := min(from+count*int64(elem.Size()), size)
	f.slots[result.Name].array = rowMajor(elem, []int64{count}, &store{data: f.arena.data[from:to], unwritten: f.arena.unwritten[from:to]})
}

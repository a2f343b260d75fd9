package legalise

import (
	"errors"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// A variable that points into the arena becomes an i32 that holds its offset in
// bytes, and an address through it becomes one in the arena as a whole.

// Arena is the Block of such an address.
const Arena imp.Name = 0

func inArena(decl imp.Decl) bool { return decl.Space == imp.Shared && decl.Count == nil }

// pointAtOffsets starts each of a kernel's arena variables at its offset.
func (f *function) pointAtOffsets(locals []imp.Decl) {
	for _, local := range locals {
		if local.Offset != nil {
			f.assign(local.Name, f.expr(local.Offset).To(prim.I32))
		}
	}
}

// arenaElement is an element of type t, which is the one that a has in memory.
func (f *function) arenaElement(a imp.Address, t prim.Type) build.Element {
	f.arenaSizes |= t.Size()
	start := f.expr(imp.Var(a.Block)).Shr(build.Int(int64(t.Size())).Log2Floor())
	arena := build.Variable(imp.Decl{Name: Arena, Type: t, Space: imp.Shared})
	return arena.At(start.Add(f.expr(a.Index).To(prim.I32)))
}

// arenaBytes returns the arena's size, or nil if no code that is left touches it.
func (f *function) arenaBytes(size imp.Expr) imp.Expr {
	if f.arenaSizes == 0 {
		return nil
	}
	if size != nil {
		if bytes, ok := f.expr(size).Constant(); ok {
			return imp.Int(prim.I64, (max(bytes.Int(), 1)+7)&^7)
		}
	}
	f.fail(errors.New("the size of the arena is not a constant"))
	return nil
}

package legalise

import (
	"errors"
	"math/bits"

	"github.com/futhgo/futhgo/ir/imp"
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
			f.stmt(&imp.Assign{Var: local.Name, Value: f.asWord(local.Offset)})
		}
	}
}

// asWord converts an integer expression of the input to i32.
func (f *function) asWord(e imp.Expr) imp.Expr {
	t := imp.TypeOf(e, func(name imp.Name) prim.Type { return f.vars[name].decl.Type })
	return &imp.Convert{From: t, To: prim.I32, Value: e}
}

// arenaAddress has the element type that a has in memory.
func (f *function) arenaAddress(a imp.Address, t prim.Type) imp.Address {
	f.usesArena = true
	i := f.on(prim.I32)
	start := i.shr(f.expr(imp.Var(a.Block)), bits.TrailingZeros(uint(t.Size())))
	return imp.Address{Block: Arena, Type: t, Index: i.add(start, f.expr(f.asWord(a.Index)))}
}

// arenaBytes returns the arena's size, or nil if no code that is left touches it.
func (f *function) arenaBytes(size imp.Expr) imp.Expr {
	if !f.usesArena {
		return nil
	}
	if size != nil {
		if bytes, ok := constantOf(f.expr(size)); ok {
			return constant(prim.IntValue(prim.I64, (max(bytes.Int(), 1)+7)&^7))
		}
	}
	f.fail(errors.New("the size of the arena is not a constant"))
	return nil
}

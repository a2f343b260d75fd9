package build

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Where returns an i32 coordinate of the thread.
func Where(c imp.Coordinate) Value { return Value{Expr: &imp.Where{Coordinate: c}, Type: prim.I32} }

// LocalID is the i32 number of the thread in its group.
func LocalID() Value { return Where(imp.LocalID) }

// GroupSize is the i32 number of threads in a group.
func GroupSize() Value { return Where(imp.GroupSize) }

// GroupID is the i64 number of the group.
func GroupID() Value { return Where(imp.GroupID).To(prim.I64) }

// GlobalID is the i64 number of the thread in the grid.
func GlobalID() Value { return GroupID().Mul(GroupSize().To(prim.I64)).Add(LocalID().To(prim.I64)) }

// Barrier waits for the group, and shares its writes to shared memory.
func (b *Builder) Barrier() { b.Emit(&imp.Barrier{}) }

// Fence orders the thread's accesses to device memory.
func (b *Builder) Fence() { b.Emit(&imp.Fence{}) }

// Shuffle returns the u32 that another thread of the subgroup, numbered from, passes.
func (b *Builder) Shuffle(v, from Value) Value {
	got := b.Declare("shuffled", prim.U32, imp.NoSpace)
	b.Emit(&imp.Shuffle{Value: v.Expr, From: from.Expr, Var: got.Name()})
	return got
}

// StaticParam declares the kernel's next static parameter; see imp.Static.
func (b *Builder) StaticParam(hint string, typical int64) Value {
	v := b.Declare(hint, prim.I64, imp.NoSpace)
	b.statics = append(b.statics, imp.Static{Name: v.Name(), Hint: hint, Typical: typical})
	return v
}

// Kernel returns what has been written as a kernel.
func (b *Builder) Kernel(name string) *imp.Kernel {
	return &imp.Kernel{
		Name: name, Params: b.declsOf(b.params), Statics: slices.Clone(b.statics), ArenaBytes: b.ArenaBytes.Expr,
		Locals: b.locals(), Body: b.Stmts, Pos: b.Pos,
	}
}

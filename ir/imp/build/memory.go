package build

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// As returns a device block as one of other elements.
func (v Value) As(t prim.Type) Value {
	v.Type = t
	return v
}

// Element is a place in a block.
type Element struct{ Block, Index Value }

// At returns an element of a block. The index is an i32 or an i64.
func (v Value) At(index Value) Element { return Element{v, index} }

// Address returns e as the IR has it.
func (e Element) Address() imp.Address {
	return imp.Address{Block: e.Block.Name(), Type: e.Block.Type, Index: e.Index.Expr}
}

// View is an array in a block. The offset and the strides have one type.
type View struct {
	Block   Value
	Offset  Value
	Strides []Value
}

// At returns an element of the array.
func (v View) At(index ...Value) Element {
	at := v.Offset
	for d, i := range index {
		at = at.Add(i.To(at.Type).Mul(v.Strides[d]))
	}
	return v.Block.At(at)
}

// Value returns an expression that reads the element wherever it is used.
func (e Element) Value() Value { return Value{Expr: &imp.Load{From: e.Address()}, Type: e.Block.Type} }

// Load reads an element into a new variable.
func (b *Builder) Load(from Element) Value { return b.Var("", from.Value()) }

// Store writes an element.
func (b *Builder) Store(to Element, v Value) {
	if to.Block.Type != v.Type {
		panic(fmt.Sprintf("%v: a %v is stored in a block of %v", b.Pos, v.Type, to.Block.Type))
	}
	b.Emit(&imp.Store{To: to.Address(), Value: v.Expr})
}

// Alloc makes a device block for the product of the factors, on the host.
func (b *Builder) Alloc(hint string, t prim.Type, factors ...Value) Value {
	block := b.Declare(hint, t, imp.Device)
	b.Emit(&imp.Alloc{Var: block.Name(), Type: t, Count: Exprs(factors), Pos: b.Pos})
	return block
}

// Release lets go of a device block, on the host.
func (b *Builder) Release(block Value) { b.Emit(&imp.Release{Var: block.Name()}) }

// Shared declares a block of the group. Count mentions no variable but statics.
func (b *Builder) Shared(hint string, t prim.Type, count Value) Value {
	return b.DeclareAs(imp.Decl{Hint: hint, Type: t, Space: imp.Shared, Count: count.To(prim.I64).Expr})
}

// Carve declares the block that starts some bytes into the arena.
func (b *Builder) Carve(hint string, t prim.Type, offset Value) Value {
	return b.DeclareAs(imp.Decl{Hint: hint, Type: t, Space: imp.Shared, Offset: offset.Expr})
}

// Private declares a block of the thread. Count is as for Shared.
func (b *Builder) Private(hint string, t prim.Type, count Value) Value {
	return b.DeclareAs(imp.Decl{Hint: hint, Type: t, Space: imp.Private, Count: count.To(prim.I64).AtLeast(1).Expr})
}

// Atomic updates an integer element.
func (b *Builder) Atomic(op imp.AtomicOp, at Element, v Value) {
	b.Emit(&imp.Atomic{Op: op, At: at.Address(), Value: v.To(at.Block.Type).Expr})
}

// AtomicFetch updates an integer element, and returns what it held.
func (b *Builder) AtomicFetch(op imp.AtomicOp, at Element, v Value) Value {
	old := b.Declare("old", at.Block.Type, imp.NoSpace)
	b.Emit(&imp.Atomic{Op: op, At: at.Address(), Value: v.To(old.Type).Expr, Old: old.Name()})
	return old
}

// CompareExchange stores v where it finds expected, and returns what it found.
func (b *Builder) CompareExchange(at Element, expected, v Value) Value {
	old := b.Declare("old", at.Block.Type, imp.NoSpace)
	b.Emit(&imp.Atomic{
		Op: imp.AtomicCompareExchange, At: at.Address(), Old: old.Name(),
		Value: v.To(old.Type).Expr, Expected: expected.To(old.Type).Expr,
	})
	return old
}

// Upload writes constant bytes from an element on, on the host.
func (b *Builder) Upload(to Element, data string) { b.Emit(&imp.Upload{To: to.Address(), Data: data}) }

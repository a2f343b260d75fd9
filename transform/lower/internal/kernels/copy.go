package kernels

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// The kernels here run none of the program's code, so each is written once for
// an element width and a rank, inside a host function that all its users call.

func builtinName(kind, format string, numbers ...any) Name {
	return Name{ID: "builtin_" + kind + "_" + fmt.Sprintf(format, numbers...), Kind: kind}
}

// callBuiltin calls a built-in function on some arrays of one shape, and some scalars. It sees
// the elements and the scalars as unsigned integers of the same width.
func callBuiltin(b *Builder, name Name, sizes []Value, arrays Tuples, scalars []Value, write func(b *Builder, sizes []Value, arrays Tuples, scalars []Value)) {
	args, rank := slices.Clone(sizes), len(sizes)
	for _, view := range arrays {
		args = slices.Concat(args, []Value{view.Block.As(view.Block.Type.Unsigned()), view.Offset}, view.Strides)
	}
	args = append(args, list.Map(scalars, Value.Bits)...)
	b.CallBuiltin(name.ID, args, func(b *Builder, params []Value) {
		views, rest := make(Tuples, len(arrays)), params[rank:]
		for i := range views {
			views[i], rest = build.View{Block: rest[0], Offset: rest[1], Strides: rest[2:][:rank]}, rest[2+rank:]
		}
		write(b, params[:rank], views, rest)
	})
}

// CopyRange copies contiguous elements, by a transfer rather than a kernel.
func CopyRange(b *Builder, count Value, to, from build.Element) {
	count = b.Let("count", count)
	b.If(count.Exceeds(0), func() { b.Emit(&imp.Copy{To: to.Address(), From: from.Address(), Count: count.Expr}) })
}

// Copy copies between any two layouts, neighbouring threads along the last
// dimension. Layouts that turn out at run time to be row-major get a transfer.
func Copy(b *Builder, sizes []Value, to, from build.View) {
	name := builtinName("copy", "%dbit_%dd", to.Block.Type.Bits(), len(sizes))
	callBuiltin(b, name, sizes, Tuples{to, from}, nil, func(b *Builder, sizes []Value, arrays Tuples, _ []Value) {
		to, from := arrays[0], arrays[1]
		points := newSpace(b, sizes...)
		rowMajor := build.Bool(true)
		for d, dense := range points.strides(b) {
			rowMajor = rowMajor.And(sizes[d].Equals(1).Or(to.Strides[d].Eq(dense).And(from.Strides[d].Eq(dense))))
		}
		b.IfElse(rowMajor, func() { CopyRange(b, points.total, to.At(), from.At()) }, func() {
			mapPoints(b, copyGrid(name, sizes, to), points, func(index []Value) { b.Store(to.At(index...), b.Load(from.At(index...))) })
		})
	})
}

// copyGrid starts the grid of a kernel that only copies.
func copyGrid(name Name, sizes []Value, to build.View) code.Grid {
	return code.Grid{Name: name, CopiedBytes: build.Product(sizes...).Times(int64(to.Block.Type.Size()))}
}

// Fill sets every element of an array to a scalar.
func Fill(b *Builder, sizes []Value, to build.View, v Value) {
	name := builtinName("fill", "%dbit_%dd", v.Type.Bits(), len(sizes))
	callBuiltin(b, name, sizes, Tuples{to}, []Value{v}, func(b *Builder, sizes []Value, to Tuples, v []Value) {
		Map(b, name, sizes, func(index []Value) { to.store(b, v, index...) })
	})
}

func fillBlock(b *Builder, block, count, v Value) {
	Fill(b, []Value{count}, build.View{Block: block, Offset: build.Int(0), Strides: []Value{build.Int(1)}}, v)
}

// zeroedIf allocates a block of count zeroes where needed holds, and else an empty one.
func zeroedIf(b *Builder, needed Value, hint string, t prim.Type, count Value) Value {
	count = b.Let("count", needed.Select(count, build.Int(0)))
	block := b.Alloc(hint, t, count)
	b.If(needed, func() { fillBlock(b, block, count, build.Zero(t)) })
	return block
}

// Iota sets a vector of integers to start, start+step and so on.
func Iota(b *Builder, count Value, to build.View, start, step Value) {
	name := builtinName("iota", "%dbit", start.Type.Bits())
	callBuiltin(b, name, []Value{count}, Tuples{to}, []Value{start, step}, func(b *Builder, sizes []Value, to Tuples, scalars []Value) {
		start, step := scalars[0], scalars[1]
		Map(b, name, sizes, func(index []Value) { b.Store(to[0].At(index...), start.Add(index[0].To(start.Type).Mul(step))) })
	})
}

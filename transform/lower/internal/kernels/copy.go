package kernels

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// The kernels here run none of the program's code, so each is written once for
// an element width and a rank, inside a host function that all its users call.

func builtinName(kind, format string, numbers ...any) Name {
	return Name{ID: "builtin_" + kind + "_" + fmt.Sprintf(format, numbers...), Kind: kind}
}

// asBits returns a view as one of unsigned integers of the same width.
func asBits(v build.View) build.View {
	v.Block = v.Block.As(v.Block.Type.Unsigned())
	return v
}

// viewArgs flattens a view into arguments.
func viewArgs(v build.View) []Value { return append([]Value{v.Block, v.Offset}, v.Strides...) }

// takeView is the inverse of viewArgs, and also returns the remaining parameters.
func takeView(params []Value, rank int) (build.View, []Value) {
	return build.View{Block: params[0], Offset: params[1], Strides: params[2 : 2+rank]}, params[2+rank:]
}

// callCopier calls a built-in function that copies between two views.
func callCopier(b *Builder, name Name, sizes []Value, to, from build.View, write func(b *Builder, sizes []Value, to, from build.View)) {
	args := slices.Concat(viewArgs(asBits(to)), viewArgs(asBits(from)), sizes)
	b.CallBuiltin(name.ID, args, func(b *Builder, params []Value) {
		to, params := takeView(params, len(sizes))
		from, sizes := takeView(params, len(sizes))
		write(b, sizes, to, from)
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
	callCopier(b, name, sizes, to, from, func(b *Builder, sizes []Value, to, from build.View) {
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
	b.CallBuiltin(name.ID, slices.Concat([]Value{v.Bits()}, viewArgs(asBits(to)), sizes), func(b *Builder, params []Value) {
		to, sizes := takeView(params[1:], len(sizes))
		Map(b, name, sizes, func(index []Value) { b.Store(to.At(index...), params[0]) })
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
	b.CallBuiltin(name.ID, append(viewArgs(asBits(to)), count, start.Bits(), step.Bits()), func(b *Builder, params []Value) {
		to, params := takeView(params, 1)
		count, start, step := params[0], params[1], params[2]
		Map(b, name, []Value{count}, func(index []Value) {
			b.Store(to.At(index...), start.Add(index[0].To(start.Type).Mul(step)))
		})
	})
}

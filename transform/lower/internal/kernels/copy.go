package kernels

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// The kernels here run none of the program's code, so each is written once for
// an element width and a rank, inside a host function that all its users call.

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
func callCopier(b *code.Builder, name string, sizes []Value, to, from build.View, write func(b *code.Builder, sizes []Value, to, from build.View)) {
	args := slices.Concat(viewArgs(asBits(to)), viewArgs(asBits(from)), sizes)
	b.CallBuiltin(name, args, func(b *code.Builder, params []Value) {
		to, params := takeView(params, len(sizes))
		from, sizes := takeView(params, len(sizes))
		write(b, sizes, to, from)
	})
}

// CopyRange copies contiguous elements, by a transfer rather than a kernel.
func CopyRange(b *code.Builder, count Value, to, from build.Element) {
	count = b.Let("count", count)
	b.If(count.Gt(build.Int(0)), func() { b.Emit(&imp.Copy{To: to.Address(), From: from.Address(), Count: count.Expr}) })
}

// Copy copies between any two layouts, neighbouring threads along the last
// dimension. Layouts that turn out at run time to be row-major get a transfer.
func Copy(b *code.Builder, sizes []Value, to, from build.View) {
	name := fmt.Sprintf("builtin_copy_%dbit_%dd", to.Block.Type.Bits(), len(sizes))
	callCopier(b, name, sizes, to, from, func(b *code.Builder, sizes []Value, to, from build.View) {
		points := newSpace(b, sizes...)
		contiguous := build.Bool(true)
		for d, size := range sizes {
			dense := b.Let("dense", build.Product(sizes[d+1:]...))
			contiguous = contiguous.And(size.Eq(build.Int(1)).Or(to.Strides[d].Eq(dense).And(from.Strides[d].Eq(dense))))
		}
		b.IfElse(contiguous, func() { CopyRange(b, points.total, to.At(), from.At()) }, func() {
			mapPoints(b, name, points, int64(to.Block.Type.Size()), func(index []Value) {
				b.Store(to.At(index...), b.Load(from.At(index...)))
			})
		})
	})
}

// Fill sets every element of an array to a scalar.
func Fill(b *code.Builder, sizes []Value, to build.View, v Value) {
	name := fmt.Sprintf("builtin_fill_%dbit_%dd", v.Type.Bits(), len(sizes))
	b.CallBuiltin(name, slices.Concat([]Value{v.Bits()}, viewArgs(asBits(to)), sizes), func(b *code.Builder, params []Value) {
		to, sizes := takeView(params[1:], len(sizes))
		Map(b, name, sizes, func(index []Value) { b.Store(to.At(index...), params[0]) })
	})
}

func fillBlock(b *code.Builder, block, count, v Value) {
	Fill(b, []Value{count}, build.View{Block: block, Offset: build.Int(0), Strides: []Value{build.Int(1)}}, v)
}

// Iota sets a vector of integers to start, start+step and so on.
func Iota(b *code.Builder, count Value, to build.View, start, step Value) {
	name := fmt.Sprintf("builtin_iota_%dbit", start.Type.Bits())
	b.CallBuiltin(name, append(viewArgs(asBits(to)), count, start.Bits(), step.Bits()), func(b *code.Builder, params []Value) {
		to, params := takeView(params, 1)
		count, start, step := params[0], params[1], params[2]
		Map(b, name, []Value{count}, func(index []Value) {
			b.Store(to.At(index...), start.Add(index[0].To(start.Type).Mul(step)))
		})
	})
}

// Package code builds imperative IR. A [Builder] writes one function, and the
// kernels that the function launches are written in place, as closures:
//
//	n := b.Param("n", prim.I64, imp.NoSpace)
//	xs := b.Alloc("xs", prim.I64, n)
//	b.Launch(Grid{Name: "squares", Groups: n.CeilDiv(Int(64)), GroupSize: Int(64)}, func() {
//		i := b.Let("i", GlobalID())
//		b.If(i.Lt(n), func() { b.Store(xs.At(i), i.Mul(i)) })
//	})
//
// The host variables that a kernel mentions, n and xs here, become its
// parameters. A [Value] is a typed expression, whose operators fold constants,
// so that generic code costs nothing where a size is known to be one.
package code

// Package code extends the builder of package build with what lowering needs: kernel
// launches, failures in device code, tuning parameters and built-in functions. A
// kernel is written where it is launched, as a closure:
//
//	xs := b.Alloc("xs", prim.I64, n)
//	b.Launch(Grid{Name: "squares", Groups: n.CeilDiv(size), GroupSize: size}, func() {
//		i := b.Let("i", build.GlobalID())
//		b.If(i.Lt(n), func() { b.Store(xs.At(i), i.Mul(i)) })
//	})
//
// The host variables that a kernel mentions, n and xs here, become its parameters.
package code

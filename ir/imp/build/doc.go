// Package build writes imperative IR. A [Builder] holds the variables and statements
// of one function or kernel, and takes the arms of branches and the bodies of loops
// as closures:
//
//	var b build.Builder
//	xs, n := b.Param("xs", prim.I64, imp.Device), b.Param("n", prim.I64, imp.NoSpace)
//	i := b.Let("i", build.GlobalID())
//	b.If(i.Lt(n), func() { b.Store(xs.At(i), i.Mul(i)) })
//	kernel := b.Kernel("squares")
//
// A [Value] is a typed expression. Its operators fold constants, and a branch on a
// constant writes only one arm, so generic code costs nothing where a size is known
// to be one. An operand of the wrong type is a bug in the caller, and panics.
package build

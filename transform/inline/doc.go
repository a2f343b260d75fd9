// Package inline replaces calls by the bodies of their functions, and globals that
// turn out to be scalar literals by those. It turns
//
//	fun square(x) = x * x
//	constant k    = square(3)
//	fun main(y)   = square(y) + k
//
// into
//
//	fun main(y) = y * y + 9
//
// It goes up the call graph, and simplifies a function before it decides whether
// its callers take it in, so the decision rests on what the function really costs.
// A function with one call site needs no decision, and is copied as it is.
//
// It leaves recursive functions, those marked noinline and calls marked so, and
// functions whose copies would grow the program too much (see policy.go). That
// bound is tight for scalar functions, which work well as device functions, and
// loose for those with arrays, since fusion and extraction stop at a call, until
// the copies would hold many kernels. In an irregular nest few are too many: flattening
// makes several kernels of each, and lifts a function that stays only once.
//
// Later passes inline by [Call] where they must. [CheckUnfolding] refuses a program that
// would grow without measure that way.
package inline

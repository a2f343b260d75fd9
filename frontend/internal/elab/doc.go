// Package elab turns a linked, typed program into first-order IR. It is an
// evaluator: polymorphism and higher-order functions are run at compile time,
// and whatever has to wait for run time is emitted as a statement.
//
// # Values and shapes
//
// A [value] is what an expression is at compile time: a tree with IR atoms and
// closures at its leaves. An array of records is a record of arrays, a sum is a
// tag and slots for the payloads (sum.go), and () is a unit atom, so that an array of
// them still has a size. A [shape] is a type without type parameters. Its sizes
// stay unevaluated until one is needed, which is rare, because the IR type of an
// atom usually has the answer.
//
// The IR compares sizes by atom, and the source by expression, so n*m computed
// twice is one size to the type checker and two to the IR. Wherever two types
// must agree, [function.conform] bridges that with a Reshape.
//
// # Calls
//
// A call is evaluated in place, unless an earlier evaluation of the same
// function proved expensive, or it is recursive or marked noinline. It then goes
// to an instance: an IR function memoised by everything static about the call,
// with every atom that the call can reach as a parameter. In
//
//	def f2 x = f1 (f1 x)
//	def f3 x = f2 (f2 x)    -- and so on, forty deep
//
// each large function is therefore evaluated twice: once in place and once as
// an instance. If a function with kernels turns out to have many calls, the program is
// elaborated again, and all of them go to the instance.
//
// # Consumption
//
// The finished program is held against the IR's rule of consumption, and gets a copy
// wherever an update in place would otherwise show; see [program.separate].
//
// # Checks
//
// A run-time check is an Assert whose certificate goes on the statement that it
// protects. A check that makes a size non-negative is also remembered as that
// size's proof, and certifies whatever else relies on the size: without that,
// `map (const 0) (iota n)` would lose its check along with the unread array.
package elab

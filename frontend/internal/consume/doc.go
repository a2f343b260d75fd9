// Package consume checks that in-place updates cannot be observed: nothing uses
// an array, or anything that may share its memory, after it has been consumed.
//
// It evaluates a definition abstractly. Each piece of memory that the program
// may create is a block, and a value is the set of blocks that it may live in,
// for each array in it. Consuming a value marks its blocks; using a variable
// checks that none of its blocks is marked.
//
//	let a = iota n            a: {1}
//	let b = a[1:]             b: {1}
//	let c = a with [0] = 7    marks 1; c: {2}
//	in b                      error: 1 is marked
//
// The body of a function or loop may run many times, so it may consume only
// blocks made inside it. Blocks are numbered in order, which makes that one
// comparison. A function value has the blocks that it captures.
//
// A call is judged by the callee's type alone: a result marked `*` is a new
// block, and any other may be in any argument that was not consumed. Where a
// definition declares no result type, [Check] infers the marks.
//
// The language lets a few programs through in which an update could be seen after
// all. Package elab finds those and copies, so answers do not depend on this check.
//
// A sum is tracked as a whole, as is an array of records.
package consume

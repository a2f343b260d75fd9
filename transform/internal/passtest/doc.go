// Package passtest tests passes on files of IR in and IR out. A file
// testdata/*.ir is a list of cases:
//
//	=== foldConstants
//	fun "main" () : (r: i32) { let x: i32 = add.i32(1i32, 2i32) yield x }
//	---
//	fun "main" () : (r_1: i32) {
//	  yield 3i32
//	}
//
// The input is a list of functions, or a whole program without entry points, and
// has a function "main". The output is "unchanged" if the passes did nothing, which
// a case whose name starts with "keep" demands, and any other forbids. So "go test
// -update", which rewrites the outputs, cannot hide that a rewrite has stopped or
// started to apply.
//
// The IR is checked after every pass, and main is interpreted before and after on
// seeded arguments: sizes from 0 to 4, small integers, and floats with the special
// values. Results and failure messages must agree. Arguments on which the input
// itself traps, by an unchecked read for instance, are passed over.
package passtest

// Package registers moves out of shared memory the arrays of a group of which each
// thread touches only its own elements. They then take none of the group's scarce
// memory, and the steps that pass them on need no barrier.
//
//	m = alloc shared n
//	xs: [n]i32 in m(0; 1) = segMap i < n { ... }
//	ys: [n]i32 ... = segMap j < n { ... xs[j] ... }
//
// becomes
//
//	m = alloc private 1
//	xs: [n]i32 in m(0; 0) = segMap i < n { ... }
//
// Each point of the inner space has a block of its own, so the strides along that
// space are zero. A point may own a row of a small constant shape. Arrays of one
// scalar for each point may also be filled, copied, and carried through branches
// and loops.
//
// A thread with several points needs a block for each. Where that would overflow
// its stack, the kernel's SharedNeed counts the array again, so the version does
// not fit.
//
// An array stays in shared memory if it is viewed, updated, scanned, scattered to,
// read by a reduction (whose threads share the points out differently), or read at
// any index but the point's own.
package registers

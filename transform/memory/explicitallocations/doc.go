// Package explicitallocations gives every array a block and a layout: the gpu stage into
// the mem stage.
//
//	ys: [n]i32 = segMap ...
//	zs: [k]i32 = ys[1:k:2]
//
// becomes
//
//	m: block = alloc n
//	ys: [n]i32 in m(0; 1) = segMap ...
//	zs: [k]i32 in m(1; 2) = ys[1:k:2]
//
// Views copy nothing, unless a reshape joins dimensions that are not adjacent in
// memory. On the host, an array that a branch, loop or call decides is row-major,
// and its block and offset are passed beside it. A branch or loop passes strides too if
// it would otherwise copy what it has not made (strides.go).
//
// In a kernel a loop that makes its state in every trip reuses one buffer for each array, or
// swaps two (swap.go). Any other passes its state by reference (reference.go, rotate.go).
// Small arrays of constant shape are private, and the rest are allocated as if by each
// thread, which package expand mends.
package explicitallocations

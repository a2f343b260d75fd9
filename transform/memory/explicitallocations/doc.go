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
// and its block and offset are passed beside it. In a kernel a loop reuses one
// buffer for each array of its state, or swaps two, small arrays of constant shape are private,
// and the rest are allocated as if by each thread, which package expand mends.
package explicitallocations

// Package vectorise turns loops of independent trips into vector code, with a lane for each
// trip. It is for PoCL, which by itself vectorises only innermost loops without exits or calls.
//
//	for i from 0 below n {           for i from 0 below n by 8 {
//	  x = xs[i]                        m = i + (0, ..., 7) < n;  x = load(xs, i, m)
//	  while x < 1 { x = x * 2 }        k = m;  while any(k &= x < 1) { x = k ? x * 2 : x }
//	  ys[i] = x                        store(ys, i, x, m)
//	}                                }
//
// shapes.go finds which values differ between lanes, and where the lanes diverge. A value that is
// uniform or consecutive stays scalar code, which gives that of the first lane. statements.go
// turns divergent control flow into masks, which say what lanes are active, and expressions.go
// rewrites the values that vary. No load or store is reached with an empty mask. calls.go gives
// a function a version that takes vectors and a mask.
//
// A loop stays scalar if it calls a function that returns early, if its trips share a variable
// that points to a block, or if cost.go expects little gain, as when it would mostly gather.
//
// # Which loops, and how wide
//
// PoCL vectorises only innermost loops without exits or calls. For it, the specialiser's last pass makes
// vector code in the imperative IR, with a point in each lane, and the OpenCL backend prints that in
// Clang's dialect. Inner loops, branches, checks, private arrays and atomics run under a mask. The loops
// concerned are a run of a map or scatter, a step in a group of one thread, and a reduction. If its
// operator commutes each lane keeps a total, and otherwise the lanes only compute the operands, as they do for a
// scan or a histogram.
//
// There are 16 lanes where the processor's vectors hold as many `f32`s and the kernel has no `f64`, or a
// few in loops or calls, and otherwise 8. A function that lanes call gets a version on vectors, and is called once for all if they
// pass the same arguments. That covers `exp`, `sin` and the like, which on PoCL are futhgo's own, as on
// Vulkan. A loop stays scalar if it calls a function that can fail, takes a lock, or would mostly gather.
package vectorise

// Package expand moves the device memory that threads allocate out of their
// kernel, into one block for all of them.
//
//	segMap i < n { m = alloc k; xs: [k]i32 in m(0; 1) = ... }
//
// becomes
//
//	w = min(n, capacity)
//	m = alloc k*w
//	segMap i < n, worker t < w { xs: [k]i32 in m(t; w) = ... }
//
// The threads' elements are interleaved, so that neighbours touch neighbouring
// addresses; on a CPU the stride is padded to an odd multiple of 16. Memory goes to the workers, not to the points, so it does not grow
// with the input. Extraction has made sure that every size is known outside.
package expand

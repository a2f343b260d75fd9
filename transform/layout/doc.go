// Package layout arranges arrays so that neighbouring threads of a GPU touch
// neighbouring addresses, where each thread walks along a row of its own.
//
//	ys = segMap i < n { for k < m { ... a[i, k] ... } }
//
// becomes
//
//	ys = if coalesces && the rows are long && the kernel reads most of a {
//	  t = manifest a, column by column
//	  segMap i < n { for k < m { ... t[i, k] ... } }
//	} else {
//	  segMap i < n { for k < m { ... a[i, k] ... } }
//	}
//
// for at least 16 threads side by side (8 in a product), rows of at least 64 bytes, and reads of half the array. A CPU
// takes the first arm only if it reads each element four times or more, since its lanes then load
// what they would gather. If the array does not change
// in the host loops around the kernel, it is copied once, before them. In the first arm
// the arrays that threads yield are interleaved too.
//
// The pass leaves alone rows that a cache line holds, an index that is not the
// thread's own plus a constant, loops whose trips the host does not know, intra-group
// kernels, and on a GPU the operands of a tiled product, which staging reads well either way. It copies
// for reads in a branch only if that happens no more often than the array is written.
package layout

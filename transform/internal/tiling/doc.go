// Package tiling finds what the neighbouring points of a map kernel have in common.
// The pass tile asks it which kernels are worth tiling, the pass layout which reads
// that takes care of, and lowering how to run a tile.
//
// A tile is a rectangle of points. Its columns lie along the kernel's last axis and
// its rows, if it has several, along one other. Each value of the body has a Variance:
//
//	segMap i < n, j < m {
//	  for k < d {          // in step: all points make the same trips
//	    x = a[i, k]        // ByRow
//	    y = b[k, j]        // ByColumn
//	    s = s + x*y        // ByRow | ByColumn
//	  }
//	}
//
// A value that varies less than the points do is computed once for all that share it.
// If it is read from memory in a loop that runs in step, it can also be staged: a
// group computes it ahead for many trips, into shared memory.
package tiling

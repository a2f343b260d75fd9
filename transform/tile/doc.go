// Package tile chooses the map kernels whose neighbouring points are run together,
// so that what their loops read is fetched once for many of them.
//
//	segMap i < n, j < m { for k < d { ... a[i, k] ... b[k, j] ... } }
//
// becomes
//
//	segMap tile{rows: 0} i < n, j < m { ... the same ... }
//
// The body stays as it is, except that a product's "sum + x*y" may be fused, so the
// passes on memory see an ordinary map. Lowering arranges the work by the same analysis,
// package tiling, and the host picks the arrangement and the sizes that suit the device;
// docs/tiling.md describes them.
//
// A tile has rows if one loop reads an operand for each column and another for each
// index of some other axis. Otherwise it is a run of points along the last axis, and
// needs a loop that reads the same for all of them, or neighbouring elements.
//
// Only a loop whose trips the host knows takes part, outside any branch or while loop,
// and only reads that are outside any branch on the point and do not depend on a loop's
// state. The pass gives up on a kernel that writes to an accumulator, or whose threads
// need device memory of their own.
package tile

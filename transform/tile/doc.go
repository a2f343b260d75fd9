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
// package tiling, and the host picks the arrangement and the sizes that suit the device.
//
// A tile has rows if one loop reads an operand for each column and another for each
// index of some other axis. Otherwise it is a run of points along the last axis, and
// needs a loop that reads the same for all of them, or neighbouring elements.
//
// Only a loop whose trips the host knows takes part, outside any branch or while loop. Loops
// around those may have trips that differ between tiles, as over a box's neighbours. It takes
// only reads that are outside any branch on the point and do not depend on a loop's
// state. The pass gives up on a kernel that writes to an accumulator, or whose threads
// need device memory of their own.
//
// # What is tiled
//
// A loop reads | tile | example:
//
//   - one operand for each column, and one for each index of another axis | a product | matrix products
//     with any operators, all-pairs distances
//   - something that is the same for all columns | a run of columns | n-body, k-means, matrix times vector,
//     convolution
//   - neighbouring elements at neighbouring columns | a run, on a CPU only | sums of columns
//
// An operand is whatever is computed from such a read and from nothing that varies more, so `f32.u8 a[i,
// k]` is converted once for a row. Its bounds checks are made once too, and so is an elementary function of
// it. Other axes are batches, either operand may be transposed, and any code may come before, between and
// after the loops.
//
// In a product, `sum + x * y` on `f32` or `f64` is one fused operation where the device has it, so the last
// bits of such a sum can differ between devices.
//
// The other versions of a nest would read the shared operands again for every point. So the threshold of an
// outer version counts each point of a product 16 times, and 8 times in a run that reads nothing of its
// own.
//
// A map whose result is only unflattened, as in `unflatten (tabulate (n * m) f)`, first gets those axes
// from the pass `pull`, which also turns `k / m` and `k % m` into their indices.
//
// # On a GPU
//
// The kernel `NAME_tiles` gives each tile a group. The group stages the operands of several trips in shared
// memory, with neighbouring threads reading neighbouring addresses whichever way an operand lies, and then
// makes those trips. Staging counts through a whole nest of loops, so k-means meets a barrier every 256
// coordinates and not at every centre.
//
// Tile | threads | points of a thread | trips staged at once:
//
//   - product | `.tile_size` squared; 16 × 16, or 64 × 4 and so on for a narrow result | `.register_rows` ×
//     `.register_columns`; up to 8 × 8 | `.tile_depth`; 16
//   - run | `.group_size`; up to 256 | one | one for each thread
//
// A thread gets fewer points if its state or the loop's body is large, or if the device would not be
// filled. Every parameter is cut to what the device and the sizes allow, and the depth to what fits in
// shared memory. The plain kernel runs instead if not even one trip fits, if a product has fewer points
// than a quarter of the threads, or if a run has fewer than 32 columns.
//
// Tiles that reach past the end repeat the last row or column and do not write it, so the loops have no
// tests.
//
// # On a CPU
//
// The kernel `NAME_vectors` gives each tile a thread, and has no barrier or shared memory. The tile is
// unrolled, with its state in registers and its columns as the lanes of vectors. A product of `f32` has 6
// rows of 2 vectors on PoCL, and 8 × 8 points a thread on lavapipe, whose threads are lanes already, or 1 × 8 if
// each takes an elementary function
// (`.register_rows`, `.register_columns`). The last tile is moved back to end with the axis, so that its
// reads stay contiguous.
//
// A run gets up to four vectors. It is left to the plain kernel if a point's part of the loop has a check,
// a branch, a call or a loop, or if it walks rows of integers.
package tile

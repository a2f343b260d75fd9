// Package pull computes the elements of a map where they are read, so that its array
// is never made. It is fusion for the reads that package fuse leaves: those through
// transposes, reshapes, slices and concatenations. It turns
//
//	yss = sweep i < n { sweep j < m { sqrt xss[i, j] } }
//	ys  = reshape yss to [n*m]
//	sum = sweep k < n*m reducing (+) { ys[k] }
//
// into
//
//	xs  = reshape xss to [n*m]
//	sum = sweep k < n*m reducing (+) { sqrt xs[k] }
//
// All uses of the array must be reads of single elements, and the code of an element
// must be sequential and need no memory. Then one of two things must hold (policy.go):
//
//   - There is one read, in parallel code, which meets no element twice. So no work
//     is repeated. If it goes across the rows, the map may itself read only one array.
//   - The map is outside all kernels and hardly dearer than a read, as a conversion
//     is, and no kernel uses an element over and over. It may be read in many places,
//     and in every iteration of the host's loops. So may a copy of a column, outside loops.
//
// What a scan or reduction maps on the side is computed again by its readers, if that moves fewer bytes.
//
// It gives up if what the map reads is overwritten before the read, or if an element
// that may fail would be skipped. It also runs on kernels, since extraction turns
// reads of rows into reads of elements. There a map that cannot be pulled through a
// reshape takes on the new shape instead (reshape.go), and a kernel that would compute the
// same for every index of an axis does so once (idle.go).
//
// A table, an array of several long dimensions, that is only reduced is pulled on wider terms
// (tables.go): in any order, with parallelism or checks in its elements, and from maps that
// have other results too (reader.go). Reductions of whole rows or of a flattened table are
// first rewritten to read its elements (reductions.go).
//
// # Tables
//
// A table is the result of nested maps, with two or more dimensions that are not constants up to 16. If it
// is only read by reductions, histograms or a thread's loops, each element is computed where it is read,
// through any views.
//
// Source | becomes:
//
//   - `map sum (transpose t)`, of any rank and permutation | one nest over the columns
//   - `reduce (map2 (+)) (replicate m 0) t`, also on matrices and tuples | the same
//   - `sum (flatten t)` | a sum of row sums, which takes no division
//   - the row sums and the column sums of one table | two nests, if an element takes up to 48 instructions,
//     with no loop or library function
//   - dear work for a whole row, as in `let w = sum xs in map (/ w) xs` | a vector of its own, so that it
//     is done once
//
// The table is still made in these cases:
//
//   - Its elements are dear, and two reductions read them.
//   - It is a matrix product of up to 2²⁷ elements, which is tiled.
//   - Its elements hold parallelism, and the nest takes its flat version.
//   - A row needs an array of its own, such as a scan's, and is read across. A reduction of such rows, or
//     one with any other operator on arrays, makes only 2²⁴ elements at a time.
package pull

// Package flatten rewrites irregular nests, whose inner sizes differ between the
// points of a map, as regular constructs over the concatenated data. It stays at
// the soacs stage, so extraction sees only nests that it has kernels for.
//
//	rs = sweep i < n { k = ks[i]; ys = sweep j < k { f(i, j) }; g(ys) }
//
// becomes
//
//	ends = sweep i < n scanning (+) { ks[i] }
//	data = sweep p < ends[n-1] { i = the segment of p; j = p - ends[i-1]; f(i, j) }
//	rs   = sweep i < n { k = ks[i]; ys = data[ends[i-1] : k]; g(ys) }
//
// Code runs in a space: a flat range of points, each of which can find the point of
// the parent space that it belongs to. An inner construct makes a space of all its
// elements, a branch one of the points that take each arm, and a loop one of those
// that are still running. A function with several calls gets a lifted version, which takes
// a whole space in one call (lift.go). A loop that is better off in threads gets room for
// its arrays from a first pass (threads.go). Tail recursion becomes a loop (tails.go), and so does
// other sequential recursion, with a stack (stack.go). The rest is lifted, with one call for
// each level (strands.go). An array that a branch or loop only updates stays where it is (inplace.go).
//
// The body of a nest is distributed as that of a regular one is (package distribute).
// Whatever is regular stays as it was written, and only the statements that package
// regularity objects to are taken apart. A nest that threads could run as it is keeps that version too, for when
// its inner widths turn out short or even (versions.go). If all that is irregular in it
// is one reduction of scalars, it is not taken apart at all (folds.go).
//
// It leaves alone a nest whose only irregular widths are small, or change from one
// trip of a sequential loop to the next, and need no memory.
package flatten

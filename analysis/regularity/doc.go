// Package regularity tells whether a nest of maps is regular: whether all its points agree on
// the sizes of their arrays and the widths of their parallel constructs.
//
//	sweep i < n { k = ks[i]; s = sweep j < k, reduce + { ... } }    wide: k differs between points
//	sweep i < n { k = ks[i]; ys: [k] = iota; ... }                  ragged: so does a thread's memory
//	sweep i < n { for t < T { k = 2**t; ys: [k] = iota; ... } }     regular
//
// The last is regular because the host can run the loop, with the nest inside it, and then
// knows k. It follows the points into a branch, loop or construct that all take alike and that
// holds parallelism. Anything else is thread code, for which it can only work out arithmetic
// on what it knows.
//
// Flattening rewrites the nests that a [Survey] finds irregular, and kernel extraction asks the
// same survey which values are uniform, and whether threads can run a kernel.
package regularity

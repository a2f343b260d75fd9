// Package extract turns nested parallelism into flat kernels: the soacs stage
// into the gpu stage.
//
//	sums = sweep i < n { s = sweep j < m, reduce + { yield xs[i, j] }; yield s }
//
// becomes two versions, of which a named threshold picks one at run time:
//
//	sums = if threshold(n)
//	       then segMap i < n { s = for j < m { ... }; yield s }    the outer version
//	       else segReduce + (i < n, j < m) { yield xs[i, j] }      the flat version
//
// This is incremental flattening. The flat version distributes the nest over the
// statements of its body (package distribute). A value that passes from one kernel to
// the next is expanded to an array with an element for each point, and loops and branches
// that all points take alike are interchanged with the nest (control.go). Threads update
// their rows of such an array in place (inplace.go). A third version, by intra-group extraction,
// gives each point a workgroup (intragroup.go).
//
// It gives up on a version in which the size of an array differs between the
// points of a nest, or in which a thread would recurse; package flatten rewrites such
// nests first. Where no version is left, the outermost construct becomes a host loop
// around parallel kernels, so every program compiles.
//
// # Intra-group versions
//
// In the intra version the inner maps, scans, reductions, histograms and scatters are shared between the
// group's threads, inside loops and branches too. The group is as large as the widest operation in the most
// deeply nested loop, up to the device's limit, and anything wider gives each thread several elements. The
// version does not exist if an inner width differs between points. Nor does it, unless an attribute asks
// for it, if a loop would copy an array in trips that do less work than that: a group cannot pass shared
// memory from trip to trip.
//
// Where the flat version is one segmented reduction or scan, and maps over its results, the intra version
// is not taken by default, and nor is the outer one if each point reads a row of its own. That kernel
// already suits segments of any size. On a CPU, a version that passes its threshold is also left if
// `cost.Clock` finds the others a quarter quicker. Setting a threshold, or `--prefer`, overrides both.
//
// The intra version's guard compares the kernel's shared bytes, after merging, with the device's limit, so
// a version that does not fit is never launched. If `#[flattening(only_intra)]` has left no other, the
// error gives the line, the need and the limit.
//
// # Updates in place
//
// An update costs what it writes, in every version.
//
// Under a map | the flat version:
//
//   - updates in a branch or loop that differs between points | has one kernel, whose threads update their
//     own rows
//   - a `scatter`, histogram or slice update that all points make | has one kernel over all their elements
//   - `if c then map f a else a`, for a loop's state `a` | writes the new array over `a`, and only where
//     `c` holds
//
// A loop whose every trip starts with a `copy` of its state, and has no other use for that, copies it once.
// Outside a loop, a thread that loops over a row which it updates takes one copy, since a GPU interleaves
// that with its neighbours'.
//
// # Operators on arrays
//
// The kernels above hold operators on scalars. Kernel extraction rewrites the others, and those that differ
// between segments, into maps whose threads each get their own memory.
//
// Operator | becomes:
//
//   - elementwise, as `map2 (+)`, from a `replicate` | the scalar operator, with a segment or histogram
//     index for each column
//   - any other, in a reduction | rounds in which each thread folds 32 elements
//   - in a scan | a fold of each run of up to 32, a scan of those totals by doubling, and a second pass
//     over the runs
//   - in a histogram | a private histogram for each run of the input, combined bin by bin
//
// # Which calls stay
//
// A call under a parallel construct | becomes:
//
//   - the callee works on scalars alone | a call of the function that the host uses too
//   - the callee holds parallelism and is not `#[noinline]` | inlined, so that the nest can use that
//     parallelism; if its copies would be large, one call by the host for all points of a lifted function
//   - the callee's arrays have sizes that are arithmetic on values from outside the nest | a call of a
//     sequential twin; the host calls the parallel original
//   - any other size, a branch or loop in the callee that decides a size, an update of a flattened
//     argument, an array of `()` in its signature, or a tuning parameter | inlined, even if `#[noinline]`
//   - the callee is recursive | a loop in the thread, or one call by the host for all points; see package
//     flatten
//
// In an intra-group kernel, a call of a twin that is not inside an inner map runs on one thread of the
// group.
//
// # Memory for calls
//
// A twin allocates only small private arrays. The caller provides the memory for its results and for
// everything larger, as ordinary arrays of its own, so that memory is merged and spread over threads like
// any other. A result that is an in-place update of an argument stays where that is. A result that is a
// view of an argument, or a choice between such, is returned as scalars.
//
// An array argument is passed where it is, as a block, an offset and strides. The block may be in device,
// shared or private memory. Neither API has a pointer that can point into all three, so the specialiser
// makes a version of the function for each combination that a kernel uses.
package extract

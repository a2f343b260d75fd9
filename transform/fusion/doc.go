// Package fusion holds the passes that join constructs, so that an array which only passes
// from one to the next is never made:
//
//	fuse      joins sweeps and scatters of one width, before kernels are extracted
//	pull      computes a mapped element where it is read
//	scanfuse  joins a scan kernel with the scatter that reads it
//
// # What fuses
//
// Source | kernels | pass:
//
//   - a `map` into a `map`, `reduce`, `scan`, `scatter` or `hist` | one | `fuse`
//   - maps, scans, scatters or histograms of one kind that read the same array | one | `fuse`
//   - independent reductions of one length | one | `fuse`
//   - a `map` read once through `flatten`, `unflatten`, `transpose`, `reverse`, a slice or `++` | one |
//     `pull`
//   - a table that is only reduced | none of its own | `pull`
//   - a `map` as cheap as a conversion, read anywhere except over and over in one kernel | none of its own
//     | `pull`
//   - a `scan` into a `map` or `scatter`, as in `filter` | one | `scanfuse`
//   - the same where the scan's last element is needed first, as in `partition` | a reduction, and one |
//     `scanfuse`
//
// `filter` allocates room for every element, and its result keeps that block.
//
// Fusion stops at:
//
//   - a call that was not inlined, a loop, a branch or `opaque`;
//   - an update of what the producer reads, before the consumer has run;
//   - a transpose of a map that reads several arrays, since all of those would then be read across their
//     rows;
//   - a transpose, or a slice other than a prefix, of a map that can fail;
//   - a histogram of rows, which gets a kernel of its own.
//
// A table that is only reduced passes the two limits on transposes.
//
// As with any dead code, a failure in an element that nothing reads may go unreported, as in `take k (map f
// xs)`.
//
// `scatter (copy xs) is vs` copies `xs` unless that dies there, even if `is` is a permutation.
package fusion

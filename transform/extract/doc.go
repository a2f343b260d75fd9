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
package extract

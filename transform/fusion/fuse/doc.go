// Package fuse joins sweeps, so that the arrays between them are never made. It
// turns
//
//	ys = sweep i < n { x = xs[i]; x * x }
//	s  = sweep j < n reducing (+) { ys[j] }
//
// into
//
//	s = sweep j < n reducing (+) { x = xs[j]; x * x }
//
// A producer sinks into a later sweep or scatter that reads its mapped results
// only at its own index. Its body still runs once per index, so no work is
// repeated, and a result that is needed later becomes one of the joint sweep.
// After that, flat sweeps, scatters or histograms that read the same array are
// joined side by side, and so are any two reductions of one width.
//
// A consumer may be narrower than its producer, whose other elements are then dead code.
//
// Each body is planned in one walk (plan.go), and each group of statements is then
// built once (join.go), so a long chain takes linear time. Outer bodies go first,
// since joining two sweeps puts their inner sweeps next to each other.
//
// It gives up where a statement in between uses the producer's results or consumes
// what the producer reads, where the attributes differ in more than a ban on a version, and where a scan would
// meet a reduction. It leaves transposes and other views to package pull, and what
// reads a scan to package scanfuse. The output is left for the simplifier to tidy.
package fuse

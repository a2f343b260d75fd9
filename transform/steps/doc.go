// Package steps gives a loop of the host a version that is one kernel, for when its steps
// are too small to be worth a launch each. A *step* is a kernel of the loop, or a statement
// that writes many elements. It turns
//
//	h = for t < n, h = h0 { yield segMap i < d { ... } }
//
// into
//
//	h = if threshold(launchWork / the work of the largest step)
//	    then for c < ceil(n / k), h = h0 {
//	           yield oneGroup { yield for t in the c'th k trips, h = h { yield segMap i < d { ... } } } }
//	    else the loop as it was
//
// Host code is already what a workgroup runs, so the kernel is a copy of the loop, with its
// calls inlined and only the flat version of each nest (copy.go, reshape.go). Without parallel steps the
// group has one thread. The host works out from the sizes what a step and a trip take
// (measure.go), going by bounds for those that change from trip to trip (bounds.go). A launch
// makes only so many trips, k above, so that a watchdog or a cancellation finds the device
// soon (kernel.go).
//
// Of a nest of loops, the outer two and the innermost get such a version, so no statement
// has more than three more copies.
//
// It gives up on a loop that traces, recurses or is very long, that passes on an array of
// changing size, or that has a step whose size nothing bounds. It leaves loops that only read and
// write elements in place to package resident.
package steps

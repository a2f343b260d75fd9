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
// (measure.go), going by bounds for those that change from trip to trip (lengths.go). A launch
// makes only so many trips, k above, so that a watchdog or a cancellation finds the device
// soon (kernel.go).
//
// Of a nest of loops, the outer two and the innermost get such a version, so no statement
// has more than three more copies.
//
// It gives up on a loop that traces, recurses or is very long, that passes on an array of
// changing size, or that has a step whose size nothing bounds. It leaves loops that only read and
// write elements in place to package resident.
//
// # When the version is taken
//
// The host estimates the instructions of the largest step from the sizes, and takes that version if 2²⁶
// divided by them reaches the loop's threshold, such as `main.l3c5.steps`. The default of 1,024 allows
// steps of 65,536 instructions, about the time of a launch, and a CPU's default four times as many.
//
// In the estimate | counts as:
//
//   - a size that is arithmetic on loop indices, as in `xs[i + 1:]` | the most that it can be
//   - a size from the data, of a slice or of a step that walks an array | that array's length
//   - an array that a trip makes and passes on | a step that copies it
//   - arrays that are updated and change places | one copy of each, shared between the trips of a launch
//   - the trips of an inner `while` loop | 16
//
// `--prefer outer` and `flat` keep every loop on the host, and `intra` those with a nest that has an
// intra-group version. `--default-threshold` does not apply.
//
// One launch makes as many trips as take 2²⁵ instructions, or 2²⁸ on a CPU, so a long loop can be cancelled
// and stays clear of a watchdog. Of a nest of loops, the outer two and the innermost have such a version,
// except a second one of up to 4 trips.
//
// # Memory
//
// Where one workgroup runs a whole loop of the host, all its arrays are in device memory, so it fits any
// device. Arrays from outside are read and updated where they are, with a barrier on device memory between
// steps that could race. The host allocates the loop's own arrays before the launch, each with the most
// room that any trip needs.
package steps

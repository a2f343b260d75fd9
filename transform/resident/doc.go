// Package resident keeps scalars in device memory, so that the host can queue
// kernels without waiting for the ones before. It turns
//
//	sums = segReduce + (1, i < n) { xs[i] }
//	sum  = sums[0]                                  the host waits here
//	mean = sum / count
//	ys   = segMap i < n { xs[i] - mean }
//
// into
//
//	sums = segReduce + (1, i < n) { xs[i] }
//	ys   = segMap i < n { sum = sums[0]; mean = sum / count; xs[i] - mean }
//
// The host *needs* sizes, the conditions of its own branches and loops, what it
// passes to functions or returns, and all that those are computed from. Any other
// element that it would read is *resident*, and so is what follows from one
// (plan.go). A resident scalar has no statement on the host. It has a *recipe*,
// which each kernel that uses it repeats (rewrite.go).
//
// Some code cannot be repeated: it writes an element, loops, may fail, is long, or
// reads an array that is overwritten before its users run. Neighbouring statements
// of that kind share a *block*, a kernel of one thread, which leaves each scalar
// in a *cell*, an array of one element (block.go). Cells also carry scalars through
// the host's branches and loops. A whole loop that only reads and writes elements
// is one statement of a block.
//
// It gives up in a loop that launches no kernel but cannot go to the device, since
// the host then works on its own copy of the elements. It also lets the host wait
// once before a loop rather than launch a block in every iteration.
// It moves no f64 code if the device could otherwise do without f64 (package doubles).
package resident

// Package differentiate is automatic differentiation. It turns
//
//	y, dxs, dw = derivative reverse (xs, w), seed dy { sweep i < n reducing (+) { w * xs[i] } }
//
// into a call of a function that computes
//
//	y       = sweep i < n reducing (+) { w * xs[i] }
//	dw, dxs = sweep i < n reducing (+) { yield dy * xs[i], dy * w }
//
// It first moves each differentiated body to a function of its own (pass.go). Derivatives
// of functions are then made on demand, from a copy that is inlined, simplified and fused,
// so inner derivatives are plain code before an outer one meets them (program.go). Both
// modes share the analysis of what is active (activity.go) and the scalar rules (scalar.go).
//
// Forward mode mirrors each statement on tangents (forward.go).
//
// Reverse mode (reverse.go) runs each body again and then goes through it backwards:
//
//   - An adjoint is a list of terms until it is needed (terms.go). A term for a free array
//     leaves its body as a mapped result, a reduction, a histogram or a contribution to an
//     accumulator, by how its place moves with the index (export.go). Sums of arrays then
//     become nests of maps around sums of scalars (sums.go), and the contributions of a
//     convolution become a convolution (gather.go).
//   - Scans, reductions and histograms are brought to a few forms (restate.go), each with
//     its rule (parallel.go).
//   - A loop records its state on a tape (tape.go). For an array that a chain of updates leads
//     through (inplace.go), it records just what those overwrite, in a journal (journal.go).
//   - Before all that, what would have needless adjoints or tapes is restated: choices among
//     views, reads through reshapes (reshapes.go), linear recursion (recursion.go), and the
//     histograms, replaced arrays and exchanged arrays of a loop (iteration.go, replace.go,
//     exchange.go).
//
// It gives up parallelism on one thing: in reverse mode, an accumulator that does not
// just add is updated in a loop. It copies the whole state of a loop in each iteration if
// a call that is not inlined updates it, or the loop swaps it and is too large to copy.
package differentiate

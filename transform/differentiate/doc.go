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
//
// # What reverse mode makes
//
// Each body is run again just before its own derivative, so only loops keep a tape. A map also keeps one
// scalar for each of its inner reductions, where the derivative needs it.
//
// A map reads an array from outside | its adjoint is:
//
//   - at the map's index, or at `a * i + b` for a constant `a` | a mapped result; for a stencil, one map
//     gathers the shifted results
//   - at the same place for every index | a sum, moved inside the inner maps; the adjoints of a matrix
//     product are two matrix products
//   - at the same place in every iteration of an inner loop, as the weights of a recurrent network are |
//     the same sum, over vectors that the loop records
//   - through a window, at `i + a` in each dimension for an outer map over `i` and an inner one over `a` |
//     the mirrored convolution, without atomics
//   - anywhere else | a histogram, which more than four such reads share; from an inner map, or beyond 128
//     reads, an accumulator
//   - under a branch, or in a loop or map whose size differs between points | an accumulator, unless each
//     point reads a row of its own
//
// However many reads, gathers and slices take from an array, they add to one adjoint in place. A branch,
// loop or sum that only chooses among arrays or views has no adjoint, and nor has a reshape or transpose
// that is read here and there: the adjoint of each read goes to the array behind it. A function that calls
// itself at most once on each path, and changes and returns only scalars, is differentiated as loops.
//
// Construct | derivative:
//
//   - `reduce`, `scan` or histogram with `+` | a broadcast, a reverse scan, a gather
//   - `reduce` or histogram with `min` or `max` | a search for the winner, which alone is differentiated
//   - `reduce` or histogram with `*` on floats | the product without zeros, and their number; if any
//     derivative in the program is nested, the general rule
//   - any other `reduce` | a scan from each end
//   - any other `scan` | one scan from the end, on three times the operands
//   - any other histogram | a radix sort by bin, and a segmented scan
//   - an operator such as `map2 op`, or a tuple of independent ones | the rule for each column or part
//
// Sums of floats by a histogram or accumulator depend on the order of the threads, in their last bits.
//
// # Loops
//
// The tape holds the state at the start of each iteration, less what the derivative does not read. For an
// array that the loop changes by `with`, `scatter` or a histogram, it holds only the overwritten elements.
// That is so through inner loops, branches, calls, reshapes and transposes, to any depth. An inner loop
// that overwrites the same places in all its iterations counts once, and an arm that makes the array anew
// counts when it is taken. A loop that swaps or rotates such arrays gets a copy of its body for each order
// that they come in.
//
// Loop | effect:
//
//   - `while` | runs once more, to count its iterations
//   - one where the number of overwritten elements varies | runs once more, to count those
//   - `#[bound(n)]` on a `while` | the tape has `n` rows instead, and a longer run fails with an error
//   - `#[stripmine(k)]` on a `for` of `n` iterations | `k` nested loops: `k` tapes of the `k`-th root of
//     `n`, for `k` runs
//   - state whose size changes | runs once more, and every row of the tape has the largest size
//
// # Limits
//
//   - Any other recursive call runs again for its derivative, so reverse mode through a recursion `d` deep
//     does up to `d` times the work. Under a map, each such call also fills an adjoint for the whole of
//     each active array argument, as does one of a function with over 3,000 statements. `explain` says
//     where.
//   - Derivatives of a function that stays a call nest 5 deep. That bounds a function that calls its own
//     derivative, and going deeper is a run-time error.
//   - In reverse mode, a `scatter_stream`, or a `hist_stream` with an operator other than `+`, runs
//     sequentially.
//   - Atomics add the adjoint of a convolution's input if the convolution has a stride, reads the input in
//     several places, or runs over its window with `loop`. So they do for a diagonal, if an outer map
//     shares the array.
//   - The tape holds all of an array in each iteration if such a call updates it, or if the loop exchanges
//     it with others and would need over 12 copies of its body, or over 1,000 statements in them (100 if
//     any derivative in the program is nested). `explain` says where.
package differentiate

// Package simplify makes a function smaller and cheaper, and can follow any
// pass. It turns
//
//	is = iota n
//	ys = sweep i < n { j = is[i]; ok = assert (j < n); k = m * 2; x = xs[j] after ok; x + k }
//
// into
//
//	k  = m * 2
//	ys = sweep i < n { x = xs[i]; x + k }
//
// A round has three walks, each linear, and rounds repeat while they change
// anything:
//
//  1. The rewriter goes down the function with what it knows of every name: its
//     definition, what replaces it, and the range of an integer (package ranges).
//     It tries the rules (rules_*.go) on each statement, and shares repeated ones.
//     An assertion that cannot be proved may still be made once for a whole kernel
//     (witness.go).
//  2. The collector keeps what the results need, down to single results of
//     branches, loops and operators (dead.go).
//  3. The hoister moves invariant statements outwards (hoist.go). Later passes
//     depend on it: a kernel can only allocate arrays whose sizes are computed
//     outside it.
//
// [BeforeDerivative] holds back the two rewrites that would spoil a gradient (slopes.go), and
// [Trim] drops dead code across calls.
//
// # Memory
//
// At the mem stage an array's elements are where its place says only from its statement to
// its last use, since coalescing and merging give the block other uses. So no statement moves,
// none reads another array than it did, and no array or block is shared or remade. One round
// rewrites scalars, shares reads and views, and drops dead code. A repeated read is safe to
// share: an array that can still be named has not changed, and the later read goes.
//
// # Certificates
//
// An assertion lives as long as something names its certificate. When a value is
// replaced by another, its certificates move to the statements that use it. Scalar
// operators are total, so they pass theirs on as well. That leaves certificates
// only where they protect something, and lets a size be hoisted even if the check
// on it cannot be. Such a size may be negative where no array of it is made.
//
// # Consumption
//
// A rewrite that makes two arrays one, or an array once instead of many times,
// asks [alias.Classes] first. The classes ignore order, so it gives up on an array
// that is consumed anywhere in the function, even after the rewrite's place.
//
// # Bounds checks
//
// A kernel without checks has no failure path. Each check goes through three steps, all of which allow for
// wrap-around. The first two are the range analysis, `analysis/ranges`, which also tells coalescing whether
// two slices overlap, and flattening about how long a row can be.
//
// Step | removes, for `i < n` and `j < m`:
//
//   - intervals and simple orderings | `xs[(i + 1) % n]`, `xs[i64.max 0 (i - 1)]`, `if i > 0 then xs[i - 1]
//     ...`, `table[i32.u8 b]`
//   - a proof by polynomials | `xs[i * m + j]` in `n * m`, `xs[t * b + k]` for `t < n / b`, `xs[i + j]` for
//     `i < n - m + 1`, `xs[if i == n - 1 then i else i + 1]`
//   - one check before the kernel or inner loop, of the first index that would fail | `ys[i + k]`, whatever
//     `k` and the size of `ys` are
//
// The proofs take for granted that no array has 2⁵⁶ elements and no loop runs that often. They learn
// nothing from other assertions, or about a loop's state. So a binary search keeps its check, as does an
// index that is loaded from memory, narrowed to `i32`, or safe only for sizes above one. `#[unsafe]`
// removes those.
//
// If several checks of one kernel would fail, any of them may be reported.
package simplify

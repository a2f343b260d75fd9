// Package views keeps views free where a branch, a loop or a call passes them on. These
// pass the scalars that describe a view in its place, and its readers read the array behind
// it. The pass turns
//
//	row = for k < n, state r = table[0] { table[r[k]] }
//	v   = if c then row else xs[i:]
//	v[j]
//
// into
//
//	at = for k < n, state a = 0 { table[a, k] }
//	if c then table[at, j] else xs[i + j]
//
// Such an array is no longer made. It is known by its choice (view.go): the views that it may
// be, of which a tag picks one. A use of the whole array gets it rebuilt on the spot (read.go).
// Where values meet, as the arms of a branch or the trips of a loop do, a junction collects the
// views that can arrive, and passes those of their scalars that differ (junction.go). A function
// gets a version for each kind of views that it is given, and one that calls itself is treated
// as a loop is (calls.go).
//
// Where some arm does make an array, the junction passes one beside the scalars (fresh.go). The
// constant arrays of a long match become views of one table (literals.go).
//
// A reshape that would take a copy, as that of a window or a transpose does, is not made
// either. Its readers divide their indices.
//
// The pass leaves an array that is consumed, one that may be any of more than 256 views, and
// one that a loop reshapes in more than 4 ways that do not merge.
//
// # What is passed
//
// Source | passes:
//
//   - `if c then xs[:i] else xs[i:]`, or a loop that halves a slice | a start and a length
//   - `if c then m[i] else m[:, j]`, or two arrays that a loop swaps | a tag, which each read tests
//   - `#some table[k]` or `#none` | `k`
//   - a row, or else `replicate n 0` or `iota n` | a tag; the default is not made
//   - a `match` with eight or more constant arrays | an offset in one table
//   - a row, or else an array that one arm makes | a tag, and an array that only that arm fills
//   - a call that stays one, recursive or not, with views as arguments or results | their scalars, to a
//     version of the function that takes the arrays behind them
//
// `flatten` of a window, a transpose or a strided slice is not made either, and each read divides its
// index. The host copies such an array once instead, where it visits all of it anyway.
//
// A use of the whole array, as by `++` or as a map's result, builds the view again on the spot. An array
// that is consumed, or may be any of more than 256 views, is passed as memory.
package views

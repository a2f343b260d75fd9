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
package views

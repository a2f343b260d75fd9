// Package ranges is the range analysis: it tells how large a function's integers can be,
// and which are less than others. In
//
//	for t < n/b { for i < b { k = t*b + i; assert (k < n) } }
//
// it sees at once that 0 <= i < b, and on request proves the assertion.
//
// [Facts] holds what is known of each name. A pass that rewrites a function fills it in on
// the way down, with [Facts.Bind], [Facts.BindIndex] and [Facts.Assume], and forgets what
// held only in a body with [Facts.Release]. Any other pass calls [Of]. There are five kinds
// of question:
//
//   - [Facts.Interval] and [Facts.AtMost] take constant time. They look at a name's interval
//     and its ceilings, which are earlier names that it cannot exceed (order.go).
//   - A [Prover] writes integers as polynomials (prover.go), and searches for a proof of an
//     inequality within a fixed budget (system.go).
//   - [Facts.NeverReaches] and [Facts.NonNegativeSize] put that prover to work on addresses.
//   - [Facts.Estimate] guesses an upper bound, where a wrong one costs only time.
//   - [Bounds] emits code that finds a certain one when the program runs.
//
// The first two allow for wrapping, and take for granted only that no array has 2^56
// elements and no loop runs that often. The third also takes it that the i64 arithmetic
// of an address does not overflow. Their "no" means "not known".
//
// Nothing is learnt from an assertion, which may be dropped, or about a loop's state.
package ranges

// Package coverage checks that no value can fail to match: the cases of a
// `match` cover its type, and every other pattern does so alone.
//
// It searches for values that no pattern matches, a column at a time, in the
// manner of Maranget's "Warnings for pattern matching" (2007), and names the
// first few that it finds:
//
//	match (a, b) case (#some _, _) -> 1 case (_, true) -> 2
//	error: this `match` has no case for `(#none, false)`
//
// Numeric literals never cover their type, however many there are.
package coverage

// Package exchange restates a loop that swaps or rotates its arrays as one that leaves each
// where it is. In
//
//	for i < n, state a, b { yield b, a with [i] = x }
//
// no chain of updates leads from an array to its next value, so reverse mode would tape all of it in
// every trip, and a nest would copy it. Instead each array stays in its slot, and the state has a
// phase that says which is which:
//
//	for i < n, state a, b, phase { if phase == 0 then (a with [i] = x, b, 1) else (a, b with [i] = x, 0) }
//	copies of (if phase == 0 then (a, b) else (b, a))
//
// A loop around it that passes on the same arrays takes that last branch into its own phases, so
// only the outermost makes the copies.
//
// It gives up where the body would be repeated too often.
package exchange

// Package coalesce builds an array where it would have been copied to: in its part
// of a concatenation or literal, the slice of an update, the target of a copy, or
// its thread's or group's row of a kernel's result. It turns
//
//	m = alloc n
//	row: [n]i32 in m(0; 1) = segMap ...
//	grid' = grid with [r] = row                 -- grid is in g(0; n, 1)
//
// into
//
//	row: [n]i32 in g(r*n; 1) = segMap ...
//	grid' = grid with [r] = row
//
// The copy stays in the IR, so that the checker and the interpreter still see every
// array; lowering emits nothing for a copy whose source is in place. A copy goes if
//
//   - the source is made in the same body, dies at the copy, and is not pinned (see
//     package actualvariables);
//   - the destination's allocation, the names in its place, and the checks on its
//     size and bounds can all come before the source is begun (prepare.go);
//   - nothing else that touches the destination from then on may overlap it
//     (overlap.go). A map or a loop may read a row until it writes it;
//   - the source does not lose by the move, as it would by leaving shared memory
//     while it is still being read (policy.go).
//
// Copies are taken last first and outermost first, so a chain of them ends in its
// final place. Each move is judged on the program as the earlier ones left it. The
// copy of an array that a branch returns in its own memory is moved into the arms,
// where it can then go.
//
// # What cannot be placed
//
// These keep their copy:
//
//   - The result of a call that is not inlined.
//   - A slice of a larger array.
//   - The result of a host loop that makes a new array in each round.
//   - An array whose reshaping needs adjacent rows where the destination has gaps.
//   - An array begun more than 300 statements before its copy, or 16 removed copies from its final place.
package coalesce

// Package tables moves what device code knows as constants into tables in device memory:
// the cases of a long chain of branches, and large array literals. A driver takes far more
// than linear time to build either as code. The pass turns
//
//	if x == 1 then y * 5 else if x == 2 then y * 7 else ... else if x == 90 then f(y) else 0
//
// into
//
//	cell = clamp(x, 0, 91)
//	arm  = arms[cell]
//	if arm < 1 then 0 else if arm < 2 then y * factors[cell] else f(y)
//
// A chain is a branch whose other arm ends in another branch, and so on, as `match` makes. Its
// tests compare a few variables with constants, and are joined by and, or and not (condition.go).
// The constants cut each variable's values into classes, and a choice of a class for each
// variable is a cell of a grid, which decides the arm (grid.go). Arms that
// differ only in their constants and literals become one, and a balanced tree picks among the rest (arms.go).
//
// All tables of one element type are parts of one top-level constant (pool.go). Host code would
// wait for the device to read that, so it is left as it is, and a function that both call is copied.
//
// A chain ends before a test that needs a call, a read or a check, and before one that would
// make the grid much larger than the chain. The specialiser lays out what is left.
package tables

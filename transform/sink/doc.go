// Package sink moves a thread's work into the one arm of a branch that needs it.
// Fusion makes such code, since a fused map runs before all of its consumer. It turns
//
//	y = for ... { ... }
//	z = if flags[i] { ws[y] } else { 0 }
//
// into
//
//	z = if flags[i] { y = for ... { ... }; ws[y] } else { 0 }
//
// It moves statements on scalars within a body of a kernel. It gives up on those that
// may fail or read what the kernel overwrites. It leaves alone a branch of plain
// arithmetic, which a driver can turn into selects, and kernels that are tiled or
// work by groups. But a branch or select that only chooses among reads makes
// just those of the arm that is taken (choices.go), and a read that an arm shares with the code
// after it is made once, in groups too (repeats.go).
package sink

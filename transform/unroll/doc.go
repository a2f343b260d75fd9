// Package unroll writes out a thread's short loops over tables of constant integers, such as the
// offsets of a stencil. It turns
//
//	for q < 2 { s + xs[(i + [-1, 1][q]) % n] }
//
// into
//
//	s + xs[(i - 1) % n] + xs[(i + 1) % n]
//
// whose indices the simplifier can bound, and a CPU's lanes can load side by side. A driver could
// unroll such a loop too, but does not see the table, which is in device memory.
//
// It leaves a loop whose copies would have over 1,000 statements, those of the loops inside it included.
package unroll

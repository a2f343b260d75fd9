// Package explicitallocations gives every array a block and a layout: the gpu stage into
// the mem stage.
//
//	ys: [n]i32 = segMap ...
//	zs: [k]i32 = ys[1:k:2]
//
// becomes
//
//	m: block = alloc n
//	ys: [n]i32 in m(0; 1) = segMap ...
//	zs: [k]i32 in m(1; 2) = ys[1:k:2]
//
// Views copy nothing, unless a reshape joins dimensions that are not adjacent in
// memory. On the host, an array that a branch, loop or call decides is row-major,
// and its block and offset are passed beside it. A branch or loop passes strides too if
// it would otherwise copy what it has not made (strides.go).
//
// In a kernel a loop that makes its state in every trip reuses one buffer for each array, or
// swaps two (swap.go). Any other passes its state by reference (reference.go, rotate.go).
// Small arrays of constant shape are private, and the rest are allocated as if by each
// thread, which package expand mends.
//
// # Spaces
//
// An array made by | goes in:
//
//   - the host | device memory
//   - a group | shared memory
//   - a group, where each element is touched only by its own thread | private memory (`registers`)
//   - a thread, in at most 512 bytes, with sizes that are constants or `#[param]`s, unless very many places
//     index it | private memory
//   - a thread, otherwise | one device block for all threads (`expand`)
//
// The threads' arrays are interleaved in their block, so that neighbouring threads, or the lanes of a CPU's
// vectors, touch neighbouring addresses.
//
// # Loops
//
// A loop whose body makes a new array for its state needs no more than two buffers for it.
//
// The loop is in | its buffers | copies in each round:
//
//   - host code | the old block goes back to the pool at its last use, and the next round takes it again |
//     none
//   - a thread, which reads the old state only at a loop's index | one, where coalescing builds the new
//     state over the old | none, or one if it cannot
//   - a thread, which reads it anywhere else | two, which change places | none
//   - a thread's private memory | two | one, unless coalesced
//   - a OneGroup, whose step reads more of the old state than each point's own element | the halves of one
//     block, which change places | none
//   - any other group | one in shared memory; the new cells wait in registers where they can, as in `heat.fut` |
//     one
//
// A trip that makes no new array copies nothing.
//
// The state is | the loop passes:
//
//   - only selected among views | scalars; see package views
//   - updated in place and then reversed or transposed, on the host | its block, offset and strides
//   - swapped with another, kept, or taken from outside, in a thread | its block, offset and strides; a
//     trip that does make it copies it to a buffer
//   - updated in place and swapped with another, in a group | its offset in a block that holds both
//
// The pool gives a request an idle block that is at most a quarter larger. Failing that, an allocation
// takes back a larger block that it had earlier in the same call, so a loop whose arrays shrink holds one
// block and not one of every size.
package explicitallocations

// Package reserve keeps a program from failing for lack of memory that it never uses. The
// host allocates for the threads of a kernel before it launches them, and cannot know
// whether any will enter a branch or loop. So it leaves out a block that the device would
// refuse, and the thread that gets to it fails instead:
//
//	segMap i < n { if c { m = alloc k; ... } }
//
// becomes
//
//	ok = obtainable k;  l = if ok then k else 0
//	segMap i < n { if c { assert ok; m = alloc l; ... } }
//
// Where the host knows the conditions it checks by itself, and allocates nothing if they do
// not hold. It leaves alone a block that is no larger than an array which exists anyway.
package reserve
